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
    is_estimate,
    homicide_caveat,
    other_violent_caveat,
    property_caveat,
    discretionary_caveat,
    nullif(credits, '') as credits
from {{ source('totals', 'coverage') }}
