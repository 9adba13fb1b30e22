select
    city,
    feed,
    file,
    sha256,
    url,
    fetched_at,
    caveat,
    part_id,
    row_count,
    incident_count,
    period,
    first_on,
    last_on,
    has_times,
    case
        when not is_selected then 'feed_not_selected'
        when is_copy then 'duplicate'
    end as left_out_as
from {{ source('crimes', 'files') }}
