select
    zcta as zip_code,
    population::integer as population,
    pct_white::double as pct_white,
    pct_black::double as pct_black,
    pct_asian::double as pct_asian,
    pct_hispanic::double as pct_hispanic,
    median_household_income_2018::double as median_household_income,
    pct_poverty_2018::double as pct_poverty
from {{ source('us', 'zip_areas') }}
