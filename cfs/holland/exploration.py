"""Exploration: the terms on which effectors draw among their messages, as the system grows older."""

import math

from animat.cfs.holland.classifiers import MAX_STRENGTH, Classifiers
from animat.cfs.output_interface import Conflict
from animat.jit.state import State

UNPAID_DISCOUNT = 0.4  # a step with no reward ages it this much less, so it explores longer where pay is rare
SHARPEST_AGE = 17  # older, it still wavers between near-equal bids, which keeps it from one fixed round
PAY_RATE = 0.0003  # of the running mean of positive rewards
FORGETTING = 0.00001  # the share of the best such mean that is forgotten in each step
SETBACK = 0.7  # of that best
RETRYING = 0.04  # of `exploration`: the least chance of an even draw during a setback


class Exploration(State):
    """It explores less with age, and more again after a setback.

    A command that is never chosen keeps its old bid. One heavy fine can ruin a good general rule, and the
    robot would then keep to a poor habit for ever, had it no way to notice that it used to earn more.
    """

    saved = ("unpaid_steps", "usual_pay", "best_pay")

    rules: Classifiers
    conflict: Conflict
    unpaid_steps: int  # of learning, with no positive reward
    usual_pay: float
    best_pay: float

    def __init__(self, rules: Classifiers, conflict: Conflict) -> None:
        self.rules, self.conflict = rules, conflict

    def set_terms(self) -> None:
        settings = self.rules.settings
        age = (self.rules.clock - UNPAID_DISCOUNT * self.unpaid_steps) / settings.exploration_steps
        least = RETRYING if self.set_back() else 0.0
        self.conflict.exploration = settings.exploration * max(1 / (1 + age * age * age), least)
        sharpening = math.sqrt(1 + min(age, SHARPEST_AGE))
        self.conflict.power = max(0, int(1.5 + (settings.sharpness - 1) * sharpening))

    def set_back(self) -> bool:
        """With memory, a fall in pay is often a lapse of it. That mends sooner if nothing else is tried."""
        return self.usual_pay < SETBACK * self.best_pay and not self.rules.memory

    def note(self, reward: float) -> None:
        self.unpaid_steps += int(reward <= 0)
        self.usual_pay += PAY_RATE * (max(reward, 1e-200) - self.usual_pay)  # underflow would be very slow
        self.best_pay = max(self.usual_pay, self.best_pay * (1 - FORGETTING))

    def forget(self) -> None:
        self.unpaid_steps, self.usual_pay, self.best_pay = 0, 0.0, 0.0

    def restored(self) -> None:
        self.check("unpaid_steps", 0, self.rules.clock)
        self.check("usual_pay", 0, MAX_STRENGTH)
        self.check("best_pay", 0, MAX_STRENGTH)
