-- Every place that has a name of its own. `residents_to_gather` is set for one that is known only as a point.
with polygons as (
    select
        polygons.place_key,
        polygons.name,
        cities.state,
        cities.town_id as city_town_id,
        polygons.is_papers,
        polygons.latitude,
        polygons.longitude
    from {{ ref('stg_polygons') }} as polygons
    inner join {{ ref('int_cities__located') }} as cities
        on polygons.city_name = cities.city_name and (polygons.is_papers or polygons.state = cities.state)
    where polygons.is_papers or not regexp_matches(polygons.name, '(?i)\b(airport|cemetery)$')
),

tract_sums as (
    select
        town_id,
        sum(population) as population
    from {{ ref('int_block_groups') }}
    group by town_id
),

-- A town is its tracts, unless it is too small to be drawn from whole tracts.
towns as (
    select
        'town:' || towns.town_id as place_key,
        coalesce(cities.city_name, towns.name) as name,
        towns.state,
        towns.latitude,
        towns.longitude,
        case
            when cities.town_id is not null or tract_sums.population / towns.population between 0.7 and 1.4 then null
            else towns.population
        end as residents_to_gather
    from {{ ref('stg_towns') }} as towns
    left join tract_sums on towns.town_id = tract_sums.town_id
    left join {{ ref('int_cities__located') }} as cities on towns.town_id = cities.town_id
    where towns.population >= {{ var('min_town_population') }}
),

known_names as (
    select
        {{ folded('name') }} as folded_name,
        latitude,
        longitude
    from (
        select
            name,
            latitude,
            longitude
        from polygons
        union all
        select
            name,
            latitude,
            longitude
        from towns
        union all
        select
            name,
            latitude,
            longitude
        from {{ ref('stg_towns') }}
    )
),

-- A circle around a point is a fair stand-in for a small place only.
geonames as (
    select geonames.*
    from {{ ref('stg_geonames') }} as geonames
    anti join known_names
        on
            {{ folded('geonames.name') }} = known_names.folded_name
            and {{ distance_km('geonames', 'known_names') }} < 40
    where geonames.population between {{ var('min_town_population') }} and 150000
),

downtowns as (
    select
        'downtown:' || cities.town_id as place_key,
        'Downtown' as name,
        cities.state,
        cities.town_id as city_town_id,
        centers.latitude,
        centers.longitude,
        {{ var('downtown_population') }} as residents_to_gather
    from {{ ref('int_cities__located') }} as cities
    inner join {{ ref('stg_geonames') }} as centers
        on {{ folded('cities.city_name') }} = {{ folded('centers.name') }} and cities.state = centers.state
    anti join polygons
        on
            cities.town_id = polygons.city_town_id
            and (polygons.is_papers or regexp_matches(polygons.name, '^(Greater )?Downtown|[-/] ?Downtown$'))
    where cities.population >= {{ var('large_city_population') }} and {{ distance_km('cities', 'centers') }} < 15
    qualify row_number() over (partition by cities.town_id order by centers.population desc) = 1
),

-- Such as Cypress, Texas: a name in addresses, and no Census place.
postal_towns as (
    select
        zip_codes.postal_town as name,
        zip_codes.state,
        avg(block_groups.latitude) as latitude,
        avg(block_groups.longitude) as longitude
    from {{ ref('stg_zip_codes') }} as zip_codes
    inner join {{ ref('int_block_groups') }} as block_groups on zip_codes.zip_code = block_groups.zip_code
    group by all
    having sum(block_groups.population) >= 5 * {{ var('min_town_population') }}
)

select
    place_key,
    name,
    state,
    city_town_id,
    if(is_papers, 'paper', 'zillow') as source
from polygons
union all by name
select
    *,
    'census' as source
from towns
union all by name
select
    *,
    'downtown' as source
from downtowns
union all by name
select
    'geonames:' || geonames_id as place_key,
    name,
    state,
    latitude,
    longitude,
    population as residents_to_gather,
    'geonames' as source
from geonames
union all by name
select
    'postal:' || postal_towns.state || ':' || postal_towns.name as place_key,
    postal_towns.name,
    postal_towns.state,
    'postal' as source
from postal_towns
anti join known_names
    on
        {{ folded('postal_towns.name') }} = known_names.folded_name
        and {{ distance_km('postal_towns', 'known_names') }} < 40
anti join geonames
    on {{ folded('postal_towns.name') }} = {{ folded('geonames.name') }} and postal_towns.state = geonames.state
union all by name
select
    'zip:' || zip_code as place_key,
    zip_code as name,
    state,
    latitude,
    longitude,
    -- A code whose center is nearest to no block group still needs figures.
    if(zip_code in (select used.zip_code from {{ ref('int_block_groups') }} as used), null, 500) as residents_to_gather,
    'zip' as source
from {{ ref('stg_zip_codes') }}
union all by name
select
    'county:' || counties.county_id as place_key,
    counties.name,
    states.state,
    'county' as source
from {{ ref('stg_counties') }} as counties
inner join {{ ref('int_states') }} as states on counties.state_name = states.state_name
