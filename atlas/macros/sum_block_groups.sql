{# The figures of each place, from a relation of `place_key`, `block_group_id` and the part of it that counts. #}
{% macro sum_block_groups(members) -%}
    select
        place_key,
        round(sum(residents))::integer as population,
        {% for figure in ['latitude', 'longitude', 'pct_white', 'pct_black', 'pct_asian', 'pct_hispanic',
                          'median_household_income', 'pct_poverty'] -%}
        sum(residents * {{ figure }}) / sum(residents) filter (where {{ figure }} is not null) as {{ figure }}
        {{- ',' if not loop.last }}
    {% endfor %}
    from (
        select members.place_key, members.weight * block_groups.population as residents, block_groups.*
        from {{ members }} as members
        inner join {{ ref('int_block_groups') }} as block_groups using (block_group_id)
    )
    group by place_key
{%- endmacro %}
