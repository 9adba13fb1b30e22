{{ config(materialized='view') }}

with city_keys as (
    select distinct
        city,
        city_key
    from {{ ref('int_parts__in_use') }}
)

select
    city_keys.city_key,
    polygons.neighborhood_id,
    polygons.geometry_wkt,
    -- Where a park overlaps a neighborhood, the neighborhood comes first.
    row_number() over (
        partition by polygons.city order by neighborhoods.is_kept desc, polygons.neighborhood_id asc
    )::integer as polygon_key
from {{ ref('stg_boundaries__polygons') }} as polygons
inner join city_keys on polygons.city = city_keys.city
inner join {{ ref('int_neighborhoods__populated') }} as neighborhoods
    on polygons.neighborhood_id = neighborhoods.neighborhood_id
