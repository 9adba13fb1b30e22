with months as (
    select
        months.city,
        count(*) as months_in_window,
        count_if(months.incident_count > 0)::bigint as months_covered,
        sum(months.share_of_month::decimal(18, 12)) filter (where months.incident_count > 0) / 12 as years_covered,
        count_if(months.incident_count = 0 and months.month >= date_trunc('month', cities.today - 14))
            as months_not_yet_published,
        list(strftime(months.month, '%Y-%m') order by months.month) filter (where months.is_thin) as thin_months
    from {{ ref('int_months__measured') }} as months
    inner join {{ ref('stg_settings__cities') }} as cities on months.city = cities.city
    group by months.city
),

-- The published count is spread evenly over its months, to compare with any part of them.
against_reference as (
    select
        months.city,
        sum(months.violent_count) as violent_count,
        any_value(cities.reference_violent_count)
        / (date_diff('month', any_value(cities.reference_start), any_value(cities.reference_end)) + 1) as per_month,
        per_month * count(*) as expected_count,
        per_month * count_if(months.incident_count > 0) as expected_in_covered_months
    from {{ ref('int_months__measured') }} as months
    inner join {{ ref('stg_settings__cities') }} as cities on months.city = cities.city
    where months.month between cities.reference_start and cities.reference_end
    group by months.city
),

dates as (
    select
        city,
        min(first_on) as first_incident_on,
        max(last_on) as last_incident_on
    from {{ ref('int_incidents__tallied') }}
    where outcome = 'counted'
    group by city
)

select
    cities.city,
    months.months_in_window,
    months.months_not_yet_published,
    months.thin_months,
    against_reference.violent_count as reference_observed_count,
    against_reference.expected_count as reference_expected_count,
    stated.coverage_note as stated_note,
    cities.city in (select parts.city from {{ ref('int_parts__in_use') }} as parts) as has_incidents,
    cities.city in (
        select parts.city from {{ ref('int_parts__in_use') }} as parts
        union all
        select totals.city from {{ ref('stg_totals__neighborhoods') }} as totals
        where totals.violent_count is not null
    ) as has_crime_data,
    coalesce(against_reference.violent_count < against_reference.expected_in_covered_months / 4, false) as is_sample,
    coalesce(stated.window_start, cities.window_start) as window_start,
    case when stated.city is null then cities.window_end else stated.window_end end as window_end,
    coalesce(dates.first_incident_on, stated.first_incident_on) as first_incident_on,
    coalesce(dates.last_incident_on, stated.last_incident_on) as last_incident_on,
    -- Totals that come without a word on their coverage are taken to fill the window.
    coalesce(
        months.months_covered, stated.months_covered, date_diff('month', cities.window_start, cities.window_end) + 1
    ) as months_covered,
    coalesce(
        months.years_covered,
        stated.years_covered,
        stated.months_covered / 12,
        (cities.window_end - cities.window_start + 1) / 365.25
    )::double as years_covered,
    coalesce(stated.credits, cities.credits) as credits
from {{ ref('stg_settings__cities') }} as cities
left join months on cities.city = months.city
left join against_reference on cities.city = against_reference.city
left join dates on cities.city = dates.city
left join {{ ref('stg_totals__coverage') }} as stated on cities.city = stated.city
