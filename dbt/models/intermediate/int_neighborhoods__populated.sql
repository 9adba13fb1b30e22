{% set groups = ['white', 'black', 'hispanic', 'asian'] -%}

with tracts as (
    select
        placed.neighborhood_id,
        estimates.*
    from {{ ref('int_tracts__placed') }} as placed
    inner join {{ ref('stg_census__estimates') }} as estimates
        on placed.city = estimates.city and placed.tract_id = estimates.tract_id
),

census as (
    select
        neighborhood_id,
        sum(population)::bigint as population,
        sum(households)::bigint as households,
        -- A tract without an income is left out of both sums.
        sum(aggregate_income) filter (where households is not null)
        / nullif(sum(households) filter (where aggregate_income is not null), 0) as mean_household_income,
    {% for group in groups %}
        100 * sum({{ group }}_count)
        / nullif(sum(race_total) filter (where {{ group }}_count is not null), 0)
            as pct_{{ group }}{{ ',' if not loop.last }}
    {% endfor %}
    from tracts
    group by neighborhood_id
),

own_shares as (
    select
        neighborhood_id,
    {% for group in groups %}
        max(share) filter (where axis = 'pct_{{ group }}') as pct_{{ group }}{{ ',' if not loop.last }}
    {% endfor %}
    from {{ ref('stg_totals__shares') }}
    group by neighborhood_id
),

-- What a city's own table says goes before the census.
combined as (
    select
        coalesce(totals.city, polygons.city) as city,
        coalesce(totals.neighborhood_id, polygons.neighborhood_id) as neighborhood_id,
        coalesce(totals.name, polygons.name) as name,
        coalesce(totals.population, census.population, 0) as population,
        coalesce(totals.households, census.households) as households,
        coalesce(totals.mean_household_income, census.mean_household_income) as mean_household_income,
    {% for group in groups %}
        coalesce(own_shares.pct_{{ group }}, census.pct_{{ group }}) as pct_{{ group }}{{ ',' if not loop.last }}
    {% endfor %}
    from {{ ref('stg_boundaries__polygons') }} as polygons
    full join {{ ref('stg_totals__neighborhoods') }} as totals on polygons.neighborhood_id = totals.neighborhood_id
    left join census on polygons.neighborhood_id = census.neighborhood_id
    left join own_shares on totals.neighborhood_id = own_shares.neighborhood_id
)

select
    combined.*,
    combined.population >= cities.min_population as is_kept
from combined
inner join {{ ref('stg_settings__cities') }} as cities on combined.city = cities.city
