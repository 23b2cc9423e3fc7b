"""Importing this registers every built-in kind of controller."""

from animat.cfs.controls import Fixed, Random
from animat.cfs.holland import kind as _holland  # noqa: F401
from animat.cfs.kinds import CONTROLS, LEARNERS, ControllerKind, register_kind  # noqa: F401
from animat.cfs.pittsburgh import kind as _pittsburgh  # noqa: F401
from animat.cfs.xcs import kind as _xcs  # noqa: F401
from animat.interfaces.arena.reflex import Reflex

register_kind(ControllerKind("random", lambda _, bus, stream: Random(bus, stream)))
register_kind(ControllerKind("reflex", lambda _, bus, __: Reflex(bus)))
register_kind(ControllerKind("fixed", lambda section, bus, _: Fixed(bus, section.action)))
