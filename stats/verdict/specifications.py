"""The values of `specification` in results.verdict_tests and results.pooled.

A test of a further condition has that condition's name instead.
"""

MAIN = "main"
"""All of a city's places, under the audited condition."""

RICHER_PLACES, POORER_PLACES = "richer_places", "poorer_places"
HIGHEST_SHARE, LOWEST_SHARE = "highest_share", "lowest_share"
PARTS = (RICHER_PLACES, POORER_PLACES, HIGHEST_SHARE, LOWEST_SHARE)
"""Parts of a city. A penalty that is confined to one of them is diluted in the slope over all places."""

CRIME_ONLY, WITHOUT_OWN_CONTROLS = "crime_only", "without_own_controls"
FOR_INFORMATION = (CRIME_ONLY, WITHOUT_OWN_CONTROLS)
"""The main tests with fewer controls. They are shown beside the outcome, and do not decide it."""

RECHECK_P = 0.01
"""A penalty survives the recheck if its one-sided p-value there is below this."""


def measure_of_finding(measure: str, specification: str) -> str:
    """What results.findings calls a test's measure, such as `rating` or `rating_richer_places`."""
    return measure if specification == MAIN else f"{measure}_{specification}"
