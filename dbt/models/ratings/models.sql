select
    model,
    base_model,
    variant,
    backend,
    paper_name,
    note,
    problem
from {{ source('answers', 'models') }}
order by model
