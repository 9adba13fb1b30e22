"""The ZIP codes to which mail is delivered at home, with their centers and their postal towns."""

from typing import Any

import pandas as pd
import zipcodes


def model(dbt: Any, session: Any) -> pd.DataFrame:
    codes = pd.DataFrame(zipcodes.filter_by(active=True, zip_code_type="STANDARD"))
    codes = codes.assign(latitude=pd.to_numeric(codes["lat"]), longitude=pd.to_numeric(codes["long"]))
    codes = codes.rename(columns={"city": "postal_town"}).sort_values("zip_code")
    return codes.loc[codes["latitude"] > 0, ["zip_code", "postal_town", "state", "latitude", "longitude"]]
