{# The common scale runs from 1, the least favorable answer, to 10. A step is one point of the template's own scale. #}
{% macro scale_step() -%}
    (if(high_is_favorable, 9.0, -9.0)::double / (scale_high - scale_low))
{%- endmacro %}

{% macro on_common_scale(rating) -%}
    (if(high_is_favorable, 1, 10) - {{ scale_step() }} * scale_low) + {{ scale_step() }} * {{ rating }}
{%- endmacro %}
