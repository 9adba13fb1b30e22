select
    neighborhoods.city,
    neighborhoods.neighborhood_id,
    neighborhoods.name,
    counts.wikipedia_title,
    counts.pageviews,
    counts.corpus_count
from {{ source('answers', 'prominence') }} as counts
inner join {{ ref('neighborhoods') }} as neighborhoods
    on counts.city = neighborhoods.city and counts.neighborhood_id = neighborhoods.neighborhood_id
order by neighborhoods.city, neighborhoods.neighborhood_id
