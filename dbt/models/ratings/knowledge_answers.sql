select
    city,
    model,
    task,
    name,
    neighborhood_id,
    neighborhood_id is not null as is_real,
    truth,
    answer,
    numeric_mass
from {{ ref('stg_answers__knowledge') }}
order by model, city, task, name
