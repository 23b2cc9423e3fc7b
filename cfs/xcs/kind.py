"""Importing this registers XCS as a kind of controller."""

from animat.cfs.kinds import ControllerKind, register_kind
from animat.cfs.xcs.controller import Xcs
from animat.cfs.xcs.settings import XcsSettings
from animat.cfs.xcs.text.table import XcsNotation

register_kind(
    ControllerKind(
        "xcs",
        Xcs,
        XcsSettings,
        XcsNotation(),
        panel="animat.app.viewer.learners.xcs:XcsView",
        predicts=True,
    )
)
