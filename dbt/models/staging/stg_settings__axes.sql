select
    city,
    axis,
    label,
    low_threshold,
    high_threshold
from {{ source('settings', 'axes') }}
