select
    model,
    base_model,
    variant,
    backend,
    paper_name,
    note
from {{ ref('stg_answers__models') }}
order by model
