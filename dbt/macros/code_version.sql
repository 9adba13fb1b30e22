{# Changes with the models and variables, so that what other code made of a file is never kept. #}
{% macro code_version() -%}
    {%- set code = graph.nodes.values() | map(attribute='checksum.checksum') | sort if execute else [] -%}
    md5('{{ code | join }} {{ var("night_starts") }} {{ var("night_ends") }}')
{%- endmacro %}
