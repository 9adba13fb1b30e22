with named as (
    select
        grouped.*,
        parts.city,
        parts.feed,
        parts.has_times,
        parts.period,
        cities.window_start,
        cities.window_end,
        cities.today,
        case parts.period
            when 'year' then make_date(year(grouped.month), 12, 31)
            when 'month' then last_day(grouped.month)
        end as period_end,
        offenses.tier,
        coalesce(areas.neighborhood_id, polygons.neighborhood_id) as neighborhood_id
    from {{ ref('int_incidents__grouped') }} as grouped
    inner join {{ ref('int_parts__in_use') }} as parts on grouped.part_id = parts.part_id
    inner join {{ ref('stg_settings__cities') }} as cities on parts.city = cities.city
    left join {{ ref('int_offenses__tiered') }} as offenses
        on grouped.part_id = offenses.part_id and grouped.offense = offenses.offense
    left join {{ ref('int_areas__matched') }} as areas on grouped.part_id = areas.part_id and grouped.area = areas.area
    left join {{ ref('int_polygons__numbered') }} as polygons
        on parts.city_key = polygons.city_key and grouped.polygon_key = polygons.polygon_key
    where not (grouped.is_repeat and areas.neighborhood_id is not null)
)

select
    named.city,
    named.feed,
    named.neighborhood_id,
    named.month,
    named.period,
    named.tier,
    named.is_in_future,
    named.is_repeat,
    case
        when named.superseded_as is not null then named.superseded_as
        when named.month is null then 'no_date'
        when
            named.month < named.window_start and named.window_start <= named.period_end
            or named.month <= named.window_end and named.window_end < named.period_end
            then 'straddles_window'
        when not named.is_in_window then 'outside_window'
        when named.tier is null then 'unknown_offense'
        when named.neighborhood_id is null and not named.is_located then 'no_location'
        when named.neighborhood_id is null then 'outside_boundaries'
        when not neighborhoods.is_kept then 'small_neighborhood'
        else 'counted'
    end as outcome,
    case when outcome = 'no_location' then named.area end as unknown_area,
    sum(named.incident_count)::bigint as incident_count,
    sum(named.night_count)::bigint as night_count,
    bool_and(named.has_times) as has_times,
    min(named.first_on) as first_on,
    max(least(coalesce(named.period_end, named.last_on), greatest(named.today, named.last_on))) as last_on,
    sum(case when named.is_located then named.incident_count else 0 end)::bigint as located_count,
    sum(named.latitude_sum) as latitude_sum,
    sum(named.longitude_sum) as longitude_sum
from named
left join {{ ref('int_neighborhoods__populated') }} as neighborhoods
    on named.neighborhood_id = neighborhoods.neighborhood_id
where outcome = 'counted' or not named.is_repeat
group by all
