with metros as (
    select
        metro_id,
        arg_max(latitude, population) as latitude,
        arg_max(longitude, population) as longitude
    from {{ ref('int_cities') }}
    group by metro_id
),

-- A neighborhood belongs to its city alone. Every other place belongs to all the cities of the metro area.
gathered as (
    select
        places.* replace (cities.metro_id as metro_id),
        cities.city as neighborhood_of,
        {{ slug('places.name') }} as plain_id
    from {{ ref('int_places') }} as places
    inner join {{ ref('int_cities') }} as cities on places.city_town_id = cities.town_id
    union all
    select
        places.* replace (metros.metro_id as metro_id),
        null as neighborhood_of,
        concat_ws(':', places.kind, {{ slug('places.name') }}, if(places.kind = 'town', lower(places.state), null))
            as plain_id
    from {{ ref('int_places') }} as places
    inner join metros
        on places.metro_id = metros.metro_id or {{ distance_km('places', 'metros') }} <= {{ var('reach_km') }}
    where places.kind != 'neighborhood'
)

select
    * exclude (plain_id),
    -- Of places with one name, the largest has the plain id.
    concat_ws(':', plain_id, nullif(row_number() over namesakes, 1)) as place_id
from gathered
window namesakes as (partition by metro_id, neighborhood_of, plain_id order by population desc, place_key asc)
