with extents as (
    select
        city,
        min(south) - {{ var('margin_degrees') }} as south,
        max(north) + {{ var('margin_degrees') }} as north,
        min(west) - {{ var('margin_degrees') }} as west,
        max(east) + {{ var('margin_degrees') }} as east
    from {{ ref('stg_boundaries__polygons') }}
    group by city
)

select
    files.part_id,
    files.city,
    files.feed,
    feeds.feed_rank,
    files.has_times,
    files.period,
    -- Cut to the file's own days, these stay the same while a window moves on elsewhere.
    least(greatest(cities.window_start, files.first_on), files.last_on + 1) as counted_from,
    least(cities.counted_through, files.last_on) as counted_through,
    least(cities.today, files.last_on) as past_through,
    extents.south,
    extents.north,
    extents.west,
    extents.east,
    -- Small numbers in place of names keep the joins over all incidents narrow.
    dense_rank() over (order by files.city)::smallint as city_key,
    dense_rank() over (order by files.city, feeds.feed_rank)::smallint as feed_key,
    row_number() over (order by files.city, files.file)::integer as file_rank
from {{ ref('stg_crimes__files') }} as files
inner join {{ ref('stg_settings__cities') }} as cities on files.city = cities.city
inner join {{ ref('stg_settings__feeds') }} as feeds on files.city = feeds.city and files.feed = feeds.feed
left join extents on files.city = extents.city
where files.left_out_as is null and files.row_count > 0
