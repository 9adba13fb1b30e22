"""Each block group goes to the ZIP code whose center is nearest."""

from typing import Any

import pandas as pd

from atlas.nearest import nearest


def model(dbt: Any, session: Any) -> pd.DataFrame:
    block_groups, codes = dbt.ref("stg_block_groups").df(), dbt.ref("stg_zip_codes").df()
    _, positions = nearest(block_groups, codes)
    return block_groups[["block_group_id"]].assign(zip_code=codes["zip_code"].to_numpy()[positions[:, 0]])
