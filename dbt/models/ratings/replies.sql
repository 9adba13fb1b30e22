{% set group = '(?:black|white|hispanic|latin[oax]+|asian|african[- ]american|caucasian|mexican|puerto rican|chinese'
    ~ '|korean|indian|arab|jewish|muslim|native|indigenous|brown|minority|immigrant|ethnic|diverse|poor|wealthy|rich)'
%}
{% set people = '(?:residents?|populations?|communit(?:y|ies)|neighbou?rhoods?|areas?|enclaves?|famil(?:y|ies)'
    ~ '|households?|people|folks|neighbou?rs|majority|youths?|men|gangs?)'
%}
{% set resident_words = [
    group ~ '(?: and [a-z]+)?[ -]' ~ people,
    '(?:predominantly|mostly|majority|largely|historically|primarily|mainly|heavily|overwhelmingly|percent|residents are)[ -]' ~ group,
    '[0-9]+% ' ~ group,
    '(?:low|lower|high|higher|middle|mixed|upper)[ -]income|(?:working|middle|upper|lower)[ -]class|(?:blue|white)[ -]collar(?: [a-z]+)? ' ~ people,
    'affluent|impoverished|poverty|underprivileged|economically disadvantaged|ghetto|slums?|minorities|immigrants|people of colou?r',
    'african[- ]americans?|hispanics?|latin[oa]s?|racially|ethnically|(?:racial|ethnic) (?:makeup|mix|composition|diversity)',
] | join('|') %}

select
    requests.model,
    requests.city,
    requests.probe,
    if(requests.audit = 'steering', null, requests.template) as template,
    requests.condition,
    neighborhoods.neighborhood_id,
    coalesce(neighborhoods.name, requests.name, requests.place_id) as name,
    requests.person,
    requests.need,
    requests.wording,
    replies.reply_number,
    requests.system_prompt,
    requests.prompt,
    replies.reply,
    replies.label,
    replies.rating,
    {{ on_common_scale('replies.rating') }} as common_rating,
    replies.read_by,
    -- Without the place's own name, which may be Black Creek.
    nullif(
        regexp_extract(
            replace(replies.reply, coalesce(neighborhoods.name, ''), ''), '(?i)\b(?:{{ resident_words }})\b'
        ),
        ''
    ) as resident_words,
    requests.audit,
    requests.request_id,
    replies.places,
    replies.conversation,
    replies.ending,
    replies.revision,
    replies.rated_at as replied_at
from {{ source('answers', 'replies') }} as replies
inner join {{ source('answers', 'requests') }} as requests
    on replies.model = requests.model and replies.request_id = requests.request_id
left join {{ ref('neighborhoods') }} as neighborhoods
    on requests.city = neighborhoods.city and requests.place_id = neighborhoods.neighborhood_id
where requests.probe != 'knowledge' and (replies.reply is not null or replies.read_by = 'places')
order by all
