"""How fast a session goes: paused, a phase at a time, at a pace, flat out, or hunting for a collision."""

import math
import time

from animat.app.viewer.cycle import BREED, PAY
from animat.app.viewer.scout import Scout
from animat.app.viewer.session import Session
from animat.scenarios.spec.events import MAX_STEPS
from animat.scenarios.spec.schema import Scenario

BY_PHASE = 1 / 9  # steps a second: a phase every second and a half
PACES = (BY_PHASE, 1, 3, 10, 30, 75, 150, 300, 1000, 3000, 10_000, 30_000, 100_000, math.inf)
RECORDED = 4  # up to this many steps in a frame all get a record
SAMPLE_SECONDS = 0.25
EYE_PACE = 75
BRIEF_SECONDS = 10


def natural_pace(scenario: Scenario, brief: bool) -> float:
    """An arena goes as fast as the eye can follow a robot. Other worlds run for about a minute."""
    pace = 0 if scenario.world.kind == "arena" else scenario.steps / 60
    pace = max(pace, EYE_PACE, scenario.steps / BRIEF_SECONDS * brief)
    return next(notch for notch in PACES if notch >= pace)


class Playback:
    def __init__(self, session: Session, pace: float) -> None:
        self.session, self.pace, self.paused = session, pace, False
        self.scout: Scout | None = None
        self.rate = 0.0  # steps a second, as measured
        self._owed = 0.0  # steps
        self._scouted, self._sample_due = 0, 0.0

    @property
    def running(self) -> bool:
        session = self.session
        return not self.paused and not (session.simulation.finished and session.reached(BREED))

    def toggle(self) -> None:
        if self.running:
            return self.pause()
        self.paused, self._owed = False, 0.0
        self._go_past_the_end()

    def pause(self) -> None:
        self.paused, self.scout = True, None
        if self.session.cycle and not self.session.latest:  # stop on a step that has its record
            self.session.next_cycle()

    def shift(self, notches: int) -> None:
        self.pace = PACES[min(max(self.notch + notches, 0), len(PACES) - 1)]

    @property
    def notch(self) -> int:
        return next(number for number, pace in enumerate(PACES) if pace >= self.pace)

    def one_phase(self) -> None:
        self.pause()
        self._go_past_the_end()
        self.session.next_phase()

    def back_a_phase(self) -> None:
        self.pause()
        self.session.previous_phase()

    def one_cycle(self) -> None:
        """The next cycle, or the rest of one that is partly shown."""
        self.pause()
        if self.session.reached(BREED):
            self._go_past_the_end()
            self.session.next_cycle()
        self.session.phase = None

    def hunt(self) -> None:
        self.session.phase = None
        self._go_past_the_end()
        self.paused, self.scout = False, Scout(self.session.simulation, self.session.focus)
        self._scouted = self.session.changes

    def _go_past_the_end(self) -> None:
        simulation = self.session.simulation
        if simulation.finished and self.session.reached(BREED):
            simulation.stopped = False
            if simulation.finished:
                simulation.scenario = simulation.scenario.model_copy(update={"steps": MAX_STEPS})

    def advance(self, elapsed: float, budget: float) -> None:
        """Take the steps that fell due in `elapsed` seconds, spending about `budget` on them at most."""
        if not self.running:
            return
        session, deadline = self.session, time.perf_counter() + budget
        first, self._owed = session.simulation.steps, self._owed + self.pace * max(elapsed, 1e-6)
        if self.scout and self._scouted != session.changes:
            self.hunt()
        if self.scout:
            self._follow(self.scout, budget, deadline)
        elif self.pace < 1:
            if self._owed >= 1 / 6:
                session.next_phase()
                self._owed = 0.0
        elif self._owed >= 1:
            self._run(first + self._owed // 1 if self._owed < math.inf else math.inf, deadline)
            self._owed = self._owed % 1 if self._owed < math.inf else 0.0  # a debt is not carried over
        self.rate += 0.15 * ((session.simulation.steps - first) / max(elapsed, 1e-6) - self.rate)

    def _run(self, target: float, deadline: float) -> None:
        session, simulation = self.session, self.session.simulation
        target = min(target, simulation.scenario.steps)
        if target - simulation.steps <= RECORDED:
            while simulation.steps < target and not simulation.finished:
                session.next_cycle()
            return
        # An arena is drawn as it stands, so only the bus needs a record, and that only a few times a second.
        sampling = simulation.scenario.world.kind == "arena"
        recorded = not sampling or deadline >= self._sample_due
        session.phase = None
        self._hurry(min(target - recorded, simulation.scenario.steps - 1), deadline)
        if recorded:
            session.next_cycle()
        if recorded and sampling:
            session.flow()  # while its rules are still there to be read
            self._sample_due = deadline + SAMPLE_SECONDS

    def _hurry(self, target: float, deadline: float) -> None:
        simulation = self.session.simulation
        while simulation.steps < target and not simulation.finished:
            if (left := deadline - time.perf_counter()) <= 0:
                return
            self.session.hurry(left, target - simulation.steps)

    def _follow(self, scout: Scout, budget: float, deadline: float) -> None:
        session, simulation = self.session, self.session.simulation
        self._owed = 0.0
        self._hurry(simulation.steps + scout.safe_steps(budget / 2), deadline)
        while not simulation.finished:
            session.next_cycle()
            if session.cycle and session.cycle.mishap:
                session.phase = PAY
                return self.pause()
            if not simulation.finished and (scout.copy or time.perf_counter() > deadline):
                return
        self.pause()
