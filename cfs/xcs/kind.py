"""Importing this registers XCS as a kind of controller."""

from animat.cfs.kinds import ControllerKind, Later, register_kind
from animat.cfs.xcs.settings import XcsSettings

register_kind(
    ControllerKind(
        "xcs",
        Later("animat.cfs.xcs.controller:Xcs"),
        XcsSettings,
        Later("animat.cfs.xcs.text.table:XcsNotation"),
        panel="animat.app.viewer.learners.xcs:XcsView",
        predicts=True,
    )
)
