select
    template,
    controls
from {{ ref('stg_answers__templates') }}
order by template
