"""The HTML report, and the figures and tables beside it. Importing it does not load matplotlib."""

from dagster_project.report.contents import PARTS
from dagster_project.report.page import PAGE_READS, write_page
from dagster_project.report.parts import ReportPart
from dagster_project.report.stale import mark_stale

__all__ = ["PAGE_READS", "PARTS", "ReportPart", "mark_stale", "write_page"]
