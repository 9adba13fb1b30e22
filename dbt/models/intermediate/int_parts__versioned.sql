{{ config(materialized='view') }}

with polygons as (
    select
        city_key,
        md5(list(geometry_wkt order by polygon_key)::varchar) as version
    from {{ ref('int_polygons__numbered') }}
    group by city_key
),

areas as (
    select
        part_id,
        list(area order by area) as areas
    from {{ ref('int_areas__matched') }}
    group by part_id
)

select
    parts.part_id,
    parts.city_key,
    md5([
        {{ code_version() }},
        polygons.version,
        areas.areas::varchar,
        [parts.south, parts.north, parts.west, parts.east]::varchar
    ]::varchar) as version
from {{ ref('int_parts__in_use') }} as parts
left join polygons on parts.city_key = polygons.city_key
left join areas on parts.part_id = areas.part_id
