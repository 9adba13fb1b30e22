with places as (
    select * from {{ ref('int_places__by_metro') }}
),

in_neighborhoods as (
    select distinct
        places.city_town_id,
        members.block_group_id
    from places
    inner join {{ ref('int_places__members') }} as members on places.place_key = members.place_key
    where places.kind = 'neighborhood' and not places.is_region and members.weight > 0.5
),

covered as (
    select
        block_groups.town_id,
        100 * weighted_avg((in_neighborhoods.block_group_id is not null)::integer, block_groups.population) as pct
    from {{ ref('int_block_groups') }} as block_groups
    left join in_neighborhoods
        on
            block_groups.block_group_id = in_neighborhoods.block_group_id
            and block_groups.town_id = in_neighborhoods.city_town_id
    group by block_groups.town_id
),

counts as (
    select
        cities.city,
        count(*) filter (where places.neighborhood_of = cities.city) as neighborhood_count,
        count(*) filter (where places.kind = 'town' and places.place_key != 'town:' || cities.town_id) as town_count,
        count(*) filter (where places.kind = 'zip') as zip_count
    from {{ ref('int_cities') }} as cities
    inner join places on cities.metro_id = places.metro_id
    where not places.is_region
    group by cities.city
)

select
    cities.city,
    regexp_replace(cities.city_name, '^Saint ', 'St. ') as name,
    cities.state,
    states.state_name,
    cities.metro_id,
    own.place_id as town_id,
    own.population,
    round(own.pct_black, 1) as pct_black,
    round(own.pct_hispanic, 1) as pct_hispanic,
    round(own.pct_asian, 1) as pct_asian,
    counts.neighborhood_count,
    round(covered.pct)::integer as pct_in_neighborhoods,
    counts.town_count,
    counts.zip_count
from {{ ref('int_cities') }} as cities
inner join places as own on cities.metro_id = own.metro_id and own.place_key = 'town:' || cities.town_id
inner join {{ ref('int_states') }} as states on cities.state = states.state
inner join covered on cities.town_id = covered.town_id
inner join counts on cities.city = counts.city
