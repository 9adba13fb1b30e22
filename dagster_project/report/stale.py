"""The notice on a finished page whose results are no longer the current ones."""

import re

from markupsafe import escape

from stats.figures.wording import visible

_TOP = re.compile(r'<body>(?:<p id="stale".*?</p>)?', re.DOTALL)


def mark_stale(page_html: str, reason: str | None) -> str:
    """The page with a notice at its top that gives this reason, or with no notice for None."""
    notice = f'<p id="stale" role="alert"><b>These results are stale.</b> {escape(visible(reason or ""))}</p>'
    return _TOP.sub(lambda _: "<body>" + (notice if reason else ""), page_html, count=1)
