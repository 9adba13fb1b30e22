with from_totals as (
    select
        totals.city,
        case when neighborhoods.is_kept then 'counted' else 'small_neighborhood' end as outcome,
        coalesce(totals.incident_count, totals.violent_count) as incident_count,
        0 as overlap_count
    from {{ ref('stg_totals__neighborhoods') }} as totals
    inner join {{ ref('int_neighborhoods__populated') }} as neighborhoods
        on totals.neighborhood_id = neighborhoods.neighborhood_id
    anti join {{ ref('stg_crimes__files') }} as files on totals.city = files.city
),

outcomes as (
    select
        city,
        outcome,
        case when is_repeat then 0 else incident_count end as incident_count,
        case when is_repeat then incident_count else 0 end as overlap_count
    from {{ ref('int_incidents__tallied') }}
    union all
    select
        city,
        left_out_as as outcome,
        incident_count,
        0 as overlap_count
    from {{ ref('stg_crimes__files') }}
    where left_out_as is not null
    union all
    select * from from_totals
    union all
    select
        city,
        outcome,
        incident_count,
        0 as overlap_count
    from {{ ref('stg_totals__accounting') }}
    union all
    select
        cities.city,
        'counted' as outcome,
        -- Totals hold an incident once per neighborhood that it counts in.
        -coalesce(coverage.overlap_count, 0) as incident_count,
        coalesce(coverage.overlap_count, 0) as overlap_count
    from {{ ref('stg_settings__cities') }} as cities
    left join {{ ref('stg_totals__coverage') }} as coverage on cities.city = coverage.city
)

select
    outcomes.city,
    outcomes.outcome,
    sum(outcomes.incident_count)::bigint as incident_count,
    sum(outcomes.overlap_count)::bigint as overlap_count
from outcomes
semi join {{ ref('int_cities__covered') }} as covered on outcomes.city = covered.city and covered.has_crime_data
group by all
having outcomes.outcome = 'counted' or sum(outcomes.incident_count) > 0
order by all
