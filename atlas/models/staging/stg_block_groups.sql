select
    block_group_id,
    block_group_id[:11] as tract_id,
    block_group_id[:5] as county_id,
    population::integer as population,
    latitude::double as latitude,
    longitude::double as longitude,
    pct_white::double as pct_white,
    pct_black::double as pct_black,
    pct_asian::double as pct_asian,
    pct_hispanic::double as pct_hispanic
from {{ source('us', 'block_groups') }}
-- The national shares, and the neighborhoods, are of the states and the District of Columbia.
where population::integer > 0 and pct_white is not null and block_group_id[:2] <= '56'
