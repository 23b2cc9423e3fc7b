"""How the runs go on: paused, a phase at a time, at a pace, flat out, or until something happens."""

import math
import time
from collections.abc import Callable

from animat.app.viewer.learners.cycle import ACT, BREED, DETECT
from animat.app.viewer.learners.flow import PHASES
from animat.app.viewer.session.collisions import failure_alarm
from animat.app.viewer.session.lab import Lab
from animat.app.viewer.session.session import Session
from animat.interfaces.trail import COMMAND
from animat.scenarios.spec.events import MAX_STEPS
from animat.scenarios.spec.schema import Scenario

BY_PHASE = 1 / 9  # steps a second: a phase every second and a half
PACES = (BY_PHASE, 1, 3, 10, 30, 75, 150, 300, 1000, 3000, 10_000, 30_000, 100_000, math.inf)
RECORDED = 4  # up to this many steps in a frame all get a record
SAMPLE_SECONDS, SAMPLE_SHARE = 0.25, 0.01  # at speed: the least gap between records, and their share
EYE_PACE = 150
BRIEF_SECONDS = 10

Search = Callable[[], bool]  # takes some steps, and says whether it has arrived


def natural_pace(scenario: Scenario, brief: bool) -> float:
    """An arena goes as fast as the eye can follow a robot. Other worlds run for about a minute."""
    pace = 0 if scenario.world.kind == "arena" else scenario.steps / 60
    pace = max(pace, EYE_PACE, scenario.steps / BRIEF_SECONDS * brief)
    return next(notch for notch in PACES if notch >= pace)


