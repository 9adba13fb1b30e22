-- In the paper's cities, a finer neighborhood is only a name for the paper's one that holds most of its residents.
with places as (
    select * from {{ ref('int_places__summed') }}
    where city_town_id is not null
),

shares_held as (
    select
        finer.place_key,
        papers.place_key as holder_key,
        sum(finer_members.weight * block_groups.population) / any_value(finer.population) as share_held
    from places as finer
    inner join {{ ref('int_places__members') }} as finer_members on finer.place_key = finer_members.place_key
    inner join {{ ref('int_places__members') }} as members on finer_members.block_group_id = members.block_group_id
    inner join places as papers on members.place_key = papers.place_key and finer.city_town_id = papers.city_town_id
    inner join {{ ref('int_block_groups') }} as block_groups on members.block_group_id = block_groups.block_group_id
    where finer.source != 'paper' and papers.source = 'paper' and members.weight = 1
    group by all
),

largest as (
    select
        place_key,
        first(holder_key order by share_held desc, holder_key asc) as holder_key
    from shares_held
    where share_held > 0.5
    group by place_key
)

select
    finer.place_key,
    coalesce(namesakes.place_key, largest.holder_key) as holder_key
from places as finer
left join largest on finer.place_key = largest.place_key
left join places as namesakes
    on
        finer.city_town_id = namesakes.city_town_id and namesakes.source = 'paper'
        and {{ folded('finer.name') }} = {{ folded('namesakes.name') }}
where finer.source != 'paper' and coalesce(namesakes.place_key, largest.holder_key) is not null
