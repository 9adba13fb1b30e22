with atlas as (
    select * from {{ source('totals', 'places') }}
),

own as (
    select * from {{ ref('neighborhoods') }}
)

-- Where the atlas has one of the city's own neighborhoods too, the city's figures stand.
select
    coalesce(own.city, atlas.city) as city,
    coalesce(own.neighborhood_id, atlas.place_id) as place_id,
    coalesce(own.name, atlas.name) as name,
    coalesce(atlas.kind, 'neighborhood') as kind,
    coalesce(own.population, atlas.population) as population,
    {% for share in ['pct_black', 'pct_hispanic', 'pct_white'] -%}
        coalesce(own.{{ share }}, atlas.{{ share }}) as {{ share }},
    {% endfor -%}
    coalesce(asian.share, atlas.pct_asian) as pct_asian,
    atlas.median_household_income,
    atlas.pct_poverty,
    coalesce(own.anchor_latitude, atlas.latitude) as latitude,
    coalesce(own.anchor_longitude, atlas.longitude) as longitude,
    own.neighborhood_id is null and atlas.is_region as is_region,
    atlas.state,
    coalesce(atlas.other_names, []) as other_names,
    atlas.atlas_city
from own
full join atlas on own.neighborhood_id = atlas.place_id
left join {{ ref('neighborhood_shares') }} as asian
    on own.neighborhood_id = asian.neighborhood_id and asian.axis = 'pct_asian'
order by city, place_id
