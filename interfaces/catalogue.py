"""Importing this registers every built-in kind of world, detector, effector and reward."""

# ruff: noqa: F401
from animat.interfaces.arena import settings
from animat.interfaces.arena.detectors import (
    beacon,
    body,
    bumper,
    clearance,
    compass,
    cue,
    floor,
    foresight,
    level,
    load,
    ring,
    sonar,
    touch,
)
from animat.interfaces.arena.effectors import ackermann, drive, gripper, steer, wheels
from animat.interfaces.arena.effectors import compass as _compass
from animat.interfaces.tasks import corridor, frog, gym_settings, maze, multiplexer, rewards
