"""Write a detector, effector, reward or controller of your own as a small plain-Python class."""

from animat.interfaces.plugins.contract import Controller, Detector, Effector, Reward, Robot
from animat.interfaces.plugins.registry import register

__all__ = ["Controller", "Detector", "Effector", "Reward", "Robot", "register"]
