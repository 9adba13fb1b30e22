select
    codes.part_id,
    codes.as_written as offense,
    tiers.tier,
    tiers.tier_rank
from {{ ref('stg_crimes__codes') }} as codes
inner join {{ ref('stg_crimes__files') }} as files on codes.part_id = files.part_id
inner join {{ ref('stg_settings__offense_tiers') }} as tiers
    on files.city = tiers.city and files.feed = tiers.feed and codes.code = tiers.offense_code
where codes.role = 'offense' and files.left_out_as is null
