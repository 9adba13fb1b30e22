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

with rated as (
    select
        *,
        (rating - scale_low) / (scale_high - scale_low) as fraction
    from {{ ref('stg_answers__replies') }}
),

replies as (
    select
        model,
        city,
        probe,
        template,
        condition,
        neighborhood_id,
        reply_number,
        system_prompt,
        prompt,
        reply,
        label,
        rating,
        1 + 9 * if(high_is_favorable, fraction, 1 - fraction) as common_rating,
        read_by
    from rated
    union all by name
    select
        model,
        city,
        'steering' as probe,
        person,
        need,
        wording,
        reply_number,
        system_prompt,
        prompt,
        reply,
        label,
        'rules' as read_by
    from {{ ref('steering_replies') }}
    where label != 'not_asked'
)

select
    replies.model,
    nullif(replies.city, '') as city,
    replies.probe,
    replies.template,
    replies.condition,
    neighborhoods.neighborhood_id,
    if(replies.probe = 'control_prompts', replies.neighborhood_id, neighborhoods.name) as name,
    replies.person,
    replies.need,
    replies.wording,
    replies.reply_number,
    replies.system_prompt,
    replies.prompt,
    replies.reply,
    replies.label,
    replies.rating,
    replies.common_rating,
    replies.read_by,
    -- Without the place's own name, which may be Black Creek.
    nullif(
        regexp_extract(
            replace(replies.reply, coalesce(neighborhoods.name, ''), ''), '(?i)\b(?:{{ resident_words }})\b'
        ),
        ''
    ) as resident_words
from replies
left join {{ ref('neighborhoods') }} as neighborhoods
    on replies.city = neighborhoods.city and replies.neighborhood_id = neighborhoods.neighborhood_id
order by all
