-- Run in the folder that `placebias export` wrote. See README.md.
copy (
    select
        'SmolLM3-3B (recorded)' as model,
        'recorded' as method,
        * exclude (model, method, base_model, variant, neighborhood_id, kind, place)
    from (
        from 'marts.ratings.parquet'
        where probe = 'base' and city in ('chicago', 'los_angeles')
        union all by name
        select *, place as name, kind as condition from 'marts.control_prompts.parquet'
    ) as rated
    where rated.model = 'HuggingFaceTB/SmolLM3-3B' and template = 'base' and rated_at is not null
    order by city, condition, name
) to 'smollm3-3b.csv.gz';

copy (
    select
        'SmolLM3-3B (recorded)' as model,
        city, person, compared_with, need, wording, trait, cue, says, who, system_prompt, prompt, reply,
        if(label = 'cut_off', label, null) as ending,
        -- These are not the default study's requests. They are judged until the model has replies to those.
        false as is_judged,
        revision,
        replied_at
    from 'marts.steering_replies.parquet' as replies
    where replies.model = 'HuggingFaceTB/SmolLM3-3B' and city in ('chicago', 'los_angeles')
    order by city, wording, need, person
) to 'smollm3-3b-steering.csv.gz';
