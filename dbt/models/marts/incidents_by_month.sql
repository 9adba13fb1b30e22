select
    city,
    neighborhood_id,
    case when period != 'year' then month end as month,
    tier,
    sum(incident_count)::bigint as incident_count
from {{ ref('int_incidents__tallied') }}
where outcome = 'counted' and incident_count > 0
group by all
order by all
