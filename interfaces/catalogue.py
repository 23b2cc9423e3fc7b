"""Importing this registers every built-in kind of world, detector, effector and reward."""

from animat.interfaces.arena import (
    beacon,
    clearance,
    detectors,
    effectors,
    lamp,
    reward,
    ring,
    settings,
    wheels,
)  # noqa: F401
from animat.interfaces.arena.errands import modules  # noqa: F401
from animat.interfaces.tasks import corridor, frog, gym_settings, maze, multiplexer, rewards  # noqa: F401
