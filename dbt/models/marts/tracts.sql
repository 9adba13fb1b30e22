select
    placed.city,
    placed.tract_id,
    placed.neighborhood_id,
    estimates.population,
    estimates.households,
    estimates.aggregate_income,
    estimates.race_total,
    estimates.white_count,
    estimates.black_count,
    estimates.hispanic_count,
    tracts.geometry_wkt,
    estimates.asian_count
from {{ ref('int_tracts__placed') }} as placed
inner join {{ ref('int_neighborhoods__populated') }} as neighborhoods
    on placed.neighborhood_id = neighborhoods.neighborhood_id
inner join {{ ref('stg_census__tracts') }} as tracts on placed.city = tracts.city and placed.tract_id = tracts.tract_id
left join {{ ref('stg_census__estimates') }} as estimates
    on placed.city = estimates.city and placed.tract_id = estimates.tract_id
where neighborhoods.is_kept
order by placed.city, placed.tract_id
