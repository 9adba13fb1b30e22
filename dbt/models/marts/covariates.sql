select
    city,
    covariate,
    label
from {{ ref('stg_settings__covariates') }}
order by all
