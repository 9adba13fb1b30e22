-- One row per region and place that it is made of. A listed part that is no place is kept, for a test to find.
with listed as (
    select
        regions.region,
        regions.other_names,
        cities.town_id as city_town_id,
        cities.metro_id,
        unnest(string_split(regions.parts, '; ')) as part
    from {{ ref('regions') }} as regions
    left join {{ ref('int_cities__located') }} as cities
        on regions.city_name = cities.city_name and regions.state = cities.state
)

select
    listed.city_town_id,
    listed.region as name,
    coalesce(string_split(listed.other_names, '; '), []) as other_names,
    listed.part,
    places.place_key as part_key
from listed
left join {{ ref('int_places__summed') }} as places
    on listed.part = places.name and listed.metro_id = places.metro_id and places.source in ('paper', 'county')
union all
select
    city_town_id,
    stem as name,
    [] as other_names,
    null as part,
    place_key as part_key
from {{ ref('int_neighborhoods__stems') }}
where is_one_place
