{# A contract lists fixed columns, so those that the cities name are added once it has been checked. #}
{% macro add_covariate_columns(values) %}
    {% if execute %}
        {% for (name,) in run_query('select distinct covariate from ' ~ values ~ ' order by 1') %}
            alter table {{ this }} add column {{ adapter.quote(name) }} double;
            update {{ this }} as wide set {{ adapter.quote(name) }} = long.value
            from {{ values }} as long
            where wide.neighborhood_id = long.neighborhood_id and long.covariate = '{{ name }}';
        {% endfor %}
    {% endif %}
{% endmacro %}
