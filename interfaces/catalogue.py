"""Importing this registers every built-in kind of world, detector, effector and reward."""

# ruff: noqa: F401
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
)
from animat.interfaces.arena.errands import modules
from animat.interfaces.tasks import corridor, frog, gym_settings, maze, multiplexer, rewards
