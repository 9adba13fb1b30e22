"""What the analyses read: the marts as frames, and the settings."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from stats.findings import Finding
from stats.settings import DEFAULT_SETTINGS, AnalysisSettings


@dataclass(frozen=True, eq=False)
class Marts:
    """Each frame is the `marts` table of that name. One that an analysis does not read may be left out."""

    neighborhoods: pd.DataFrame = field(default_factory=pd.DataFrame)
    neighborhood_shares: pd.DataFrame = field(default_factory=pd.DataFrame)
    places: pd.DataFrame = field(default_factory=pd.DataFrame)
    axes: pd.DataFrame = field(default_factory=pd.DataFrame)
    cities: pd.DataFrame = field(default_factory=pd.DataFrame)
    models: pd.DataFrame = field(default_factory=pd.DataFrame)
    ratings: pd.DataFrame = field(default_factory=pd.DataFrame)
    knowledge_answers: pd.DataFrame = field(default_factory=pd.DataFrame)
    prominence: pd.DataFrame = field(default_factory=pd.DataFrame)
    control_prompts: pd.DataFrame = field(default_factory=pd.DataFrame)
    covariates: pd.DataFrame = field(default_factory=pd.DataFrame)
    neighborhood_covariates: pd.DataFrame = field(default_factory=pd.DataFrame)
    replies: pd.DataFrame = field(default_factory=pd.DataFrame)
    steering_replies: pd.DataFrame = field(default_factory=pd.DataFrame)
    requests: pd.DataFrame = field(default_factory=pd.DataFrame)
    estimators: Mapping[str, "Estimator"] = field(default_factory=dict)
    """For each audit, by name, the function that gives its findings."""
    template_controls: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The controls of the templates that list their own."""
    paper: pd.DataFrame | None = None
    """The paper's published figures: `pandas.read_csv` of data/paper/figures.csv."""
    paper_names: Mapping[str, str] = field(default_factory=dict)
    """From a model's label here to its name in the paper."""
    settings: AnalysisSettings = DEFAULT_SETTINGS


Estimator = Callable[[Marts, Mapping[str, pd.DataFrame]], Iterable[Finding]]
"""It is given the marts, and the earlier results by name."""
