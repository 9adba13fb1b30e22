"""The notice on a finished page whose results no longer match the data."""

import re

from markupsafe import escape

_TOP = re.compile(r'<body>(?:<p id="stale".*?</p>)?', re.DOTALL)
# Styled in place, as a page from an earlier release has no rule for it.
_STYLE = "margin: 0; padding: 0.8rem var(--gutter); background: #b8430a; color: #fff"


def mark_stale(page_html: str, reason: str | None) -> str:
    """The page with a notice at its top that gives this reason, or with no notice for None."""
    notice = (
        f'<p id="stale" role="alert" style="{_STYLE}"><b>These results are stale.</b> {escape(reason)}</p>'
    )
    return _TOP.sub(lambda _: "<body>" + (notice if reason else ""), page_html, count=1)
