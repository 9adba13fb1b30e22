"""The figures' type and colors. The colors stay apart under the common kinds of color blindness."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path

from matplotlib import style
from matplotlib.font_manager import fontManager

INK = "#1f2933"
MUTED = "#5f6b76"
FAINT = "#a9b1b9"
RULE = "#e1e1e1"
# A PNG of 256 colors takes a paler gray than this for white.
WASH = "#ebebeb"
# Okabe and Ito's palette, darkened where it also colors text.
BLUE = "#0072b2"
VERMILION = "#c2490a"
AMBER = "#9a6700"
BLUSH = "#fff0e1"
PALE_BLUE = "#e1f0ff"
# ColorBrewer's RdBu, Blues and Purples.
DIVERGING = ("#b2182b", "#ef8a62", "#fddbc7", "#ebebeb", "#d1e5f0", "#67a9cf", "#2166ac")
BLUES = ("#eff3ff", "#bdd7e7", "#6baed6", "#3182bd", "#08519c")
PURPLES = ("#e9e6f2", "#cbc9e2", "#9e9ac8", "#756bb1", "#54278f")
VIRIDIS = ("#440154", "#3b528b", "#21918c", "#5ec962", "#fde725")
CATEGORIES = (BLUE, VERMILION, "#009e73", AMBER, "#cc79a7", "#56b4e9", INK)
MARKERS = "oDs^vPX<>*"
NO_VALUE = "#9aa0a6"

for _font in sorted(Path(__file__).with_name("fonts").glob("*.ttf")):
    fontManager.addfont(_font)

# For a city or group named in Chinese, Japanese or Korean: the usual fonts of Linux and macOS.
_FALLBACK_FONTS = {"Noto Sans CJK JP", "WenQuanYi Zen Hei", "Droid Sans Fallback", "Arial Unicode MS"}

_SETTINGS = {
    # The first comes with placebias, and the second, for other alphabets, with matplotlib.
    "font.family": [
        "Placebias Sans",
        "DejaVu Sans",
        *sorted(_FALLBACK_FONTS.intersection(fontManager.get_font_names())),
    ],
    "font.size": 8,
    # Names come from users, and a dollar sign in one must not start a formula.
    "text.parse_math": False,
    "text.hinting": "none",
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"], INK),
    **dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color"], FAINT),
    **dict.fromkeys(
        ["axes.spines.top", "axes.spines.right", "axes.formatter.useoffset", "legend.frameon"], False
    ),
    **dict.fromkeys(["legend.handletextpad", "legend.borderpad", "legend.borderaxespad"], 0.2),
    "legend.columnspacing": 0.8,
    "axes.axisbelow": True,
    "axes.titley": 1,
    "grid.color": RULE,
    "lines.linewidth": 0.8,
    # Publishers reject matplotlib's default Type 3 fonts.
    "pdf.fonttype": 42,
    # As outlines, the letters would be most of each SVG file. The page brings the font instead.
    "svg.fonttype": "none",
}

styled = style.context(["default", _SETTINGS])
"""A decorator: the style holds for the length of a call, whatever the machine's or a notebook's own settings."""


def binned(value: float | None, breaks: Sequence[float], colors: Sequence[str]) -> str:
    return NO_VALUE if value is None else colors[bisect_right(breaks, value)]
