select
    place_id as town_id,
    name,
    state,
    type != 'CDP' as is_incorporated,
    coalesce(residents_latitude, latitude)::double as latitude,
    coalesce(residents_longitude, longitude)::double as longitude,
    population::integer as population,
    regexp_extract(metro_ids, '\d+') as metro_id
from {{ source('us', 'towns') }}
where state != 'PR'
