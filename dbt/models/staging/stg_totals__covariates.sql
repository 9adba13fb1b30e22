select
    neighborhood_id,
    covariate,
    value
from {{ source('totals', 'covariates') }}
