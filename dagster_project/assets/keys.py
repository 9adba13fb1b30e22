"""The keys of the assets that other steps speak of."""

CITIES, MODELS, ANALYSIS = "study/cities", "study/models", "study/analysis"
FOLDERS = "source/folders"
OBSERVED = (CITIES, MODELS, ANALYSIS, FOLDERS)
"""What the user writes, and no step makes."""

SOURCE_FILES = "raw/source_files"
PLACES, IMPORTED, ELICITED = "ratings/places", "ratings/imported", "ratings/elicited"
PROMINENCE = "raw/prominence"
RUNS = "results/runs"
WAREHOUSE, PAGE = "published/warehouse", "report/page"

# These have versions as assets do, but are not in the graph.
ATTEMPT = "attempt"
"""The last audit that was begun. Once another begins, what the models were asked before it counts as stale."""
PUBLISHED_DATA = "published/warehouse: data"
"""The published marts of the neighborhoods, whether or not an audit of them is published too."""