class Playback:
    def __init__(self, lab: Lab, pace: float) -> None:
        self.lab, self.pace, self.paused = lab, pace, False
        self.search: Search | None = None
        self.rate = 0.0  # steps a second, as measured
        self._earlier_pace = pace if pace < math.inf else EYE_PACE  # to go back to from full speed
        self._owed = 0.0  # steps
        self._sample_due = 0.0
        self._pause_on_arrival = True

    @property
    def session(self) -> Session:
        return self.lab.session

    @property
    def running(self) -> bool:
        session = self.session
        return not self.paused and not (session.simulation.finished and session.reached(BREED))

    # Pace

    def toggle(self) -> None:
        if self.running:
            return self.pause()
        self.paused, self._owed = False, 0.0
        self._go_past_the_end()

    def pause(self) -> None:
        self.paused, self.search, session = True, None, self.session
        if session.cycle and not session.latest and not session.simulation.finished:
            session.next_cycle()  # so as to stop on a step that has its record

    def shift(self, notches: int) -> None:
        self.pace = PACES[min(max(self.notch + notches, 0), len(PACES) - 1)]

    def toggle_full_speed(self) -> None:
        if self.pace < math.inf:
            self._earlier_pace, self.pace = self.pace, math.inf
        else:
            self.pace = self._earlier_pace

    @property
    def notch(self) -> int:
        return next(number for number, pace in enumerate(PACES) if pace >= self.pace)

    # Stepping

    def next_phase(self) -> None:
        self.pause()
        self._go_past_the_end()
        self.lab.shows_bus = True
        self.session.next_phase()

    def previous_phase(self) -> None:
        self.pause()
        session, self.lab.shows_bus = self.session, True
        if session.phase == DETECT:
            session.seek(self.lab.steps - 1)
        if session.latest:
            session.phase = BREED if session.phase is None else session.phase - 1

    def next_cycle(self) -> None:
        """The next cycle, or the rest of one that is partly shown."""
        self.pause()
        if self.session.reached(BREED):
            self._go_past_the_end()
            self.session.next_cycle()
        self.session.phase = None

    def previous_cycle(self) -> None:
        self.pause()
        self.go_to(self.lab.steps - 1)

    def go_to(self, step: int, pause: bool = True) -> None:
        """Go to a step: at once if the run has been there, or else at full speed."""
        self.paused, self.search = pause, None
        replay = self.session.replay
        if step <= replay.furthest:
            if step != self.lab.steps or not self.session.latest:
                self.session.seek(step)
            return

        def approach() -> bool:
            if self.lab.steps < step - 1:
                replay.advance(step - 1 - self.lab.steps)
            else:
                self.session.next_cycle()
            return self.lab.steps >= step

        if replay.keyframes:
            replay.seek(min(replay.furthest, step - 1))
        self._begin(approach)
        self._pause_on_arrival = pause

    def next_failure(self) -> None:
        """Run to the inspected robot's next collision or failed trial."""
        self._begin(self._look_for_failure)

    def previous_collision(self) -> None:
        session = self.session
        earlier = [step for step in session.collisions.steps[session.focus] if step < self.lab.steps]
        if not earlier:
            return self.lab.say("There was no collision before this step.")
        self.go_to(earlier[-1])
        session.phase = ACT

    def next_birth(self) -> None:
        self._begin(self._look_for_birth)

    def visit(self, number: int) -> None:
        """Go to a stop of the scenario's tour, and show what it asks for."""
        lab, tour = self.lab, self.session.simulation.scenario.tour
        if not 0 <= number < len(tour):
            return lab.say("There is no further stop that way." if tour else "This scenario has no tour.")
        if any(stop.versus for stop in tour):
            lab.keep_beside(tour[number].versus)
        stop, lab.stop, self.session.selected = tour[number], number, None
        lab.shows_bus, lab.shows_map = stop.show not in ("robot", "map"), stop.show == "map"
        lab.tab, lab.shows_bits = stop.show.capitalize(), stop.bits
        self.go_to(stop.at)
        looks = {
            "collision": self._look_for_failure,
            "birth": self._look_for_birth,
            "turn": self._look_for_turn,
        }
        searches = [search for search in (self.search, looks.get(stop.until or "")) if search]

        def arrive() -> bool:
            if searches and searches[0]():
                del searches[0]
            if not searches and stop.phase and self.session.latest:
                self.session.phase = PHASES.index(stop.phase)
            return not searches

        if not arrive():
            self.paused, self.search, self._pause_on_arrival = False, arrive, True
        else:
            self.paused, self.search = True, None

    def _begin(self, search: Search) -> None:
        self.session.phase = None
        self._go_past_the_end()
        self.paused, self.search, self._pause_on_arrival = False, search, True

    def _look_for_failure(self) -> bool:
        """Records are slow to keep, so it runs without them, and takes the step that failed again."""
        session, simulation = self.session, self.session.simulation
        if session.replay.keyframes and (left := simulation.scenario.steps - simulation.steps - 1):
            alarm = failure_alarm(simulation, session.focus)
            session.replay.advance(left, alarm)
            if not alarm.ringing:
                return False
            session.seek(simulation.steps)
        else:
            session.next_cycle()
        if failed := bool(session.cycle and session.cycle.failed):
            session.phase = ACT
        return failed

    def _look_for_birth(self) -> bool:
        session = self.session
        session.next_cycle()
        found = any(birth.step == self.lab.steps and birth.parents for birth in session.births)
        session.phase = BREED if found else None
        return found

    def _look_for_turn(self) -> bool:
        """A change of command that has a reason."""
        session, step = self.session, self.lab.steps
        session.next_cycle()
        commands = session.simulation.recent(session.focus, max(step - 1, 0), step + 1)[:, COMMAND]
        return commands[0] != commands[-1] and bool((why := session.why()) and why.reasons)

    def _go_past_the_end(self) -> None:
        if self.session.simulation.finished and self.session.reached(BREED):
            self.session.simulation.stopped = False
            for session in self.lab.sessions if self.session.simulation.finished else ():
                session.simulation.scenario = session.simulation.scenario.model_copy(
                    update={"steps": MAX_STEPS}
                )

    # Each frame

    def advance(self, elapsed: float, budget: float) -> None:
        """Take the steps that fell due in `elapsed` seconds, spending about `budget` on them at most."""
        deadline, first = time.perf_counter() + budget, self.lab.steps
        if not self.lab.follow(deadline) or not self.running:
            return
        self._owed += self.pace * max(elapsed, 1e-6)
        if self.search:
            self._go_on_searching(self.search, deadline)
        elif self.pace < 1:
            if self._owed >= 1 / 6:
                self.session.next_phase()
                self._owed = 0.0
        elif self._owed >= 1:
            self._run(first + self._owed // 1 if self._owed < math.inf else math.inf, deadline)
            self._owed = self._owed % 1 if self._owed < math.inf else 0.0  # a debt is not carried over
        self.lab.follow(deadline + budget)
        self.rate += 0.15 * ((self.lab.steps - first) / max(elapsed, 1e-6) - self.rate)

    def _go_on_searching(self, search: Search, deadline: float) -> None:
        self._owed = 0.0
        while not (search() or self.session.simulation.finished):
            if time.perf_counter() > deadline or not self.lab.follow(deadline):
                return
        self.search = None
        if self._pause_on_arrival:
            self.pause()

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
        began = time.perf_counter()
        if recorded and not simulation.finished:
            session.next_cycle()
        if recorded and sampling:
            session.flow()  # while its rules are still there to be read
            session.why()
            self._sample_due = deadline + min(
                max(SAMPLE_SECONDS, (time.perf_counter() - began) / SAMPLE_SHARE), 1
            )

    def _hurry(self, target: float, deadline: float) -> None:
        simulation = self.session.simulation
        while simulation.steps < target and not simulation.finished and time.perf_counter() < deadline:
            self.session.replay.advance(target - simulation.steps)
            self.lab.follow(deadline)
