"""Match the areas that crime records name to a city's neighborhoods."""

from collections import defaultdict
from collections.abc import Iterable

from dagster_project.sources.folders import CityFolder
from dagster_project.sources.places.boundaries import read_boundaries
from dagster_project.sources.places.names import fold
from dagster_project.sources.places.totals import read_totals
from dagster_project.study.offenses import normalize_code


def match_areas(folder: CityFolder, codes: Iterable[str]) -> dict[str, str]:
    """For each code that means a neighborhood, the code by which its polygon or its table row knows it.

    A name may differ by `spellings`, or in accents, spaces and punctuation where that leaves no doubt.
    """
    neighborhoods = read_boundaries(folder) + read_totals(folder)[0]
    known = {code for row in neighborhoods for code in row["area_codes"]}
    spellings = {fold(written): name for written, name in folder.city.spellings.items()}
    namesakes: dict[str, dict[str, str]] = defaultdict(dict)
    for row in neighborhoods:
        if any(map(str.isalpha, row["name"])):
            namesakes[fold(row["name"])][row["neighborhood_id"]] = normalize_code(row["name"])
    matches = {}
    for code in codes:
        if code in known:
            matches[code] = code
        elif len(found := namesakes[fold(spellings.get(fold(code), code))]) == 1:
            [matches[code]] = found.values()
    return matches
