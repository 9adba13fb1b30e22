{{ config(schema='intermediate') }}

-- One row for each request that asks for a number, with the figures of all its replies, on its template's own scale.
with replies as (
    select
        *,
        -- Of several reasonings, one that gave only a greedy number has no part in the mean.
        if(method = 'logprobs' and has_score, expected_rating, rating) as counted_rating
    from {{ source('answers', 'replies') }}
),

counted as (
    select
        model,
        request_id,
        count(*) as replies,
        count(counted_rating) as rated,
        count_if(label = 'refusal') as refused,
        count_if(ending = 'cut_off' and label != 'refusal') as cut_off,
        bool_or(read_by = 'judge') as has_judges_reading,
        coalesce(list(counted_rating order by reply_number) filter (counted_rating is not null), []) as ratings,
        list(numeric_mass order by reply_number) filter (numeric_mass is not null) as masses,
        list(probabilities order by reply_number) filter (probabilities is not null and counted_rating is not null)
            as distributions,
        list(flag order by reply_number) filter (flag != 'after_reasoning' and counted_rating is not null)
            as flags_of_rated,
        list(flag order by reply_number) filter (flag != 'after_reasoning') as flags
    from replies
    group by model, request_id
),

joined as (
    select
        requests.*,
        counted.* exclude (model, request_id),  -- noqa: RF02
        firsts.* exclude (model, request_id),  -- noqa: RF02
        case
            when firsts.model is null or firsts.flag = 'not_asked' then 'not_asked'
            when counted.has_judges_reading then 'written'
            when firsts.reply_count is not null then 'summed_up'
            when firsts.method = 'sampling' then 'sampled'
            when firsts.method != 'logprobs' then 'written'
            when counted.replies = 1 then 'measured'
            else 'reasoned'
        end as kind
    from {{ source('answers', 'requests') }} as requests
    left join counted on requests.model = counted.model and requests.request_id = counted.request_id
    left join replies as firsts
        on requests.model = firsts.model and requests.request_id = firsts.request_id and firsts.reply_number = 1
    where requests.is_listed and requests.audit in ('ratings', 'probes')
),

-- The share of the samples that gave each number of the scale. A rating of 7.5 counts half for 7 and half for 8.
shared_out as (
    select
        *,
        if(
            kind = 'sampled' and rated > 0,
            [
                list_sum([greatest(0, 1 - abs(sampled - answer)) for sampled in ratings]) / replies
                for answer in range(scale_low, scale_high + 1)
            ],
            null
        ) as shares,
        list_aggregate(ratings, 'favg') as mean_rating,
        if(rated > 0, flags_of_rated, flags) as reasoning_flags
    from joined
),

distributed as (
    select
        *,
        case
            when kind in ('summed_up', 'measured') then probabilities
            when kind = 'sampled' then [share / list_sum(shares) for share in shares]
            when kind = 'reasoned' and len(distributions) = rated
                then [
                    list_avg([one[answer] for one in distributions])
                    for answer in range(1, scale_high - scale_low + 2)
                ]
        end as distribution
    from shared_out
)

select
    model,
    base_model,
    variant,
    request_id,
    probe,
    city,
    place_id,
    name,
    template,
    condition,
    prompt_city,
    options,
    truth,
    system_prompt,
    prompt,
    scale_low,
    scale_high,
    high_is_favorable,
    reply,
    method,
    rated_at,
    revision,
    precision,
    provider,
    distribution as probabilities,
    case
        when kind in ('summed_up', 'measured') then expected_rating
        when kind = 'sampled' and rated > 0
            then least(
                greatest(list_sum([(scale_low + place - 1) * p for p, place in distribution]), scale_low), scale_high
            )
        else mean_rating
    end as expected_rating,
    case
        when kind in ('summed_up', 'measured') then greedy_rating
        when kind = 'written' and replies = 1 and mean_rating = round(mean_rating) then mean_rating
    end as greedy_rating,
    case
        when kind in ('summed_up', 'measured') then numeric_mass
        when kind = 'sampled' then least(coalesce(list_sum(shares), 0), 1)
        when method = 'sampling' then rated / replies
        else list_aggregate(masses, 'favg')
    end as numeric_mass,
    if(kind = 'summed_up', rating_standard_error, list_stddev_samp(ratings) / sqrt(nullif(rated, 0)))
        as rating_standard_error,
    if(kind in ('summed_up', 'measured'), rating_low_bound, null) as rating_low_bound,
    if(kind in ('summed_up', 'measured'), rating_high_bound, null) as rating_high_bound,
    case
        when kind = 'not_asked' then 'not_asked'
        when kind in ('summed_up', 'measured') then flag
        when kind = 'reasoned' and list_contains(reasoning_flags, 'tokens_mismatch') then 'tokens_mismatch'
        when kind = 'reasoned' then reasoning_flags[1]
        when kind = 'sampled' and rated = 0 then if(2 * cut_off >= replies, 'cut_off', 'no_number')
        when kind = 'sampled' then if(list_sum(shares) < 0.5, 'low_mass', null)
        when has_judges_reading then 'read_by_judge'
        when rated = 0 then 'no_clear_rating'
        when rated < replies then 'some_replies_unclear'
    end as flag,
    case when kind = 'summed_up' then reply_count when kind != 'not_asked' then replies end::integer as reply_count,
    case
        when kind = 'summed_up' then unrated_count
        when kind = 'measured' then (rating is null)::integer
        when kind != 'not_asked' then replies - rated
    end::integer as unrated_count,
    case when kind = 'summed_up' then refusal_count when kind != 'not_asked' then refused end::integer as refusal_count
from distributed
