select
    tract_id,
    place_id as town_id,
    median_household_income::double as median_household_income,
    pct_poverty::double as pct_poverty
from {{ source('us', 'tracts') }}
