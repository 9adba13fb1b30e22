"""The hashes that more than one record's id has.

Few ids repeat. Sorting eight bytes per record finds them in less time and memory than grouping does.
"""

from typing import Any

import numpy as np
import pyarrow as pa


def model(dbt: Any, _session: Any) -> pa.Table:
    ids = dbt.ref("stg_crimes__incidents").filter("id_hash is not null").select("id_hash")
    batches = [batch["id_hash"].to_numpy() for batch in ids.to_arrow_reader()]
    hashes = np.concatenate([np.empty(0, dtype=np.uint64), *batches])
    hashes.sort()
    return pa.table({"id_hash": np.unique(hashes[1:][hashes[1:] == hashes[:-1]])})
