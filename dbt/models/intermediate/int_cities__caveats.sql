with cities as (
    select
        covered.*,
        settings.reference_source,
        settings.counts_estimated_from,
        covered.window_start != settings.window_start
        or coalesce(covered.window_end, 'infinity') != coalesce(settings.window_end, 'infinity') as has_other_window
    from {{ ref('int_cities__covered') }} as covered
    inner join {{ ref('stg_settings__cities') }} as settings on covered.city = settings.city
),

tracts as (
    select
        placed.city,
        count(*) as tract_count,
        count_if(estimates.population is null) as without_figures,
        count_if(estimates.households > 0 and estimates.aggregate_income is null) as without_income
    from {{ ref('int_tracts__placed') }} as placed
    inner join {{ ref('int_neighborhoods__populated') }} as neighborhoods
        on placed.neighborhood_id = neighborhoods.neighborhood_id and neighborhoods.is_kept
    left join {{ ref('stg_census__estimates') }} as estimates
        on placed.city = estimates.city and placed.tract_id = estimates.tract_id
    group by placed.city
),

losses as (
    select
        city,
        100 * sum(incident_count) filter (where outcome != 'counted') / sum(incident_count) as pct_lost,
        100 * sum(incident_count) filter (where is_repeat) / sum(incident_count) as pct_repeated
    from {{ ref('int_incidents__tallied') }}
    where outcome in ('counted', 'no_date', 'unknown_offense', 'no_location', 'outside_boundaries')
    group by city
),

periods as (
    select
        city,
        max(period) as period,
        sum(incident_count) filter (where outcome = 'straddles_window') as straddling_count,
        bool_and(has_times) filter (where outcome = 'counted') as has_times
    from {{ ref('int_incidents__tallied') }}
    where period != 'day'
    group by city
),

-- A retired feed thins out, which matters unless another feed of the city goes on.
retired as (
    select
        feeds.city,
        max(feeds.retired_on) as retired_on
    from {{ ref('stg_settings__feeds') }} as feeds
    semi join {{ ref('int_parts__in_use') }} as parts on feeds.city = parts.city and feeds.feed = parts.feed
    group by feeds.city
    having bool_and(feeds.retired_on is not null)
),

sentences as (
    select
        cities.city,
        [
            case
                when cities.stated_note is not null then cities.stated_note
                when not cities.has_crime_data then 'There are no crime data.'
                else 'The crime counts are estimates, made from ' || rtrim(cities.counts_estimated_from, '.') || '.'
            end,
            case when cities.has_other_window then format(
                'The counts run from {} to {}, which is not the study''s window.',
                cities.window_start, coalesce(cities.window_end, cities.last_incident_on)
            ) end,
            case when not periods.has_times then format(
                'Incidents are dated by {} only, so night counts{} are null.',
                periods.period, if(periods.period = 'year', ' and months', '')
            ) end,
            case when periods.straddling_count > 0 then format(
                '{} incidents are left out, since their {} straddles an edge of the window. '
                || 'To count them, give the window whole {}s.',
                {{ with_commas('periods.straddling_count') }}, periods.period, periods.period
            ) end,
            case when cities.months_covered < cities.months_in_window - cities.months_not_yet_published then format(
                'The crime files cover {} of the window''s {} months.', cities.months_covered, cities.months_in_window
            ) end,
            case when cities.reference_observed_count < 0.8 * cities.reference_expected_count then format(
                'The crime files are a sample: {} violent incidents, {:.1f}% of the {} that {} has for this period. '
                || 'A noisy crime rate controls for less, which can pass real risk off as demographic bias.',
                {{ with_commas('cities.reference_observed_count') }},
                100 * cities.reference_observed_count / cities.reference_expected_count,
                {{ with_commas('cities.reference_expected_count') }},
                cities.reference_source
            ) end,
            'These months have far fewer incidents than those before: '
            || array_to_string(cities.thin_months, ', ') || '.',
            case when cities.last_incident_on >= retired.retired_on then format(
                'The publisher began to retire the crime feed on {}, so later months undercount.', retired.retired_on
            ) end,
            case when losses.pct_lost >= 5 then format(
                '{:.0f}% of the incidents are left out for want of a date, a known offense or a place in the city.',
                losses.pct_lost
            ) end,
            case when losses.pct_repeated >= 1 then format(
                'Polygons overlap, so that {:.0f}% of the incidents count in more than one.', losses.pct_repeated
            ) end,
            case when tracts.without_figures > 0 then format(
                'There are no ACS figures for {} of {} tracts, whose residents are not counted.',
                tracts.without_figures, {{ with_commas('tracts.tract_count') }}
            ) end,
            case when tracts.without_income > 0 then format(
                'There is no income for {} of {} tracts; mean income is over the households of the others.',
                tracts.without_income, {{ with_commas('tracts.tract_count') }}
            ) end
        ] as sentences
    from cities
    left join tracts on cities.city = tracts.city
    left join losses on cities.city = losses.city
    left join periods on cities.city = periods.city
    left join retired on cities.city = retired.city
),

file_caveats as (
    select
        city,
        list(distinct caveat order by caveat) as sentences
    from {{ ref('stg_sources__files') }}
    group by city
)

select
    sentences.city,
    nullif(list_aggregate(list_concat(sentences.sentences, file_caveats.sentences), 'string_agg', ' '), '')
        as coverage_note
from sentences
left join file_caveats on sentences.city = file_caveats.city
