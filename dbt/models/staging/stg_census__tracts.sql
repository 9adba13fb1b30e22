select
    city,
    tract_id,
    geometry_wkt,
    nullif(land_area, 'nan') as land_area
from {{ source('tracts', 'tracts') }}
