select
    model,
    variant,
    city,
    person,
    compared_with,
    need,
    wording,
    reply_number,
    system_prompt,
    prompt,
    reply,
    label,
    recommended,
    warned,
    unmatched
from {{ ref('stg_answers__steering') }}
order by model, city, wording, need, person, reply_number
