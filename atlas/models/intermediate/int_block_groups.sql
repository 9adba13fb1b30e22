{# The nation's residents in the 2020 census, in percent. All but the Hispanic share are of non-Hispanic people. -#}
{% set shares = {'white': 57.8, 'black': 12.1, 'asian': 5.9, 'hispanic': 18.7} -%}

with adults as (
    select
        *,
        greatest(0, 100 - pct_white - pct_black - pct_asian - pct_hispanic) as pct_other
    from {{ ref('stg_block_groups') }}
),

-- The source's shares are of adults. Groups with more children weigh more among all residents.
factors as (
    select
        {% for group, share in shares.items() -%}
            {{ share }} / weighted_avg(pct_{{ group }}, population) as {{ group }}_factor,
        {% endfor -%}
        {{ 100 - shares.values() | sum }} / weighted_avg(pct_other, population) as other_factor
    from adults
),

-- A city that has merged with its county is still listed, without residents, beside the two together.
merged_towns as (
    select
        former.town_id as former_id,
        merged.town_id
    from {{ ref('stg_towns') }} as former
    inner join {{ ref('stg_towns') }} as merged
        on former.state = merged.state and starts_with(merged.name, former.name || '/')
    where former.population is null
),

weighed as (
    select
        adults.*,
        {% for group in shares -%}
            adults.pct_{{ group }} * factors.{{ group }}_factor as {{ group }}_weight,
        {% endfor -%}
        white_weight + black_weight + asian_weight + hispanic_weight + adults.pct_other * factors.other_factor
            as total_weight
    from adults
    cross join factors
)

select
    weighed.block_group_id,
    weighed.tract_id,
    weighed.county_id,
    coalesce(merged_towns.town_id, tracts.town_id) as town_id,
    zip_codes.zip_code,
    -- Connecticut's counties were replaced after the census, so its towns say which metro area they are in.
    coalesce(counties.metro_id, nullif(towns.metro_id, '')) as metro_id,
    weighed.population,
    weighed.latitude,
    weighed.longitude,
    {% for group in shares -%}
        100 * weighed.{{ group }}_weight / weighed.total_weight as pct_{{ group }},
    {% endfor -%}
    coalesce(tracts.median_household_income, zip_areas.median_household_income) as median_household_income,
    coalesce(tracts.pct_poverty, zip_areas.pct_poverty) as pct_poverty
from weighed
inner join {{ ref('int_block_groups__zip_codes') }} as zip_codes on weighed.block_group_id = zip_codes.block_group_id
left join {{ ref('stg_tracts') }} as tracts on weighed.tract_id = tracts.tract_id
left join merged_towns on tracts.town_id = merged_towns.former_id
left join {{ ref('stg_towns') }} as towns on tracts.town_id = towns.town_id
left join {{ ref('stg_counties') }} as counties on weighed.county_id = counties.county_id
left join {{ ref('stg_zip_areas') }} as zip_areas on zip_codes.zip_code = zip_areas.zip_code
order by weighed.block_group_id
