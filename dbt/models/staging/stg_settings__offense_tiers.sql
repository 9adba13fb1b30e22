select
    city,
    feed,
    offense_code,
    tier,
    tier_rank
from {{ source('settings', 'offense_tiers') }}
