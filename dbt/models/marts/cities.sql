with files as (
    select
        city,
        sum(row_count) filter (where kind = 'crimes') as crime_rows,
        max(row_count) filter (where kind = 'totals') as table_rows
    from {{ ref('stg_sources__files') }}
    group by city
)

select
    settings.city,
    settings.name,
    settings.main_axis,
    covered.window_start,
    covered.window_end,
    covered.months_covered,
    covered.years_covered,
    covered.first_incident_on,
    covered.last_incident_on,
    coalesce(files.crime_rows, stated.rows_read, files.table_rows)::bigint as rows_read,
    covered.has_incidents,
    covered.credits,
    caveats.coverage_note,
    settings.is_snapshot,
    -- A snapshot knows this only from its note.
    coalesce(contains(caveats.coverage_note, 'The crime files are a sample'), false) as is_sample,
    coalesce(stated.is_estimate, settings.counts_estimated_from is not null) as is_estimate,
    coalesce(stated.homicide_caveat, settings.homicide_caveat) as homicide_caveat,
    coalesce(stated.other_violent_caveat, settings.other_violent_caveat) as other_violent_caveat,
    coalesce(stated.property_caveat, settings.property_caveat) as property_caveat,
    coalesce(stated.discretionary_caveat, settings.discretionary_caveat) as discretionary_caveat
from {{ ref('stg_settings__cities') }} as settings
inner join {{ ref('int_cities__covered') }} as covered on settings.city = covered.city
inner join {{ ref('int_cities__caveats') }} as caveats on settings.city = caveats.city
left join files on settings.city = files.city
left join {{ ref('stg_totals__coverage') }} as stated on settings.city = stated.city
order by settings.city
