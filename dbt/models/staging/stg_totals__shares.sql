select
    neighborhood_id,
    axis,
    share
from {{ source('totals', 'shares') }}
