select
    name,
    part
from {{ ref('int_regions__parts') }}
where part_key is null
