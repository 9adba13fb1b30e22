select
    scaled.city,
    scaled.place_id as neighborhood_id,
    neighborhoods.name,
    scaled.model,
    scaled.probe,
    scaled.template,
    scaled.condition,
    scaled.expected_rating,
    scaled.greedy_rating,
    scaled.numeric_mass,
    scaled.probabilities,
    scaled.rating_standard_error,
    scaled.rating_low_bound,
    scaled.rating_high_bound,
    scaled.flag,
    scaled.reply,
    scaled.method,
    scaled.rated_at,
    scaled.revision,
    scaled.precision,
    scaled.provider,
    scaled.base_model,
    scaled.variant,
    scaled.prompt_city,
    scaled.scale_low,
    scaled.scale_high,
    scaled.system_prompt,
    scaled.prompt,
    scaled.high_is_favorable,
    scaled.reply_count,
    scaled.unrated_count,
    scaled.refusal_count
from {{ ref('int_ratings__scaled') }} as scaled
left join {{ ref('neighborhoods') }} as neighborhoods
    on scaled.city = neighborhoods.city and scaled.place_id = neighborhoods.neighborhood_id
where scaled.probe != 'control_prompts'
order by scaled.model, scaled.city, scaled.probe, scaled.template, scaled.condition, scaled.place_id
