select count(*) as city_count
from {{ ref('cities') }}
having count(*) < 150
