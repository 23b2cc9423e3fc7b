"""Importing this registers every built-in kind of world, detector, effector and reward."""
