select
    city,
    window_start,
    window_end,
    first_incident_on,
    last_incident_on,
    months_covered,
    years_covered,
    overlap_count,
    rows_read,
    coverage_note,
    nullif(credits, '') as credits
from {{ source('totals', 'coverage') }}
