"""Improve frozen rules by the outcomes of whole episodes, for a robot that can tell few situations apart.

A learner values each command by the rewards that soon follow it. With few senses, places that differ look
alike, and those values favour a driver that grazes things or falls into loops. A drill searches the commands
themselves. It draws a command for each situation, keeps to it for a whole episode, and notes how much better
than usual that episode went. The draw is Thompson sampling: a command is tried as often as it may be best.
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
from animat.jit.compiler import jitable
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.scenarios.runs.stage import Stage
from animat.scenarios.training.lessons import Lesson, Rules

MOST_BITS = 14  # With more senses than this, each situation is met too seldom to be judged by itself.
_SPREAD = 0.3  # of an episode's gain, roughly
_PRIOR_EPISODES, _PRIOR_LOSS = 5, 0.2  # Any command but the rules' own starts with so many such losses.
_CAUTION = 0.4  # The final choice takes this spread off each estimate, so that luck adds no rule.
_KEPT = 0.4  # of the evidence, from round to round. What is best here changes with the commands elsewhere.
_BASELINE_RATE = 0.005
_STRETCH = 250  # steps. An episode ends after a stretch with no new cell, since it has fallen into a loop.
_UNKNOWN = -2

Evidence = Mapping[int, Floats2D]  # by situation: each command's summed gains, and its number of episodes


@jitable
def _estimate(gains: float, episodes: float, own: bool, deviations: float) -> float:
    """A command's mean gain, moved by so many times the spread of one episode's."""
    count = episodes + _PRIOR_EPISODES
    return (gains - (0.0 if own else _PRIOR_EPISODES * _PRIOR_LOSS)) / count + deviations / math.sqrt(count)


class Driller(Control):
    """It drives in the place of frozen rules, which it asks only once about each situation."""

    learned: Controller
    stream: Stream
    own: Ints  # by situation, the rules' command
    gains: Floats2D  # by situation and command
    episodes: Floats2D
    usual_cost: Floats  # by situation, a running mean over the episodes that met it
    meetings: Ints
    drawn: Ints  # by situation, this episode's command, or _UNKNOWN
    met: Ints  # this episode's situations
    count: int

    def __init__(self, rules: Controller, stream: Stream, evidence: Evidence) -> None:
        super().__init__(rules.bus)
        size, commands = 1 << int(self.bus.input_widths.sum()), self.bus.command_counts[0]
        self.learned, self.stream = rules, stream
        self.gains, self.episodes = floats(size, commands), floats(size, commands)
        self.own, self.drawn = ints(size) + _UNKNOWN, ints(size) + _UNKNOWN
        self.usual_cost, self.meetings, self.met = floats(size), ints(size), ints(size)
        for situation, rows in evidence.items():
            self.gains[situation], self.episodes[situation] = rows

    def evidence(self) -> Evidence:
        tried = np.flatnonzero(self.episodes.any(axis=1)).tolist()
        return {situation: np.array([self.gains[situation], self.episodes[situation]]) for situation in tried}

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

    def _draw(self, situation: int) -> None:
        highest = -math.inf
        for command in range(self.bus.command_counts[0]):
            gains, episodes = self.gains[situation, command], self.episodes[situation, command]
            guess = _estimate(gains, episodes, command == self.own[situation], _SPREAD * self.stream.normal())
            if guess > highest:
                highest, self.drawn[situation] = guess, command
        self.met[self.count] = situation
        self.count += 1

    @kernel
    def conclude(self, cost: float) -> None:
        """Credit each of this episode's commands with how much less than usual it cost."""
        for number in range(self.count):
            situation = self.met[number]
            command, gain = self.drawn[situation], self.usual_cost[situation] - cost
            if self.meetings[situation] > 2:  # Before that, the usual cost is not known.
                self.gains[situation, command] += gain
                self.episodes[situation, command] += 1
            self.meetings[situation] += 1
            self.usual_cost[situation] -= gain * max(1 / self.meetings[situation], _BASELINE_RATE)
            self.drawn[situation] = _UNKNOWN
        self.count = 0


@dataclass(frozen=True)
class Drill(Lesson):
    """Its `start` is always the learned rules, and `evidence` what earlier drills of them have found."""

    evidence: Evidence = field(default_factory=dict)

    def _teach(self, stage: Stage) -> tuple[Rules, Evidence]:
        agent, referee, stream = stage.agents[0], stage.loop.referees[0], Stream(self.seed, "drill")
        agent.controller = driller = Driller(agent.controller, stream, self.evidence)
        referee.watched, enough = True, self.exam.fewest_cells or 2 * referee.fewest_cells
        for steps in self._worlds(stage):
            cells, before, end, over = 0.0, -1.0, stage.steps + steps, False
            while cells > before and stage.steps < end and not over:
                over = stage.loop.run(min(_STRETCH, end - stage.steps))
                before, cells = cells, stage.world.counts[0, referee.cells_counter]
            # Ground counts by degrees, so that an episode that only just covered enough is a warning too.
            shortfall = min(max(2.2 - 1.6 * cells * WINDOW / (enough * steps), 0.0), 1.0)
            driller.conclude(1.0 if over else shortfall)
            stage.loop.cut_off(0)
        evidence, ratio = driller.evidence(), stage.members[0].controller.holland.bid_ratio
        return (_overruled(cast(RuleFile, self.start[0]), driller.learned, evidence, ratio),), evidence


def pooled(before: Evidence, drilled: list[Evidence]) -> Evidence:
    """What several drills found, as if they had come one after another, and had then faded."""
    evidence = dict(before)
    for found in drilled:
        for situation, rows in found.items():
            evidence[situation] = evidence.get(situation, 0.0) + rows - before.get(situation, 0.0)
    return {situation: _KEPT * rows for situation, rows in evidence.items()}


def _overruled(rules: RuleFile, controller: Controller, evidence: Evidence, bid_ratio: float) -> RuleFile:
    """The rules, and one more for each situation in which another command has proved better."""
    bus, layout, added = controller.bus, controller.bus.layout, []
    widths = bus.input_widths.tolist()
    for situation, rows in evidence.items():
        bits = f"{situation:0{sum(widths)}b}"
        payloads = (bits[end - width : end] for width, end in zip(widths, np.cumsum(widths)))
        messages = [(layout.tag(n) + payload).ljust(bus.length, "0") for n, payload in enumerate(payloads)]
        bids = [bid or 0.0 for bid in controller.appraise(messages)]
        own = int(np.argmax(bids))
        sure = [_estimate(gains, count, n == own, -_CAUTION) for n, (gains, count) in enumerate(rows.T)]
        if (best := int(np.argmax(sure))) != own:
            port = layout.outputs[0]
            action = (layout.tag(layout.ports.index(port)) + port.fields[0].values[best][0]).ljust(
                bus.length, "0"
            )
            figures = {"strength": (1.05 * bids[own] - bids[best]) / bid_ratio or 1.0}
            added.append(Rule(f"{', '.join(messages)} / {action}", figures, "found by a drill"))
    last = max(rule.id for rule in rules.rules)
    added = [replace(rule, id=number) for number, rule in enumerate(added, last + 1)]
    return replace(rules, rules=(*rules.rules, *added))
