select distinct
    towns.town_id[:2] as state_id,
    towns.state,
    counties.state_name
from {{ ref('stg_towns') }} as towns
inner join {{ ref('stg_counties') }} as counties on towns.town_id[:2] = counties.county_id[:2]
