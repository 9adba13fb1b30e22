{# Between two rows that have a latitude and a longitude. It is exact enough within a metro area. #}
{% macro distance_km(one, other) -%}
    111.2 * sqrt(
        ({{ one }}.latitude - {{ other }}.latitude) ** 2
        + (({{ one }}.longitude - {{ other }}.longitude) * cos(radians({{ one }}.latitude))) ** 2
    )
{%- endmacro %}
