"""Improve frozen rules by the outcomes of whole episodes, for a robot that can tell few situations apart.

A learner values each command by the rewards that soon follow it. With few senses, places that differ look
alike, and those values favour a driver that grazes things or falls into loops. A drill searches the commands
themselves, by Williams's REINFORCE. It draws a command for each situation, nearly always the rules' own,
keeps to it for a whole episode, and leans towards the commands of the episodes that went well.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import cast

import numpy as np

from animat.cfs.bits.strings import bit_at
from animat.cfs.controller import Controller
from animat.cfs.controls import Control
from animat.cfs.rulefile import Rule, RuleFile
from animat.interfaces.metrics import WINDOW
from animat.jit.arrays import Floats, Floats2D, Ints, floats, ints
from animat.jit.portable import exp
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.scenarios.runs.stage import Stage
from animat.scenarios.training.lessons import Lesson, Rules

MOST_BITS = 14  # With more senses than this, each situation is met too seldom to be judged by itself.
_HEAD_START = 3.9  # of the rules' own command: each other is then drawn a fiftieth as often
_LEAST_LEANING = -7.0
_EVEN_SHARE = 0.01  # of draws, so that no command is ruled out for good
_STRETCH = 250  # steps. An episode ends after a stretch with no new cell, since it has fallen into a loop.
_UNKNOWN = -2

Leanings = Mapping[int, Floats]  # by situation, the logarithm of each command's odds


class Driller(Control):
    """It drives in the place of frozen rules, which it asks only once about each situation."""

    learned: Controller
    stream: Stream
    own: Ints  # by situation, the rules' command
    leanings: Floats2D
    usual_cost: Floats  # by situation, a running mean over the episodes that met it
    meetings: Ints
    drawn: Ints  # by situation, this episode's command, or _UNKNOWN
    chance: Floats  # with which it was drawn
    met: Ints  # this episode's situations
    count: int

    def __init__(self, rules: Controller, stream: Stream, leanings: Leanings) -> None:
        super().__init__(rules.bus)
        size = 1 << int(self.bus.input_widths.sum())
        self.learned, self.stream, self.leanings = rules, stream, floats(size, self.bus.command_counts[0])
        self.own, self.drawn = ints(size) + _UNKNOWN, ints(size) + _UNKNOWN
        self.usual_cost, self.chance, self.meetings, self.met = (
            floats(size),
            floats(size),
            ints(size),
            ints(size),
        )
        for situation, row in leanings.items():
            self.leanings[situation] = row

    @kernel
    def decide(self) -> None:
        bus, situation = self.bus, 0
        for detector in range(len(bus.input_widths)):
            for position in range(bus.input_widths[detector]):
                situation = 2 * situation + bit_at(bus.inputs, detector, bus.tag_width + position)
        if self.own[situation] == _UNKNOWN:
            self.learned.decide()
            self.learned.output.take(0)
            self.own[situation] = self.learned.output.commands[0]
        if self.drawn[situation] == _UNKNOWN:
            self._draw(situation)
        bus.clear()
        bus.send(0, self.drawn[situation])

    def _odds(self, situation: int, command: int) -> float:
        return exp(self.leanings[situation, command] + _HEAD_START * (command == self.own[situation]))

    def _draw(self, situation: int) -> None:
        commands, total = self.bus.command_counts[0], 0.0
        for command in range(commands):
            total += self._odds(situation, command)
        left = self.stream.uniform()
        for command in range(commands):
            chance = (1 - _EVEN_SHARE) * self._odds(situation, command) / total + _EVEN_SHARE / commands
            self.drawn[situation], self.chance[situation] = command, chance
            left -= chance
            if left < 0:
                break
        self.met[self.count] = situation
        self.count += 1

    @kernel
    def conclude(self, cost: float, rate: float) -> None:
        """Lean towards this episode's commands if it cost less than usual. A rare draw says more."""
        for number in range(self.count):
            situation = self.met[number]
            command, chance = self.drawn[situation], self.chance[situation]
            gain = self.usual_cost[situation] - cost
            if self.meetings[situation]:
                leaning = self.leanings[situation, command] + rate * gain * (1 - chance) / math.sqrt(chance)
                self.leanings[situation, command] = min(max(leaning, _LEAST_LEANING), -_LEAST_LEANING)
            self.meetings[situation] += 1
            self.usual_cost[situation] -= gain * max(1 / self.meetings[situation], 0.02)
            self.drawn[situation] = _UNKNOWN
        self.count = 0


@dataclass(frozen=True)
class Drill(Lesson):
    """Its `start` is always the learned rules, and `leanings` what earlier drills of them have found."""

    leanings: Leanings = field(default_factory=dict)
    rate: float = 0.15

    def _teach(self, stage: Stage) -> tuple[Rules, Leanings]:
        agent, referee, stream = stage.agents[0], stage.loop.referees[0], Stream(self.seed, "drill")
        agent.controller = driller = Driller(agent.controller, stream, self.leanings)
        referee.watched, enough = True, self.exam.fewest_cells or 2 * referee.fewest_cells
        for steps in self._worlds(stage):
            cells, before, end, over = 0.0, -1.0, stage.steps + steps, False
            while cells > before and stage.steps < end and not over:
                over = stage.loop.run(min(_STRETCH, end - stage.steps))
                before, cells = cells, stage.world.counts[0, referee.cells_counter]
            # Ground counts by degrees, so that an episode that only just covered enough is a warning too.
            shortfall = min(max(2.2 - 1.6 * cells * WINDOW / (enough * steps), 0.0), 1.0)
            driller.conclude(1.0 if over else shortfall, self.rate)
            stage.loop.cut_off(0)
        met = {*self.leanings, *np.flatnonzero(driller.meetings).tolist()}
        leanings = {situation: driller.leanings[situation].copy() for situation in sorted(met)}
        ratio = stage.members[0].controller.holland.bid_ratio
        return (_overruled(cast(RuleFile, self.start[0]), driller.learned, leanings, ratio),), leanings


def pooled(before: Leanings, drilled: list[Leanings]) -> Leanings:
    """What several drills found, as if they had come one after another."""
    leanings = dict(before)
    for found in drilled:
        for situation, row in found.items():
            leanings[situation] = leanings.get(situation, 0.0) + row - before.get(situation, 0.0)
    return leanings


def _overruled(rules: RuleFile, controller: Controller, leanings: Leanings, bid_ratio: float) -> RuleFile:
    """The rules, and one more for each situation in which another command has proved better."""
    bus, layout, added = controller.bus, controller.bus.layout, []
    widths = bus.input_widths.tolist()
    for situation, row in leanings.items():
        bits = f"{situation:0{sum(widths)}b}"
        payloads = (bits[end - width : end] for width, end in zip(widths, np.cumsum(widths)))
        messages = [(layout.tag(n) + payload).ljust(bus.length, "0") for n, payload in enumerate(payloads)]
        bids = [bid or 0.0 for bid in controller.appraise(messages)]
        own = int(np.argmax(bids))
        if (best := int(np.argmax(row + _HEAD_START * (np.arange(len(row)) == own)))) != own:
            port = layout.outputs[0]
            action = (layout.tag(layout.ports.index(port)) + port.fields[0].values[best][0]).ljust(
                bus.length, "0"
            )
            figures = {"strength": (1.05 * bids[own] - bids[best]) / bid_ratio or 1.0}
            added.append(Rule(f"{', '.join(messages)} / {action}", figures, "found by a drill"))
    last = max(rule.id for rule in rules.rules)
    added = [replace(rule, id=number) for number, rule in enumerate(added, last + 1)]
    return replace(rules, rules=(*rules.rules, *added))
