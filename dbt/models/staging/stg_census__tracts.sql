select
    city,
    tract_id,
    geometry_wkt,
    land_area
from {{ source('tracts', 'tracts') }}
