{% macro drop_unused_parts(parts) -%}
    delete from {{ this }} where part_id is null or part_id not in (select part_id from {{ parts }})
{%- endmacro %}
