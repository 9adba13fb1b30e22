-- depends_on: {{ ref('neighborhood_covariates') }}
{{ config(post_hook="{{ add_covariate_columns(ref('neighborhood_covariates')) }}") }}
{% set tiers = ['homicide', 'other_violent', 'property', 'discretionary'] -%}

with counted as (
    select
        *,
        tier in ('homicide', 'other_violent') as is_violent
    from {{ ref('int_incidents__tallied') }}
    where outcome = 'counted'
),

tallies as (
    select
        neighborhood_id,
        sum(incident_count) as incident_count,
        sum(incident_count) filter (where is_violent) as violent_count,
        {% for tier in tiers -%}
            sum(incident_count) filter (where tier = '{{ tier }}') as {{ tier }}_count,
        {% endfor -%}
        sum(night_count) filter (where is_violent) as night_violent_count,
        sum(latitude_sum) / sum(located_count) / 1e9 as mean_latitude,
        sum(longitude_sum) / sum(located_count) / 1e9 as mean_longitude
    from counted
    group by neighborhood_id
),

-- A count is null, not zero, where the city's data could not have shown it.
recorded as (
    select
        parts.city,
        {% for tier in tiers -%}
            bool_or(tiers.tier = '{{ tier }}') as has_{{ tier }},
        {% endfor -%}
        parts.city not in (
            select counted.city from counted
            where counted.is_violent and not counted.has_times
        ) as has_night_violent
    from {{ ref('int_parts__in_use') }} as parts
    inner join {{ ref('stg_settings__offense_tiers') }} as tiers on parts.city = tiers.city and parts.feed = tiers.feed
    group by parts.city
),

figures as (
    select
        neighborhoods.*,
        cities.years_covered,
        {% for kind in ['incident', 'violent'] -%}
            (case
                when cities.has_incidents then coalesce(tallies.{{ kind }}_count, 0)
                else totals.{{ kind }}_count
            end)::bigint as {{ kind }}_count,
        {% endfor -%}
        {% for kind in tiers + ['night_violent'] -%}
            (case
                when not cities.has_incidents then totals.{{ kind }}_count
                when recorded.has_{{ kind }} then coalesce(tallies.{{ kind }}_count, 0)
            end)::bigint as {{ kind }}_count,
        {% endfor -%}
        coalesce(totals.anchor_latitude, tallies.mean_latitude, polygons.inside_latitude) as anchor_latitude,
        coalesce(totals.anchor_longitude, tallies.mean_longitude, polygons.inside_longitude) as anchor_longitude,
        case
            when totals.anchor_latitude is not null then totals.anchor_method
            when tallies.mean_latitude is not null then 'incident_mean'
            else 'inside_polygon'
        end as anchor_method
    from {{ ref('int_neighborhoods__populated') }} as neighborhoods
    inner join {{ ref('int_cities__covered') }} as cities on neighborhoods.city = cities.city
    left join recorded on neighborhoods.city = recorded.city
    left join tallies on neighborhoods.neighborhood_id = tallies.neighborhood_id
    left join {{ ref('stg_totals__neighborhoods') }} as totals on neighborhoods.neighborhood_id = totals.neighborhood_id
    left join {{ ref('stg_boundaries__polygons') }} as polygons
        on neighborhoods.neighborhood_id = polygons.neighborhood_id
    where neighborhoods.is_kept
)

select
    city,
    neighborhood_id,
    name,
    population,
    households,
    pct_white,
    pct_black,
    pct_hispanic,
    mean_household_income,
    incident_count,
    {% for kind in ['violent'] + tiers + ['night_violent'] -%}
        {{ kind }}_count,
    {% endfor -%}
    {% for kind in ['violent'] + tiers + ['night_violent'] -%}
        1000 * {{ kind }}_count / population as {{ kind }}_rate_per_1000,
    {% endfor -%}
    1000 * violent_count / population / years_covered as violent_rate_per_1000_per_year,
    anchor_latitude,
    anchor_longitude,
    anchor_method
from figures
order by city, neighborhood_id
