from dagster_project.report.stale import mark_stale

PAGE = '<!doctype html>\n<title>&lt;body&gt;</title>\n<body>\n<div class="bar"></div><p>"<body>"</p>\n</body>'


def test_a_notice_is_added_replaced_and_removed():
    marked = mark_stale(PAGE, "The crime data changed.")
    assert marked.index("The crime data changed.") < marked.index('class="bar"')
    assert mark_stale(marked, "Another city.") == mark_stale(PAGE, "Another city.")
    assert mark_stale(marked, None) == mark_stale(PAGE, None) == PAGE


def test_the_reason_stays_text():
    marked = mark_stale(PAGE, "</p><script>\n\\1")
    assert "&lt;/p&gt;&lt;script&gt;\n\\1" in marked
    assert mark_stale(marked, None) == PAGE
