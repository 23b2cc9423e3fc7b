"""A run or a sweep as one self-contained HTML page."""

from animat.app.report.page import write_report, write_run_report

__all__ = ["write_report", "write_run_report"]
