-- The one pass over all incidents. It groups by the values as written; int_incidents__tallied gives them meaning.
with superseded_by_part as (
    select
        part_id,
        sum(hash(outcome || row_index)) as checksum
    from {{ ref('int_incidents__superseded') }}
    group by part_id
),

-- All that the rows of a part rest on, so that a refresh equals a fresh build.
inputs as (
    select
        parts.part_id,
        parts.counted_from,
        parts.counted_through,
        parts.past_through,
        parts.south,
        parts.north,
        parts.west,
        parts.east,
        superseded_by_part.checksum,
        points.version as points_version
    from {{ ref('int_parts__in_use') }} as parts
    left join superseded_by_part on parts.part_id = superseded_by_part.part_id
    left join {{ ref('int_points__placed') }} as points on parts.part_id = points.part_id and points.version is not null
),

parts as materialized (
    select
        *,
        md5({{ code_version() }} || inputs::varchar) as version
    from inputs
    {% if is_incremental() %}
        where version not in (select done.version from {{ this }} as done)
    {% endif %}
),

points as (
    select * from {{ ref('int_points__placed') }}
    where part_id in (select parts.part_id from parts)
),

incidents as (
    select
        incidents.part_id,
        incidents.offense,
        incidents.area,
        incidents.incident_count,
        incidents.latitude,
        incidents.longitude,
        superseded.outcome as superseded_as,
        points.polygon_key,
        coalesce(points.is_repeat, false) as is_repeat,
        incidents.occurred_at::date as occurred_on,
        incidents.occurred_at::date between parts.counted_from and parts.counted_through as is_in_window,
        incidents.occurred_at::date > parts.past_through as is_in_future,
        hour(incidents.occurred_at) >= {{ var('night_starts') }}
        or hour(incidents.occurred_at) < {{ var('night_ends') }} as is_at_night,
        coalesce(
            incidents.latitude between parts.south and parts.north
            and incidents.longitude between parts.west and parts.east
            and (incidents.latitude != 0 or incidents.longitude != 0),
            false
        ) as is_located
    from {{ ref('stg_crimes__incidents') }} as incidents
    inner join parts on incidents.part_id = parts.part_id
    left join {{ ref('int_incidents__superseded') }} as superseded
        on incidents.part_id = superseded.part_id and incidents.row_index = superseded.row_index
    left join points
        on
            incidents.part_id = points.part_id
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
        sum(incident_count)::bigint as incident_count,
        sum(case when is_at_night then incident_count else 0 end)::bigint as night_count,
        min(occurred_on) as first_on,
        max(occurred_on) as last_on,
        -- Whole billionths of a degree add up the same in any order, so a refresh equals a fresh build.
        sum(case when is_located then (latitude * 1e9 * incident_count)::bigint end) as latitude_sum,
        sum(case when is_located then (longitude * 1e9 * incident_count)::bigint end) as longitude_sum
    from incidents
    group by all
)

select
    grouped.*,
    parts.version
from grouped
inner join parts on grouped.part_id = parts.part_id
