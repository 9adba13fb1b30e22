{# A name as part of an id. It agrees with `neighborhood_id` in dagster_project/sources/places/names.py. #}
{% macro slug(name) -%}
    trim(regexp_replace(regexp_replace(lower({{ name }}), '[''’.]', '', 'g'), '[^\p{L}\p{N}]+', '_', 'g'), '_')
{%- endmacro %}

{# What the spellings of one name have in common: The Bronx and Bronx, or East Mount Airy and Mount Airy East. #}
{% macro folded(name) -%}
    regexp_replace(
        regexp_replace(
            regexp_replace(regexp_replace(lower(strip_accents({{ name }})), '^the ', ''), '\bsaint\b', 'st', 'g'),
            '^(.+) (east|west)$', '\2 \1'
        ),
        '[^a-z0-9]', '', 'g'
    )
{%- endmacro %}
