"""Registers Holland's system as a kind of controller."""

from animat.cfs.holland.cycle import Holland
from animat.cfs.holland.settings import HollandSettings
from animat.cfs.kinds import ControllerKind, Later, register_kind

NOTATION = Later("animat.cfs.holland.words.table:HollandNotation")
PANEL = "animat.app.viewer.learners.holland:HollandView"

register_kind(ControllerKind("holland", Holland, HollandSettings, NOTATION, panel=PANEL))
