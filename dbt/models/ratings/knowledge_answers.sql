select
    city,
    model,
    template as task,
    name,
    -- A fabricated name is its own place id.
    if(truth = 'no', null, place_id) as neighborhood_id,
    truth != 'no' as is_real,
    truth,
    options[list_position(probabilities, list_max(probabilities))] as answer,
    numeric_mass
from {{ ref('int_ratings__pooled') }}
where probe = 'knowledge'
order by model, city, task, name
