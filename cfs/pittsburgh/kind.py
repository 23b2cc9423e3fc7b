"""Registers Pittsburgh evolution as a kind of controller. Its rule lists are run by Holland's system."""

from animat.cfs.holland.cycle import Holland
from animat.cfs.kinds import ControllerKind, register_kind
from animat.cfs.pittsburgh.settings import PittsburghSettings

register_kind(ControllerKind("pittsburgh", Holland, PittsburghSettings, evolves="holland"))
