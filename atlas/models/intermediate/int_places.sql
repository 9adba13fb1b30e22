with region_parts as (
    select
        *,
        'region:' || city_town_id || ':' || name as place_key
    from {{ ref('int_regions__parts') }}
),

region_members as (
    select
        region_parts.place_key,
        members.block_group_id,
        max(members.weight) as weight
    from region_parts
    inner join {{ ref('int_places__members') }} as members on region_parts.part_key = members.place_key
    group by all
),

region_figures as (
    {{ sum_block_groups('region_members') }}
),

regions as (
    select distinct
        region_figures.*,
        region_parts.name,
        region_parts.city_town_id,
        cities.state,
        cities.metro_id,
        'region' as source
    from region_figures
    inner join region_parts on region_figures.place_key = region_parts.place_key
    inner join {{ ref('int_cities__located') }} as cities on region_parts.city_town_id = cities.town_id
),

places as (
    select places.*
    from {{ ref('int_places__summed') }} as places
    anti join {{ ref('int_neighborhoods__held') }} as held on places.place_key = held.place_key
    -- A listed region takes the place of another source's idea of it.
    anti join region_parts
        on
            list_contains(list_append(region_parts.other_names, region_parts.name), places.name)
            and places.city_town_id = region_parts.city_town_id
    -- Among the paper's neighborhoods, a circle around a point adds nothing.
    anti join {{ ref('int_places__summed') }} as papers
        on places.source = 'geonames' and papers.source = 'paper' and places.city_town_id = papers.city_town_id
    union all by name
    select * from regions
),

other_names as (
    select
        held.holder_key as place_key,
        finer.name
    from {{ ref('int_neighborhoods__held') }} as held
    inner join {{ ref('int_places__summed') }} as finer on held.place_key = finer.place_key
    union
    select
        place_key,
        stem as name
    from {{ ref('int_neighborhoods__stems') }}
    where not is_one_place
    union
    select
        place_key,
        unnest(other_names) as name
    from region_parts
    union
    select
        'town:' || town_id as place_key,
        name
    from {{ ref('stg_towns') }}
)

select
    places.*,
    case
        when places.source = 'zip' then 'zip'
        when places.city_town_id is null then 'town'
        else 'neighborhood'
    end as kind,
    -- In the paper's cities, what is left of the other neighborhoods straddles several of the paper's.
    places.source in ('region', 'county')
    or coalesce(
        places.source != 'paper' and bool_or(places.source = 'paper') over (partition by places.city_town_id), false
    )
        as is_region,
    (
        select coalesce(list(other_names.name order by other_names.name), [])
        from other_names
        where other_names.place_key = places.place_key and other_names.name != places.name
    ) as other_names
from places
