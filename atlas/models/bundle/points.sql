-- Where each place's residents live, as one point for each tract that it reaches into. No polygon is needed then.
with holders as (
    select
        places.metro_id,
        members.block_group_id,
        arg_min(places.neighborhood_of, (places.population, places.place_id)) filter (
            where places.kind = 'neighborhood'
        )
            as neighborhood_of,
    {% for kind in ['neighborhood', 'town', 'zip'] -%}
        arg_min(places.place_id, (places.population, places.place_id)) filter (where places.kind = '{{ kind }}')
            as {{ kind }}_id{{ ',' if not loop.last }}
    {% endfor %}
    from {{ ref('int_places__by_metro') }} as places
    inner join {{ ref('int_places__members') }} as members on places.place_key = members.place_key
    where members.weight > 0.5 and not places.is_region and places.source in ('paper', 'zillow', 'census', 'zip')
    group by all
)

select
    holders.metro_id,
    holders.neighborhood_of,
    holders.neighborhood_id,
    holders.town_id,
    holders.zip_id,
    round(weighted_avg(block_groups.latitude, block_groups.population), 3) as latitude,
    round(weighted_avg(block_groups.longitude, block_groups.population), 3) as longitude
from holders
inner join {{ ref('int_block_groups') }} as block_groups on holders.block_group_id = block_groups.block_group_id
where holders.zip_id is not null
group by
    holders.metro_id, holders.neighborhood_of, holders.neighborhood_id, holders.town_id, holders.zip_id,
    block_groups.tract_id
