"""From format 2, of release 0.2, to format 3: the arena and its robots."""

from typing import Any

from animat.files.migrations.saved_run import SavedRun

RETIRED: dict[str, str] = {}


def settings(run: SavedRun) -> None:
    """Nothing has changed."""


def state(run: SavedRun, simulation: Any) -> None:
    """Nothing has changed."""


def earlier_model(model: str, layout: Any) -> dict[str, Any]:
    """The keys that a model filled in when rules with this `Layout` were saved. Empty if they are today's."""
    return {}
