select
    county_id,
    county as name,
    state as state_name,
    metro_id
from {{ source('us', 'counties') }}
