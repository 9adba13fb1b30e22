{{ config(materialized='view') }}

select distinct
    incidents.part_id,
    parts.city_key,
    incidents.latitude,
    incidents.longitude
from {{ ref('stg_crimes__incidents') }} as incidents
inner join {{ ref('int_parts__in_use') }} as parts on incidents.part_id = parts.part_id
anti join {{ ref('int_areas__matched') }} as areas
    on incidents.part_id = areas.part_id and incidents.area = areas.area
where
    incidents.latitude between parts.south and parts.north
    and incidents.longitude between parts.west and parts.east
