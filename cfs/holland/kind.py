"""Registers Holland's system as a kind of controller."""

from typing import Any

from animat.cfs.holland.cycle import Holland
from animat.cfs.holland.settings import HollandSettings
from animat.cfs.holland.words.table import HollandNotation
from animat.cfs.kinds import ControllerKind, register_kind

PANEL = "animat.app.viewer.learners.holland:HollandView"


def upgrade(old: dict[str, Any]) -> dict[str, Any]:
    """Format 1 saved every key. Only these mean the same now, so the rest take today's defaults."""
    return {key: old[key] for key in ("preset", "memory", "conditions", "bid_ratio") if key in old}


register_kind(
    ControllerKind("holland", Holland, HollandSettings, HollandNotation(), panel=PANEL, upgrade=upgrade)
)
