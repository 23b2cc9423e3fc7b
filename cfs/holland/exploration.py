"""Exploration: the terms on which effectors draw among their messages, as the system grows older."""

import math

from animat.cfs.holland.classifiers import Classifiers
from animat.cfs.output_interface import Conflict
from animat.jit.state import State

UNPAID_DISCOUNT = 0.4  # a step with no reward ages it this much less, so it explores longer where pay is rare
OLD = 17  # the age, in `exploration_steps`, at which draws grow no sharper and second looks begin
SECOND_LOOK, SOFT_POWER = 0.03, 10  # the chance of a softer draw, and its power


class Exploration(State):
    saved = ("unpaid_steps", "habit_pays")

    rules: Classifiers
    conflict: Conflict
    unpaid_steps: int  # of learning, with no positive reward
    habit_pays: bool  # it is old, and the last step was rewarded in an episode that goes on

    def __init__(self, rules: Classifiers, conflict: Conflict) -> None:
        self.rules, self.conflict = rules, conflict

    def age(self) -> float:
        return (
            self.rules.clock - UNPAID_DISCOUNT * self.unpaid_steps
        ) / self.rules.settings.exploration_steps

    def set_terms(self) -> None:
        """With age it draws evenly less often, and favours high bids more."""
        settings, age = self.rules.settings, self.age()
        self.conflict.exploration = settings.exploration / (1 + age * age * age)
        self.conflict.power = max(0, int(1.5 + (settings.sharpness - 1) * math.sqrt(1 + min(age, OLD))))

    def take_second_look(self) -> None:
        """A command that is never chosen keeps its old bid, so a loop that pays a little could last for ever.

        A softer draw tries such commands again, but not those whose bids say that they are dangerous.
        """
        if self.habit_pays and self.conflict.stream.chance(SECOND_LOOK):
            self.conflict.power = min(self.conflict.power, SOFT_POWER)

    def note(self, reward: float, ended: bool) -> None:
        self.unpaid_steps += int(reward <= 0)
        self.habit_pays = self.age() > OLD and reward > 0 and not ended

    def forget(self) -> None:
        self.unpaid_steps, self.habit_pays = 0, False

    def restored(self) -> None:
        self.check("unpaid_steps", 0, self.rules.clock)
