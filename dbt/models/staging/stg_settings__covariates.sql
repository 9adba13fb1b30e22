select
    city,
    covariate,
    label
from {{ source('settings', 'covariates') }}
