"""Exploration: the terms on which effectors draw among their messages, as the system grows older."""

import math

from animat.cfs.holland.classifiers import MAX_STRENGTH, TINY, Classifiers
from animat.cfs.holland.constants import (
    AVERAGING,
    EXPLORING_SHARE,
    FORGETTING,
    LONGEST_EXPLORING,
    OFTEN_PAID,
    RETRYING,
    SETBACK,
)
from animat.cfs.output_interface import OutputInterface
from animat.jit.portable import power
from animat.jit.state import State, bounded


class Exploration(State):
    """It explores less with age, and more again after a setback.

    A command that is never chosen keeps its old bid. A run of fines can ruin a good general rule, and the
    robot would then keep to a poor habit for ever, had it no way to notice that it used to earn more.
    """

    saved = ("usual_pay", "best_pay", "paid_share", "often_paid")

    rules: Classifiers
    output: OutputInterface
    usual_pay: float = bounded(0, MAX_STRENGTH)  # a running mean of the positive rewards
    best_pay: float = bounded(0, MAX_STRENGTH)  # the highest that this mean has lately been
    paid_share: float = bounded(0, 1)  # a running mean of the share of steps that pay
    often_paid: bool  # that share has been high

    def __init__(self, rules: Classifiers, output: OutputInterface) -> None:
        self.rules, self.output = rules, output

    def set_terms(self, planned_steps: int, robots: int) -> None:
        """The clock counts the decisions of all the robots that share the rules."""
        settings, conflict = self.rules.settings, self.output.conflict
        halving = min(EXPLORING_SHARE * planned_steps, LONGEST_EXPLORING)
        age = self.rules.clock / robots / (settings.halving_steps if settings.halving_steps else halving)
        falling = 1 / (1 + power(age, 5))
        conflict.exploration = settings.exploration * max(falling, RETRYING * self.setback())
        conflict.power = max(0, int(1.5 + (settings.sharpness - 1) * math.sqrt(1 + age)))
        self.output.longest_hold = settings.hold

    def setback(self) -> float:
        """How far pay has fallen, from 0 to 1. With memory it is 0, since trials would keep pay down."""
        expected = SETBACK * self.best_pay
        if self.usual_pay >= expected or self.rules.memory or not self.often_paid:
            return 0.0
        return 1 - self.usual_pay / expected

    def note(self, reward: float, ended: bool) -> None:
        """A fine or an episode's end also stops any command that is being held."""
        self.usual_pay += AVERAGING * (max(reward, TINY) - self.usual_pay)
        self.best_pay = max(self.usual_pay, self.best_pay * (1 - FORGETTING))
        if not self.often_paid:
            self.paid_share += AVERAGING * ((1.0 if reward > 0 else TINY) - self.paid_share)
            self.often_paid = self.paid_share > OFTEN_PAID
        if reward < 0 or ended:
            self.output.let_go()

    def forget(self) -> None:
        self.usual_pay = self.best_pay = self.paid_share = 0.0
        self.often_paid = False
        self.output.let_go()
