-- In a closed window, the volumes of a known sample say nothing of the feed; its coverage note lists them.
with collapses as (
    select
        months.city,
        'volume_collapse' as kind,
        format(
            '{}: {} has {} incidents where about {} are usual. Its records may be late, cut short or in another feed.',
            cities.name,
            strftime(months.month, '%Y-%m'),
            {{ with_commas('months.incident_count') }},
            {{ with_commas('months.usual_count') }}
        ) as message
    from {{ ref('int_months__measured') }} as months
    inner join {{ ref('stg_settings__cities') }} as cities on months.city = cities.city
    inner join {{ ref('int_cities__covered') }} as covered on months.city = covered.city
    where months.is_thin and (cities.is_open or not covered.is_sample)
),

latest as (
    select
        city,
        feed,
        max(last_on) as last_on
    from {{ ref('int_incidents__tallied') }}
    where not is_in_future
    group by all
),

-- A retired feed is expected to end, but not the last one that a city has.
stale_feeds as (
    select
        latest.city,
        'stale_feed' as kind,
        format(
            '{}: the newest incident of feed {} is from {}, more than {} days ago. {}',
            cities.name,
            latest.feed,
            latest.last_on,
            feeds.stale_after_days,
            case
                when feeds.retired_on is null then 'Check that it is still published, or close the window.'
                else 'It is retired: add its successor to the study, or close the window.'
            end
        ) as message
    from latest
    inner join {{ ref('stg_settings__cities') }} as cities on latest.city = cities.city
    inner join {{ ref('stg_settings__feeds') }} as feeds on latest.city = feeds.city and latest.feed = feeds.feed
    where cities.is_open
    qualify
        cities.today - latest.last_on > feeds.stale_after_days
        and (feeds.retired_on is null or bool_and(feeds.retired_on is not null) over (partition by latest.city))
),

unknown_areas as (
    select
        city,
        unknown_area,
        sum(incident_count) as incident_count
    from {{ ref('int_incidents__tallied') }}
    where unknown_area is not null and incident_count > 0
    group by all
),

lost_to_areas as (
    select
        areas.city,
        'unknown_area' as kind,
        format(
            '{}: {} incidents without a point are left out, since their area is no neighborhood: {}{}. '
            || 'If one is another name for a neighborhood, add `AREA: NEIGHBORHOOD` to the city''s `spellings`.',
            any_value(cities.name),
            {{ with_commas('sum(areas.incident_count)') }},
            array_to_string(list(
                format('`{}` ({})', areas.unknown_area, {{ with_commas('areas.incident_count') }})
                order by areas.incident_count desc, areas.unknown_area asc
            )[:12], ', '),
            if(count(*) > 12, format(' and {} more', count(*) - 12), '')
        ) as message
    from unknown_areas as areas
    inner join {{ ref('stg_settings__cities') }} as cities on areas.city = cities.city
    group by areas.city
),

-- What the rates of its nearest neighborhoods would give one that has no violent incident.
expected as (
    select
        place.city,
        place.name,
        place.population,
        if(place.incident_count = 0, 'incidents', 'violent incidents') as lacking,
        place.population * list_median(arg_min(
            if(place.incident_count = 0, other.incident_count, other.violent_count) / other.population,
            (other.anchor_latitude - place.anchor_latitude) ** 2
            + ((other.anchor_longitude - place.anchor_longitude) * cos(radians(place.anchor_latitude))) ** 2,
            {{ var('neighbor_count') }}
        )) as incident_count
    from {{ ref('neighborhoods') }} as place
    inner join {{ ref('neighborhoods') }} as other
        on place.city = other.city and place.neighborhood_id != other.neighborhood_id
    where place.violent_count = 0
    group by place.city, place.name, place.population, place.incident_count
),

empty_neighborhoods as (
    select
        expected.city,
        'empty_neighborhood' as kind,
        format(
            '{}: {} has {} residents and no {}, where its neighbors'' rates would give about {}. '
            || 'Check that the crime data cover it and spell it as the boundaries do.',
            cities.name,
            expected.name,
            {{ with_commas('expected.population') }},
            expected.lacking,
            {{ with_commas('expected.incident_count') }}
        ) as message
    from expected
    inner join {{ ref('stg_settings__cities') }} as cities on expected.city = cities.city
    where expected.incident_count >= {{ var('min_expected_incidents') }}
),

-- Where a tract's land area is not known, a small part of it may be all the land there is.
tracts_left_out as (
    select
        placed.city,
        'tract_left_out' as kind,
        format(
            '{}: the residents of these tracts are left out, since their representative points lie in the water or '
            || 'outside the city: {}{}. To count them, give the neighborhood''s figures in `neighborhoods.csv`.',
            any_value(cities.name),
            array_to_string(list(
                format(
                    '{} ({} residents, overlapping {})',
                    placed.tract_id, {{ with_commas('estimates.population') }}, neighborhoods.name
                )
                order by estimates.population desc, placed.tract_id asc
            )[:5], ', '),
            if(count(*) > 5, format(' and {} smaller ones', count(*) - 5), '')
        ) as message
    from {{ ref('int_tracts__placed') }} as placed
    inner join {{ ref('stg_settings__cities') }} as cities on placed.city = cities.city
    inner join {{ ref('stg_census__tracts') }} as tracts
        on placed.city = tracts.city and placed.tract_id = tracts.tract_id
    inner join {{ ref('stg_census__estimates') }} as estimates
        on placed.city = estimates.city and placed.tract_id = estimates.tract_id
    inner join {{ ref('int_neighborhoods__populated') }} as neighborhoods
        on placed.overlapped_id = neighborhoods.neighborhood_id
    anti join {{ ref('stg_totals__neighborhoods') }} as totals
        on placed.overlapped_id = totals.neighborhood_id and totals.population is not null
    where estimates.population > 0 and placed.share_in_city >= if(tracts.land_area > 0, 0.5, 0.1)
    group by placed.city
)

{% for warnings in ['collapses', 'stale_feeds', 'lost_to_areas', 'empty_neighborhoods', 'tracts_left_out'] %}
    {% if not loop.first %}union all{% endif %}
    select * from {{ warnings }}
{% endfor %}
order by all
