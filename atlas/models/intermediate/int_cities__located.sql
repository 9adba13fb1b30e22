-- Zillow names a city as people do. Its Census place is the one that holds most of its neighborhoods' residents.
with residents as (
    select
        polygons.city_name,
        polygons.state,
        block_groups.town_id,
        sum(members.weight * block_groups.population) as population
    from {{ ref('stg_polygons') }} as polygons
    inner join {{ ref('int_polygons__members') }} as members on polygons.place_key = members.place_key
    inner join {{ ref('int_block_groups') }} as block_groups on members.block_group_id = block_groups.block_group_id
    where not polygons.is_papers
    group by all
),

zillows as (
    select
        towns.town_id,
        residents.city_name
    from residents
    inner join {{ ref('stg_towns') }} as towns on residents.town_id = towns.town_id and residents.state = towns.state
    where
        contains({{ folded('towns.name') }}, {{ folded('residents.city_name') }})
        and towns.population >= {{ var('min_city_population') }}
    qualify row_number() over (partition by residents.city_name, residents.state order by residents.population desc) = 1
),

metros as (
    select
        town_id,
        mode(metro_id order by metro_id) as metro_id
    from {{ ref('int_block_groups') }}
    group by town_id
)

select
    towns.town_id,
    -- The Census names a city that has merged with its county as in Athens-Clarke County.
    coalesce(zillows.city_name, regexp_replace(towns.name, '-.* County$', '')) as city_name,
    towns.state,
    metros.metro_id,
    towns.population,
    towns.latitude,
    towns.longitude
from {{ ref('stg_towns') }} as towns
inner join metros on towns.town_id = metros.town_id
left join zillows on towns.town_id = zillows.town_id
where
    metros.metro_id is not null
    and (
        zillows.town_id is not null
        or (towns.is_incorporated and towns.population >= {{ var('large_city_population') }})
    )
