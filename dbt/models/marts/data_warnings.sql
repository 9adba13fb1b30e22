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
)

select * from collapses
union all
select * from stale_feeds
order by all
