with figures as (
    {{ sum_block_groups(ref('int_places__members')) }}
),

-- The town and the metro area in which most of a place's block groups lie.
surroundings as (
    select
        members.place_key,
        mode(block_groups.town_id order by block_groups.town_id) as town_id,
        mode(block_groups.metro_id order by block_groups.metro_id) as metro_id,
        count(block_groups.town_id) / count(*) as share_in_towns
    from {{ ref('int_places__members') }} as members
    inner join {{ ref('int_block_groups') }} as block_groups on members.block_group_id = block_groups.block_group_id
    group by members.place_key
),

placed as (
    select
        places.place_key,
        places.name,
        places.state,
        places.source,
        surroundings.metro_id,
        -- A name from GeoNames or from addresses is a neighborhood if it lies in a city.
        case
            when places.source in ('geonames', 'postal') and surroundings.share_in_towns > 0.5 then cities.town_id
            else places.city_town_id
        end as city_town_id,
        -- A place that has only borrowed its block groups keeps its own point.
        coalesce(small.own_latitude, if(places.residents_to_gather > 0, places.latitude, figures.latitude)) as latitude,
        coalesce(small.own_longitude, if(places.residents_to_gather > 0, places.longitude, figures.longitude))
            as longitude,
        figures.* exclude (place_key, latitude, longitude)  -- noqa: RF02
    from {{ ref('int_places__named') }} as places
    inner join figures on places.place_key = figures.place_key
    inner join surroundings on places.place_key = surroundings.place_key
    left join {{ ref('int_cities__located') }} as cities on surroundings.town_id = cities.town_id
    left join {{ ref('int_polygons__members') }} as small
        on places.place_key = small.place_key and small.own_latitude is not null
    where figures.population > 0
)

-- A neighborhood that has the name of a town next to it is that town, or a sliver of it.
select placed.*
from placed
anti join placed as towns
    on
        placed.source = 'zillow' and towns.source = 'census'
        and {{ folded('placed.name') }} = {{ folded('towns.name') }}
        and {{ distance_km('placed', 'towns') }} < 8
        and (placed.population < towns.population or towns.place_key = 'town:' || placed.city_town_id)
