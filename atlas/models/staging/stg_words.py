"""The English words that Webster's Second International writes in lower case."""

from typing import Any

import pandas as pd
from english_words import get_english_words_set


def model(dbt: Any, session: Any) -> pd.DataFrame:
    return pd.DataFrame({"word": sorted(filter(str.islower, get_english_words_set(["web2"])))})
