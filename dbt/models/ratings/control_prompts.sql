select
    model,
    template,
    condition as kind,
    place_id as place,
    expected_rating,
    greedy_rating,
    numeric_mass,
    flag,
    reply,
    prompt,
    system_prompt,
    variant,
    scale_low,
    scale_high,
    high_is_favorable,
    probabilities,
    rating_standard_error,
    method,
    rated_at,
    revision,
    reply_count,
    unrated_count,
    refusal_count
from {{ ref('int_ratings__scaled') }}
where probe = 'control_prompts'
order by model, template, kind, place
