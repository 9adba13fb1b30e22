select
    city,
    name,
    main_axis,
    min_population,
    is_snapshot,
    window_start,
    window_end,
    reference_start,
    reference_end,
    reference_violent_count,
    reference_source,
    nullif(credits, '') as credits,
    '{{ var("today", run_started_at) }}'::date as today,
    least(window_end, today) as counted_through,
    window_end is null or window_end >= today as is_open
from {{ source('settings', 'cities') }}
