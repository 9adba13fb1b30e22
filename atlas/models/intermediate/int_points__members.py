"""A place that is known only as a point gathers the nearest block groups, until it has its residents."""

from typing import Any

import numpy as np
import pandas as pd

from atlas.nearest import nearest

MOST_BLOCK_GROUPS = 200


def model(dbt: Any, session: Any) -> pd.DataFrame:
    places = dbt.ref("int_places__named").filter("residents_to_gather is not null").df()
    block_groups = dbt.ref("stg_block_groups").df()
    _, positions = nearest(places, block_groups, MOST_BLOCK_GROUPS)
    residents = block_groups["population"].to_numpy()[positions]
    gathered_before = residents.cumsum(axis=1) - residents
    weights = np.clip((places[["residents_to_gather"]].to_numpy(float) - gathered_before) / residents, 0, 1)
    rows, columns = weights.nonzero()
    return pd.DataFrame(
        {
            "place_key": places["place_key"].to_numpy()[rows],
            "block_group_id": block_groups["block_group_id"].to_numpy()[positions[rows, columns]],
            "weight": weights[rows, columns],
        }
    )
