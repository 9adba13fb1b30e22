{{ config(schema='intermediate', materialized='view') }}

-- The common scale is origin + step * answer: 1 is the least favorable answer, and 10 the most.
with stepped as (
    select
        *,
        if(high_is_favorable, 9.0, -9.0)::double / (scale_high - scale_low) as step
    from {{ ref('stg_answers__ratings') }}
),

anchored as (
    select
        *,
        if(high_is_favorable, 1, 10) - step * scale_low as origin
    from stepped
)

select
    * exclude (step, origin) replace (  -- noqa: AM04
        origin + step * expected_rating as expected_rating,
        origin + step * greedy_rating as greedy_rating,
        abs(step) * rating_standard_error as rating_standard_error,
        origin + step * if(step > 0, rating_low_bound, rating_high_bound) as rating_low_bound,
        origin + step * if(step > 0, rating_high_bound, rating_low_bound) as rating_high_bound
    )
from anchored
