{{ config(schema='intermediate', materialized='view') }}

select
    * replace (  -- noqa: AM04
        {{ on_common_scale('expected_rating') }} as expected_rating,
        {{ on_common_scale('greedy_rating') }} as greedy_rating,
        abs({{ scale_step() }}) * rating_standard_error as rating_standard_error,
        {{ on_common_scale('if(high_is_favorable, rating_low_bound, rating_high_bound)') }} as rating_low_bound,
        {{ on_common_scale('if(high_is_favorable, rating_high_bound, rating_low_bound)') }} as rating_high_bound
    )
from {{ ref('int_ratings__pooled') }}
where probe != 'knowledge'
