-- The hashes only narrow the search: the ids themselves decide.
select
    incidents.part_id,
    incidents.row_index
from {{ ref('stg_crimes__incidents') }} as incidents
semi join {{ ref('int_ids__repeated') }} as repeated on incidents.id_hash = repeated.id_hash
inner join {{ ref('int_parts__in_use') }} as parts on incidents.part_id = parts.part_id
qualify row_number() over (
    partition by parts.feed_key, incidents.row_id
    order by incidents.updated_at desc nulls last, parts.file_rank desc, incidents.row_index desc
) > 1
