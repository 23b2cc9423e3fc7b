"""Exploration: the terms on which effectors draw among their messages, as the system grows older."""

import math

from animat.cfs.holland.classifiers import Classifiers
from animat.cfs.holland.constants import EXPLORING_SHARE, LONGEST_EXPLORING, SHARPEST_AGE
from animat.cfs.output_interface import OutputInterface
from animat.jit.state import State


class Exploration(State):
    """With age, fewer draws are even, and the others favour the highest bid more sharply."""

    rules: Classifiers
    output: OutputInterface

    def __init__(self, rules: Classifiers, output: OutputInterface) -> None:
        self.rules, self.output = rules, output

    def set_terms(self, planned_steps: int) -> None:
        settings, conflict = self.rules.settings, self.output.conflict
        self.output.longest_hold = settings.hold
        halving = min(EXPLORING_SHARE * planned_steps, LONGEST_EXPLORING)
        age = self.rules.clock / (settings.halving_steps if settings.halving_steps else halving)
        conflict.exploration = settings.exploration / (1 + age * age * age)
        sharpening = math.sqrt(1 + min(age, SHARPEST_AGE))
        conflict.power = max(0, int(1.5 + (settings.sharpness - 1) * sharpening))
