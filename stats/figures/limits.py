"""How much a figure draws, so that no study makes one too slow to draw or too large to read.

The worst results are drawn first. A figure says what it leaves out, and the tables hold everything.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter

from stats.catalog import Row, grouped
from stats.figures.names import Names
from stats.figures.panels import Panel, full_height

MAX_MODELS_WITH_PANELS = 10
"""A panel takes about a sixth of a second, and each model has five or more in each city."""
MAX_CITIES_WITH_MAPS = 4
"""Of the maps of where each person is sent. A steering audit may have dozens of cities."""
MAX_SETUPS_IN_A_PANEL = 32
"""Of a panel that has a line or a point for each setup, which is a model under one template."""
MAX_STACKED_INCHES = 100
"""The height of all of a figure's panels, were they in one column. That is about 30 maps, on 8 pages."""

_SETUP = itemgetter("model", "template")
_WORST_FIRST = "Those that fail were chosen first."
_IN_THE_TABLES = "The tables have them all."


@dataclass(frozen=True)
class Selection:
    panels: Sequence[Panel]
    omissions: Sequence[str] = ()
    """Sentences that say what is not drawn."""


def worst_setups(names: Names, rows: Sequence[Row]) -> tuple[list[Row], list[str]]:
    """The rows that one panel has room for, in their order, and a sentence if that is not all of them."""
    setups = list(dict.fromkeys(_SETUP(row) for row in sorted(rows, key=names.rank)))
    if len(setups) <= MAX_SETUPS_IN_A_PANEL:
        return list(rows), []
    kept = set(setups[:MAX_SETUPS_IN_A_PANEL])
    omission = f"Each panel has room for only {len(kept)} models or setups. {_WORST_FIRST} {_IN_THE_TABLES}"
    return [row for row in rows if _SETUP(row) in kept], [omission]


def select_panels(names: Names, plotted: Iterable[Panel]) -> Selection:
    """The panels that one figure has room for, in their order."""
    panels = list(plotted)
    if not panels:
        return Selection([])
    room = max(1, int(MAX_STACKED_INCHES // max(map(full_height, panels))))
    by_model = grouped(panels, lambda panel: panel.subject.get("model"))
    # A panel that is about no one model, such as the map of who lives where, explains the others.
    kept = by_model.pop(None, [])[:room]
    worst_first = sorted(
        by_model.values(),
        key=lambda own: (
            not any(panel.has_finding for panel in own),
            min(names.rank(p.subject) for p in own),
        ),
    )
    for position, own in enumerate(worst_first[:MAX_MODELS_WITH_PANELS]):
        left = room - len(kept)
        # A model's panels are read side by side, so only the first model is ever drawn in part.
        if len(own) > left and position > 0:
            break
        kept += sorted(own, key=lambda panel: (not panel.has_finding, names.rank(panel.subject)))[:left]
    kept_ids = set(map(id, kept))
    drawn = [panel for panel in panels if id(panel) in kept_ids]
    omissions = [_omission(drawn, panels), *(sentence for panel in drawn for sentence in panel.omissions)]
    return Selection(drawn, list(dict.fromkeys(filter(None, omissions))))


def _omission(drawn: Sequence[Panel], panels: Sequence[Panel]) -> str:
    if len(drawn) == len(panels):
        return ""
    drawn_models, models = (
        {panel.subject.get("model") for panel in some} - {None} for some in (drawn, panels)
    )
    drawn_ids = set(map(id, drawn))
    is_cut = any(
        panel.subject.get("model") in drawn_models and id(panel) not in drawn_ids for panel in panels
    )
    if is_cut or len(drawn_models) == len(models):
        return f"There is room for only {len(drawn)} of the {len(panels):,} panels. {_IN_THE_TABLES}"
    return f"There is room for only {len(drawn_models)} of the {len(models):,} models. {_WORST_FIRST} {_IN_THE_TABLES}"
