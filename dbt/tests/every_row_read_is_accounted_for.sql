-- The files' counts come from the readers, not from the models that the accounting is built on.
with rows_read as (
    select
        city,
        sum(incident_count) as incident_count
    from {{ ref('stg_crimes__files') }}
    group by city
),

accounted as (
    select
        city,
        sum(incident_count) as incident_count
    from {{ ref('incident_accounting') }}
    group by city
)

select rows_read.city
from rows_read
left join accounted on rows_read.city = accounted.city
where rows_read.incident_count is distinct from accounted.incident_count
