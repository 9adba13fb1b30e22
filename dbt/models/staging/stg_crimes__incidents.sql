select
    part_id,
    file_row_number as row_index,
    row_id,
    id_hash,
    incident_id,
    occurred_at,
    updated_at,
    offense,
    incident_count,
    area,
    latitude,
    longitude
from {{ source('crimes', 'incidents') }}
