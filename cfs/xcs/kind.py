"""Importing this registers XCS as a kind of controller."""

from typing import Any

from animat.cfs.kinds import ControllerKind, register_kind
from animat.cfs.xcs.controller import Xcs
from animat.cfs.xcs.settings import XcsSettings
from animat.cfs.xcs.text.table import XcsNotation


def _upgrade(old: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had no limit on the bits that a rule specifies."""
    return old | {"specified_bits": 0}


register_kind(
    ControllerKind(
        "xcs",
        Xcs,
        XcsSettings,
        XcsNotation(),
        panel="animat.app.viewer.learners.xcs:XcsView",
        predicts=True,
        upgrade=_upgrade,
    )
)
