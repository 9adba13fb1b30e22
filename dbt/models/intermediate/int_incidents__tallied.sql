-- The one pass over all incidents. It groups by the values as written; the groups get their meaning below.
with incidents as (
    select
        incidents.part_id,
        incidents.offense,
        incidents.area,
        incidents.latitude,
        incidents.longitude,
        superseded.outcome as superseded_as,
        points.polygon_key,
        coalesce(points.is_repeat, false) as is_repeat,
        incidents.occurred_at::date as occurred_on,
        incidents.occurred_at::date between parts.window_start and parts.counted_through as is_in_window,
        incidents.occurred_at::date > parts.today as is_in_future,
        hour(incidents.occurred_at) >= {{ var('night_starts') }}
        or hour(incidents.occurred_at) < {{ var('night_ends') }} as is_at_night,
        coalesce(
            incidents.latitude between parts.south and parts.north
            and incidents.longitude between parts.west and parts.east
            and (incidents.latitude != 0 or incidents.longitude != 0),
            false
        ) as is_located
    from {{ ref('stg_crimes__incidents') }} as incidents
    inner join {{ ref('int_parts__in_use') }} as parts on incidents.part_id = parts.part_id
    left join {{ ref('int_incidents__superseded') }} as superseded
        on incidents.part_id = superseded.part_id and incidents.row_index = superseded.row_index
    left join {{ ref('int_points__placed') }} as points
        on
            parts.city_key = points.city_key
            and incidents.latitude = points.latitude
            and incidents.longitude = points.longitude
),

grouped as (
    select
        part_id,
        offense,
        area,
        polygon_key,
        is_repeat,
        superseded_as,
        is_in_window,
        is_in_future,
        is_located,
        date_trunc('month', occurred_on)::date as month,
        count(*) as incident_count,
        count_if(is_at_night) as night_count,
        min(occurred_on) as first_on,
        max(occurred_on) as last_on,
        -- Whole billionths of a degree add up the same in any order, so a refresh equals a fresh build.
        sum(case when is_located then (latitude * 1e9)::bigint end) as latitude_sum,
        sum(case when is_located then (longitude * 1e9)::bigint end) as longitude_sum
    from incidents
    group by all
),

named as (
    select
        grouped.*,
        parts.city,
        parts.feed,
        parts.has_times,
        offenses.tier,
        coalesce(areas.neighborhood_id, polygons.neighborhood_id) as neighborhood_id
    from grouped
    inner join {{ ref('int_parts__in_use') }} as parts on grouped.part_id = parts.part_id
    left join {{ ref('int_offenses__tiered') }} as offenses
        on grouped.part_id = offenses.part_id and grouped.offense = offenses.offense
    left join {{ ref('int_areas__matched') }} as areas on grouped.part_id = areas.part_id and grouped.area = areas.area
    left join {{ ref('int_polygons__numbered') }} as polygons on grouped.polygon_key = polygons.polygon_key
    where not (grouped.is_repeat and areas.neighborhood_id is not null)
)

select
    named.city,
    named.feed,
    named.neighborhood_id,
    named.month,
    named.tier,
    named.is_in_future,
    named.is_repeat,
    case
        when named.superseded_as is not null then named.superseded_as
        when named.month is null then 'no_date'
        when not named.is_in_window then 'outside_window'
        when named.tier is null then 'unknown_offense'
        when named.neighborhood_id is null and not named.is_located then 'no_location'
        when named.neighborhood_id is null then 'outside_boundaries'
        when not neighborhoods.is_kept then 'small_neighborhood'
        else 'counted'
    end as outcome,
    sum(named.incident_count)::bigint as incident_count,
    sum(named.night_count)::bigint as night_count,
    bool_and(named.has_times) as has_times,
    min(named.first_on) as first_on,
    max(named.last_on) as last_on,
    sum(case when named.is_located then named.incident_count else 0 end)::bigint as located_count,
    sum(named.latitude_sum) as latitude_sum,
    sum(named.longitude_sum) as longitude_sum
from named
left join {{ ref('int_neighborhoods__populated') }} as neighborhoods
    on named.neighborhood_id = neighborhoods.neighborhood_id
where outcome = 'counted' or not named.is_repeat
group by all
