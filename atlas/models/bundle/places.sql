with name_words as (
    select
        place_key,
        unnest(regexp_extract_all(array_to_string(list_append(other_names, name), ' '), '\pL{3,}')) as word
    from {{ ref('int_places') }}
),

ordinary_words as (
    select
        name_words.place_key,
        list(distinct name_words.word order by name_words.word) as words
    from name_words
    semi join {{ ref('stg_words') }} as english on rtrim(lower(name_words.word), 's') = rtrim(english.word, 's')
    group by name_words.place_key
)

select
    places.metro_id,
    places.neighborhood_of,
    places.place_id,
    places.name,
    places.state,
    states.state_name,
    places.kind,
    places.is_region,
    places.source,
    places.other_names,
    coalesce(ordinary_words.words, []) as ordinary_words,
    places.population,
    round(places.latitude, 4) as latitude,
    round(places.longitude, 4) as longitude,
    {% for figure in ['pct_white', 'pct_black', 'pct_asian', 'pct_hispanic', 'pct_poverty'] -%}
        round(places.{{ figure }}, 1) as {{ figure }},
    {% endfor -%}
    round(places.median_household_income, -2) as median_household_income
from {{ ref('int_places__by_metro') }} as places
inner join {{ ref('int_states') }} as states on places.state = states.state
left join ordinary_words on places.place_key = ordinary_words.place_key
