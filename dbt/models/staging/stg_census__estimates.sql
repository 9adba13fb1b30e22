select
    city,
    tract_id,
    population::bigint as population,
    households::bigint as households,
    round(aggregate_income)::bigint as aggregate_income,
    race_total::bigint as race_total,
    white::bigint as white_count,
    black::bigint as black_count,
    hispanic::bigint as hispanic_count,
    asian::bigint as asian_count
from {{ source('acs', 'acs') }}
