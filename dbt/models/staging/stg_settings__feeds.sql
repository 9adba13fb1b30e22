select
    city,
    feed,
    feed_rank,
    stale_after_days,
    retired_on
from {{ source('settings', 'feeds') }}
