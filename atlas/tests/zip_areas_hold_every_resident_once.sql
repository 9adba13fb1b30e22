with totals as (
    select
        (select sum(source.population) from {{ ref('stg_block_groups') }} as source) as counted,
        sum(places.population) as placed
    from {{ ref('int_places') }} as places
    semi join {{ ref('int_block_groups') }} as block_groups on places.name = block_groups.zip_code
    where places.kind = 'zip'
)

select * from totals
where counted is distinct from placed
