select
    city,
    outcome,
    incident_count
from {{ source('totals', 'accounting') }}
