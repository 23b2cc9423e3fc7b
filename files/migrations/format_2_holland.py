"""From format 2, of release 0.2, to format 3: Holland's system."""

from typing import Any

from animat.files.migrations.saved_run import SavedRun

RETIRED: dict[str, str] = {}


def settings(run: SavedRun) -> None:
    """Nothing has changed."""


def state(run: SavedRun, simulation: Any) -> None:
    """Nothing has changed."""
