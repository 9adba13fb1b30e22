select
    template,
    controls
from {{ source('answers', 'templates') }}
order by template
