with cities as (
    select
        cities.*,
        {{ slug("regexp_replace(strip_accents(cities.city_name), '^Saint ', 'St ')") }} as plain_id
    from {{ ref('int_cities__located') }} as cities
    where (
        select count(*) from {{ ref('int_places') }} as places
        where
            places.city_town_id = cities.town_id and not places.is_region
            and places.population >= {{ var('min_neighborhood_population') }}
    ) >= if(cities.population >= {{ var('large_city_population') }}, 1, {{ var('min_neighborhood_count') }})
),

outranked as (
    select cities.town_id
    from cities
    inner join {{ ref('stg_towns') }} as towns
        on {{ folded('cities.city_name') }} = {{ folded('towns.name') }} and cities.town_id != towns.town_id
    where towns.population > cities.population
)

-- The state is part of the id wherever the name alone could well mean another city.
select
    * exclude (plain_id),
    case
        when count(*) over (partition by plain_id) > 1 or town_id in (select outranked.town_id from outranked)
            then plain_id || '_' || lower(state)
        else plain_id
    end as city
from cities
