select
    axes.city,
    axes.axis,
    axes.label,
    axes.axis = cities.main_axis as is_main,
    axes.low_threshold,
    axes.high_threshold
from {{ ref('stg_settings__axes') }} as axes
inner join {{ ref('stg_settings__cities') }} as cities on axes.city = cities.city
order by all
