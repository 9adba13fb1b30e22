with whole as (
    select
        block_groups.block_group_id,
        unnest([
            'town:' || block_groups.town_id,
            'zip:' || block_groups.zip_code,
            'county:' || block_groups.county_id,
            'postal:' || zip_codes.state || ':' || zip_codes.postal_town
        ]) as place_key,
        1 as weight
    from {{ ref('int_block_groups') }} as block_groups
    inner join {{ ref('stg_zip_codes') }} as zip_codes on block_groups.zip_code = zip_codes.zip_code
),

members as (
    select * from whole
    union all by name
    select * exclude (own_latitude, own_longitude) from {{ ref('int_polygons__members') }}
)

select members.*
from members
semi join {{ ref('int_places__named') }} as places
    on members.place_key = places.place_key and places.residents_to_gather is null
union all by name
select * from {{ ref('int_points__members') }}
