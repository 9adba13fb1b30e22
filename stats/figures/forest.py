"""Draw estimates with their intervals, one labelled line each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from stats.catalog import Row
from stats.figures import wording
from stats.figures.panels import Hotspot, Symbol, fitted
from stats.figures.style import INK, MUTED, RULE

_LABEL_WIDTH = 1.45
_FAR = 100
"""Past either edge of the panel, in the axis's units."""


@dataclass(frozen=True)
class ForestLine:
    label: str
    estimates: Sequence[tuple[Symbol, Row]]
    """Each row holds `estimate`, and may hold `ci_low`, `ci_high` and `reason`."""
    remark: str = ""
    """Printed under the label."""
    subject: Row | None = None
    color: str = INK
    """Of the label and the remark."""

    @property
    def text(self) -> str:
        return f"{fitted(self.label, _LABEL_WIDTH)}\n{fitted(self.remark, _LABEL_WIDTH)}".strip()


def forest_height(lines: Sequence[ForestLine]) -> float:
    return 0.8 + len(lines) * max(
        0.11 + max(0.13 * (line.text.count("\n") + 1), 0.1 * len(line.estimates), 0.26) for line in lines
    )


def ends(rows: Iterable[Row]) -> list[float]:
    return [row[end] for row in rows for end in ("estimate", "ci_low", "ci_high") if row.get(end) is not None]


def forest(
    axes: Axes, lines: Sequence[ForestLine], x_label: str, span: Sequence[float] = ()
) -> list[Hotspot]:
    """The axis also holds zero and the values of `span`, by which panels share a scale."""
    axes.set_yticks(range(len(lines)), [line.text for line in lines])
    axes.set_ylim(len(lines) - 0.5, -0.5)
    axes.set_xlabel(fitted(x_label, 1.9))
    axes.tick_params(left=False)
    axes.locator_params("x", nbins=4)
    axes.spines["left"].set_visible(False)
    axes.hlines([y - 0.5 for y in range(1, len(lines))], 0, 1, RULE, transform=axes.get_yaxis_transform())
    axes.axvline(0, color=MUTED)
    axes.update_datalim([(x, 0) for x in (0, *span)])
    hotspots = []
    for position, (line, label) in enumerate(zip(lines, axes.get_yticklabels(), strict=True)):
        label.set_color(line.color)
        if not ends(row for _, row in line.estimates):
            _excuse(axes, position, line.estimates[0][1].get("reason") or "No estimate")
        for index, (symbol, row) in enumerate(line.estimates):
            top, bottom = (position - 0.5 + edge / len(line.estimates) for edge in (index, index + 1))
            y = position + 0.8 * ((top + bottom) / 2 - position)
            if wording.has_interval(row):
                axes.plot([row["ci_low"], row["ci_high"]], [y, y], color=symbol.color, linewidth=1.4)
            if row["estimate"] is not None:
                axes.plot(row["estimate"], y, **symbol.style)
            band = np.array([(-_FAR, top), (_FAR, top), (_FAR, bottom), (-_FAR, bottom)])
            texts = [line.label, f"{symbol.label}: {wording.effect(row)}"]
            hotspots.append(Hotspot((row["estimate"] or 0, y), texts, [band], line.subject))
    axes.autoscale_view()
    return hotspots


def _excuse(axes: Axes, position: int, reason: str) -> None:
    # The tables give the whole reason.
    text = fitted(wording.shortened(wording.sentence(reason.split(". ", maxsplit=1)[0]), 80), 1.6, size=7)
    excuse = axes.text(0.02, position, text, size=7, va="center", transform=axes.get_yaxis_transform())
    excuse.set(color=MUTED, in_layout=False, bbox={"facecolor": "white", "linewidth": 0, "pad": 1})
