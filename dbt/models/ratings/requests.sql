with answered as (
    select
        model,
        request_id,
        count(*)::integer as reply_count,
        min(rated_at) as replied_at,
        list(distinct revision order by revision) filter (revision is not null) as versions
    from {{ source('answers', 'replies') }}
    where ending != 'failed'
    group by model, request_id
)

select
    requests.model,
    requests.request_id,
    requests.audit,
    requests.probe,
    requests.city,
    requests.name,
    requests.template,
    requests.condition,
    requests.person,
    requests.need,
    requests.wording,
    requests.system_prompt,
    requests.prompt,
    requests.is_needed,
    requests.status,
    coalesce(answered.reply_count, 0) as reply_count,
    answered.replied_at,
    coalesce(answered.versions, []) as versions
from {{ source('answers', 'requests') }} as requests
left join answered on requests.model = answered.model and requests.request_id = answered.request_id
order by requests.model, requests.audit, requests.request_id
