"""A run as the panels see it: its latest cycle, and the phase of that cycle which is on show."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path

from animat.app.viewer.learners.cycle import ACT, BREED, DETECT, PAY, Cycle, take_cycle
from animat.app.viewer.learners.flow import Birth, Flow
from animat.app.viewer.learners.rule_list import RuleList
from animat.app.viewer.learners.view import View
from animat.app.viewer.learners.views import view_of
from animat.app.viewer.session.collisions import Collisions
from animat.app.viewer.session.edit import Edit
from animat.app.viewer.session.history import MOST_MARKS, History, marks_of
from animat.app.viewer.session.replay import Replay
from animat.app.viewer.session.what_if import WhatIf
from animat.app.viewer.worlds.moment import Moment, Outcome, capture
from animat.app.viewer.worlds.pictures import picture_of
from animat.cfs.reasons import Why
from animat.files.errors import InputError
from animat.interfaces.agent import Agent
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.members import Member

KEPT_BIRTHS = 12


class Session:
    """A cycle runs whole. Its later phases are held back on the screen, not in the simulation."""

    def __init__(self, simulation: Simulation, edits: Sequence[Edit] = (), label: str = "") -> None:
        self.simulation, self.label = simulation, label  # the label tells it from a run beside it
        self.picture, self.history = picture_of(simulation), History(simulation)
        self.collisions = Collisions(simulation)
        self.replay = Replay(simulation, edits, self.picture.heat_map)
        self.replay.observers += [self.history, self.collisions]
        self.view: View = view_of(simulation, self.focus)
        self.cycle: Cycle | None = None
        self.phase: int | None = None  # None shows the whole cycle
        self.selected: int | None = None  # a rule
        self.births: deque[Birth] = deque(maxlen=KEPT_BIRTHS)  # in the cycles that were recorded
        self.rule_file: Path | None = None  # the latest that was saved or loaded
        self.unsaved = False  # it has been edited since it was last saved
        self.what_if: WhatIf | None = None  # it lasts until the next step
        self._flow: Flow | None = None
        self._why: Why | None = None

    @property
    def focus(self) -> int:
        return self.picture.focus

    @property
    def agent(self) -> Agent:
        return self.simulation.agents[self.focus]

    @property
    def member(self) -> Member:
        """The inspected robot's settings, as they now are."""
        return self.simulation.members[self.focus]

    def inspect(self, robot: int) -> None:
        if robot != self.focus:
            self.picture.focus, self.view = robot, view_of(self.simulation, robot)
            self.forget_rules()
            if self.replay.keyframes:
                self.seek(self.simulation.steps)

    def forget_rules(self) -> None:
        self.cycle = self.phase = self.selected = self.what_if = None
        self.births.clear()

    # Going on and going back

    def next_cycle(self) -> None:
        """Take one step, with its record."""
        self.cycle = take_cycle(self.simulation, self.focus, self.view.rules, lambda: self.replay.advance(1))
        self.phase = self._flow = self._why = self.what_if = None
        if self.cycle.record:
            self.births += self.view.births(self.cycle)
            if self.cycle.rules_before:
                self.cycle.rules_before.removed = {d.rule: d.text for d in self.view.genealogy(self.cycle)[1]}

    def seek(self, step: int, afresh: bool = False) -> None:
        """Go to a step, and take it with its record."""
        step, first = max(step, self.replay.first), self.replay.first
        self.replay.seek(max(step - 1, first), afresh)
        self.cycle = self.phase = self.what_if = None
        self.births = deque((birth for birth in self.births if birth.step < step), KEPT_BIRTHS)
        if step > first:
            self.next_cycle()

    def rewrite(self, step: int, edits: Sequence[Edit]) -> None:
        """Go to a step, with edits that differ from the present ones only from that step on.

        The step is taken again, because drawing the run has made the detectors sense ahead. A replay does
        not, and with noisy detectors the two would then differ.
        """
        self.replay.rewrite(step, edits)
        self.unsaved = True
        self.history.drop_after(step)
        self.collisions.drop_after(step)
        self.seek(step, afresh=True)

    def edit(self, edits: Sequence[Edit]) -> None:
        """Make edits at the present step. Any that were made at later steps are dropped."""
        replay, self.phase = self.replay, None
        replay.refusals.clear()
        if replay.keyframes:
            self._try(edits)
            self.rewrite(self.simulation.steps, [*replay.edits[: replay.made], *edits])
        else:
            replay.append(edits)
            self.unsaved = True
        if replay.refusals:
            raise replay.refusals.pop()

    def _try(self, edits: Sequence[Edit]) -> None:
        """Raise now if one is refused, while the run's later steps are still there."""
        try:
            for edit in edits:
                self.simulation.do(edit.action, **edit.keys)
        except InputError:
            self.seek(self.simulation.steps, afresh=True)
            raise

    def next_phase(self) -> None:
        if self.phase is not None and self.phase < BREED:
            self.phase += 1
        elif not self.simulation.finished:
            self.next_cycle()
            self.phase = DETECT

    # What is on show

    def reached(self, phase: int) -> bool:
        return self.phase is None or self.phase >= phase

    @property
    def latest(self) -> Cycle | None:
        """The cycle, if no step has followed it."""
        return self.cycle if self.cycle and self.cycle.step == self.simulation.steps else None

    def scene(self) -> tuple[Moment, Outcome | None]:
        """The world as it stands or, if its next problem or episode has begun, the step that was taken."""
        cycle = self.latest
        if cycle and not self.reached(ACT):
            return cycle.before, None
        edited = self.replay.made and self.replay.edits[self.replay.made - 1].step == self.simulation.steps
        if cycle and (self.simulation.scenario.world.kind != "arena" or cycle.outcome.ended) and not edited:
            return cycle.before, cycle.outcome
        if self.replay.begun:
            self.simulation.loop.sense()
        return capture(self.simulation, self.focus), None

    def rules(self) -> RuleList | None:
        if self.latest and not self.reached(PAY):
            return self.latest.rules_before
        return self.view.rules()

    def flow(self) -> Flow | None:
        if self.cycle and not self._flow:
            # Loading rules throws the record away, which leaves only the general view.
            self._flow = (
                self.view.flow(self.cycle) if self.cycle.record else self.view.general_flow(self.cycle)
            )
        return self._flow if self.cycle else None

    def why(self) -> Why | None:
        """The cycle's reasons. They can be worked out only until the next step is taken."""
        if self.latest and not self._why:
            self._why = self.simulation.why(self.agent.name)
        return self._why if self.cycle else None

    def marks(self) -> list[tuple[int, str]]:
        """The step and the name of each event and edit."""
        edits = [(edit.step, edit.label) for edit in self.replay.edits[-MOST_MARKS:]]
        return marks_of(self.simulation, edits)
