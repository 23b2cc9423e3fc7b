"""Registers Holland's system as a kind of controller."""

from animat.cfs.holland.cycle import Holland
from animat.cfs.holland.settings import HollandSettings
from animat.cfs.holland.words.table import HollandNotation
from animat.cfs.kinds import ControllerKind, register_kind

PANEL = "animat.app.viewer.learners.holland:HollandView"

register_kind(ControllerKind("holland", Holland, HollandSettings, HollandNotation(), panel=PANEL))
