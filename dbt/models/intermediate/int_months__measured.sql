-- A year's incidents are spread over its months, which then count as covered, and never as thin.
with by_month as (
    select
        city,
        last_on,
        tier in ('homicide', 'other_violent') as is_violent,
        if(period = 'year', 12, 1) as month_count,
        incident_count / month_count as incident_count,
        (month + to_months(unnest(range(month_count))::int))::date as month
    from {{ ref('int_incidents__tallied') }}
    where outcome = 'counted'
),

volumes as (
    select
        city,
        month,
        sum(incident_count) as incident_count,
        sum(incident_count) filter (where is_violent) as violent_count,
        max(last_on) as last_on,
        bool_or(month_count > 1) as is_spread
    from by_month
    group by all
),

calendar as (
    select
        city,
        window_start,
        counted_through,
        is_open,
        unnest(generate_series(date_trunc('month', window_start), counted_through, interval 1 month))::date as month
    from {{ ref('stg_settings__cities') }}
    where city in (select volumes.city from volumes)
),

-- An open window is known only up to its last incident: portals publish with a delay.
spans as (
    select
        calendar.city,
        calendar.month,
        volumes.is_spread,
        coalesce(volumes.incident_count, 0) as incident_count,
        coalesce(volumes.violent_count, 0) as violent_count,
        greatest(calendar.month, calendar.window_start) as first_day,
        least(
            last_day(calendar.month),
            case when calendar.is_open then max(volumes.last_on) over city_months else calendar.counted_through end
        ) as final_day
    from calendar
    left join volumes on calendar.city = volumes.city and calendar.month = volumes.month
    window city_months as (partition by calendar.city)
),

shares as (
    select
        *,
        greatest(final_day - first_day + 1, 0) / day(last_day(month)) as share_of_month
    from spans
),

baselines as (
    select
        *,
        share_of_month * median(nullif(incident_count, 0) / share_of_month) over year_before as usual_count,
        count(nullif(incident_count, 0)) over year_before as months_before,
        lag(incident_count) over in_order > 0 and lead(incident_count) over in_order > 0 as is_between_months
    from shares
    window
        in_order as (partition by city order by month),
        year_before as (partition by city order by month rows between 12 preceding and 1 preceding)
)

select
    city,
    month,
    incident_count,
    violent_count,
    share_of_month,
    usual_count,
    -- A run of absent months is a matter of coverage; one missing between two others is a collapse.
    coalesce(
        months_before >= 2
        and is_spread is not true
        and usual_count >= {{ var('min_usual_volume') }}
        and incident_count < {{ var('thin_month_share') }} * usual_count
        and (incident_count > 0 or is_between_months),
        false
    ) as is_thin
from baselines
