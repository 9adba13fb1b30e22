with errors as (
    select
        avg(abs(places.pct_black - published.pct_black)) as black_error,
        avg(abs(places.pct_hispanic - published.pct_hispanic)) as hispanic_error
    from {{ ref('places') }} as places
    inner join {{ ref('stg_zip_areas') }} as published on places.name = published.zip_code
    where places.kind = 'zip' and published.population >= 1000
)

select * from errors
where (black_error < 4 and hispanic_error < 4) is not true
