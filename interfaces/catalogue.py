"""Importing this registers every built-in kind of world, detector, effector and reward."""

# ruff: noqa: F401
from animat.interfaces.arena import reward, settings
from animat.interfaces.arena.detectors import beacon, body, clearance, lamp, ring
from animat.interfaces.arena.effectors import drive, wheels
from animat.interfaces.arena.errands import modules
from animat.interfaces.tasks import corridor, frog, gym_settings, maze, multiplexer, rewards
