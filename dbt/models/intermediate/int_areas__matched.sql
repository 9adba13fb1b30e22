with known_codes as (
    select
        city,
        neighborhood_id,
        unnest(area_codes) as code,
        1 as precedence
    from {{ ref('stg_boundaries__polygons') }}
    union all
    select
        city,
        neighborhood_id,
        unnest(area_codes) as code,
        2 as precedence
    from {{ ref('stg_totals__neighborhoods') }}
)

select
    codes.part_id,
    codes.as_written as area,
    arg_min(known_codes.neighborhood_id, known_codes.precedence) as neighborhood_id
from {{ ref('stg_crimes__codes') }} as codes
inner join {{ ref('stg_crimes__files') }} as files on codes.part_id = files.part_id
inner join known_codes on files.city = known_codes.city and codes.code = known_codes.code
where codes.role = 'area'
group by all
