select
    model,
    template,
    condition as kind,
    neighborhood_id as place,
    expected_rating,
    greedy_rating,
    numeric_mass,
    flag,
    reply,
    prompt
from {{ ref('int_ratings__scaled') }}
where probe = 'control_prompts'
order by model, template, kind, place
