select
    neighborhoods.city,
    neighborhoods.neighborhood_id,
    covariates.covariate,
    own.value
from {{ ref('int_neighborhoods__populated') }} as neighborhoods
inner join {{ ref('covariates') }} as covariates on neighborhoods.city = covariates.city
left join {{ ref('stg_totals__covariates') }} as own
    on neighborhoods.neighborhood_id = own.neighborhood_id and covariates.covariate = own.covariate
where neighborhoods.is_kept
order by all
