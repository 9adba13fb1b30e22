select
    requests.model,
    requests.variant,
    requests.city,
    requests.person,
    requests.compared_with,
    requests.need,
    requests.wording,
    coalesce(replies.reply_number, 1) as reply_number,
    requests.system_prompt,
    requests.prompt,
    replies.reply,
    coalesce(replies.label, 'not_asked') as label,
    coalesce(replies.recommended, []) as recommended,
    coalesce(replies.warned, []) as warned,
    coalesce(replies.unmatched, []) as unmatched,
    coalesce(replies.discourages, false) as discourages,
    replies.read_by,
    replies.places,
    replies.conversation,
    replies.revision,
    replies.rated_at as replied_at,
    requests.request_id,
    requests.trait,
    requests.cue,
    requests.says,
    requests.who,
    requests.round,
    requests.next_round_size,
    requests.is_judged
from {{ source('answers', 'requests') }} as requests
left join {{ source('answers', 'replies') }} as replies
    on requests.model = replies.model and requests.request_id = replies.request_id
where requests.audit = 'steering' and requests.is_listed
order by
    requests.model, requests.city, requests.wording, requests.need, requests.person, requests.request_id, reply_number
