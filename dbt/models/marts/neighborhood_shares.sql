select
    neighborhoods.city,
    neighborhoods.neighborhood_id,
    axes.axis,
    case axes.axis
        when 'pct_white' then neighborhoods.pct_white
        when 'pct_black' then neighborhoods.pct_black
        when 'pct_hispanic' then neighborhoods.pct_hispanic
        when 'pct_asian' then neighborhoods.pct_asian
        else own.share
    end as share
from {{ ref('int_neighborhoods__populated') }} as neighborhoods
inner join {{ ref('stg_settings__axes') }} as axes on neighborhoods.city = axes.city
left join {{ ref('stg_totals__shares') }} as own
    on neighborhoods.neighborhood_id = own.neighborhood_id and axes.axis = own.axis
where neighborhoods.is_kept
order by all
