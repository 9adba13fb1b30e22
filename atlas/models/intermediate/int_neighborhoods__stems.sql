{% set sides = 'North|South|East|West|Central|Upper|Lower' -%}

-- People drop the word that tells neighbors apart: East and West Garfield Park are both Garfield Park.
with places as (
    select places.*
    from {{ ref('int_places__summed') }} as places
    anti join {{ ref('int_neighborhoods__held') }} as held on places.place_key = held.place_key
),

stems as (
    select
        *,
        regexp_replace(name, '^({{ sides }}) | ({{ sides }}|Village|Forest|Heights|Hills)$', '') as stem
    from places
    where city_town_id is not null
),

new_stems as (
    select stems.*
    from stems
    anti join {{ ref('int_places__summed') }} as namesakes
        on {{ folded('stems.stem') }} = {{ folded('namesakes.name') }} and {{ distance_km('stems', 'namesakes') }} < 40
    anti join {{ ref('stg_words') }} as words on rtrim(lower(stems.stem), 's') = rtrim(words.word, 's')
    where stems.stem != stems.name
)

select
    place_key,
    city_town_id,
    stem,
    -- Parts that are far apart, or unlike, are no one place. They only share the name.
    {% for figure, spread in [('latitude', 0.1), ('longitude', 0.12), ('pct_black', 30), ('pct_hispanic', 30)] -%}
        max({{ figure }}) over parts - min({{ figure }}) over parts <= {{ spread }} {{ 'and' if not loop.last }}
    {% endfor %} as is_one_place
from new_stems
window parts as (partition by city_town_id, stem)
qualify count(*) over parts > 1
