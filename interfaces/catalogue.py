"""Importing this registers every built-in kind of world, detector, effector and reward."""

from animat.interfaces.tasks import corridor, frog, maze, multiplexer, rewards  # noqa: F401
