select
    part_id,
    role,
    as_written,
    code
from {{ source('crimes', 'codes') }}
