"""A simulation as the panels see it: its latest cycle, and the phase of that cycle which is on show."""

from collections import deque

from animat.app.recording import NoRecorder, Recorder
from animat.app.viewer.census import Census, census_of
from animat.app.viewer.cycle import ACT, BREED, DETECT, PAY, Cycle, take_cycle
from animat.app.viewer.flow import Flow, plain_flow
from animat.app.viewer.history import History
from animat.app.viewer.holland_flow import holland_flow, holland_news
from animat.app.viewer.moment import Moment, Outcome, capture
from animat.app.viewer.painter import picture_of
from animat.app.viewer.xcs_flow import xcs_flow, xcs_news
from animat.cfs.holland.record import HollandRecord
from animat.cfs.xcs.record import XcsRecord
from animat.interfaces.agent import Agent
from animat.scenarios.runs.simulation import Simulation


class Session:
    """A cycle runs whole. Its later phases are held back on the screen, not in the simulation."""

    def __init__(self, simulation: Simulation, recorder: Recorder | None = None) -> None:
        self.simulation, self.recorder = simulation, recorder or NoRecorder()
        self.picture, self.history = picture_of(simulation), History(simulation)
        simulation.observers.append(self.history)
        self.cycle: Cycle | None = None
        self.phase: int | None = None  # None shows the whole cycle
        self.selected: int | None = None  # a rule
        self.news: deque[tuple[int, str]] = deque(maxlen=3)  # of births and deaths, by step
        self.marks: deque[tuple[int, str]] = deque(maxlen=100)  # what was done by hand
        self.changes = 0  # after each, what was seen ahead may no longer be so
        self._flow: Flow | None = None

    @property
    def focus(self) -> int:
        return self.picture.focus

    @property
    def agent(self) -> Agent:
        return self.simulation.agents[self.focus]

    def inspect(self, robot: int) -> None:
        if robot != self.focus:
            self.picture.focus, self.cycle, self.phase, self.selected = robot, None, None, None
            self.news.clear()
            self.changes += 1

    # Going on

    def hurry(self, seconds: float, most: float) -> None:
        """Take steps with no record, and leave the scenario's last for `next_cycle`."""
        simulation = self.simulation
        most = min(most, simulation.scenario.steps - simulation.steps - 1, self.recorder.steps_to_frame())
        simulation.step_for(seconds, most)
        self.recorder.keep_up()

    def next_cycle(self) -> None:
        self.phase = None
        if self.simulation.finished:
            return
        self.cycle, self._flow = take_cycle(self.simulation, self.focus), None
        self.recorder.keep_up()
        record, rules, news = self.cycle.record, self.cycle.rules_after, ""
        if isinstance(record, HollandRecord):
            news = holland_news(record)
        elif isinstance(record, XcsRecord) and rules:
            news = xcs_news(record, rules)
        if news:
            self.news.append((self.cycle.step, news))

    def next_phase(self) -> None:
        if self.phase is not None and self.phase < BREED:
            self.phase += 1
        elif not self.simulation.finished:
            self.next_cycle()
            self.phase = DETECT

    def previous_phase(self) -> None:
        if self.latest:
            self.phase = BREED if self.phase is None else max(self.phase - 1, DETECT)

    def mark(self, word: str) -> None:
        """Note something done by hand. It comes after the cycle, so nothing is held back any longer."""
        self.phase = None
        self.changes += 1
        self.marks.append((self.simulation.steps, word))

    # What is on show

    def reached(self, phase: int) -> bool:
        return self.phase is None or self.phase >= phase

    @property
    def latest(self) -> Cycle | None:
        """The cycle, if no step has followed it."""
        return self.cycle if self.cycle and self.cycle.step == self.simulation.steps else None

    def scene(self) -> tuple[Moment, Outcome | None]:
        cycle = self.latest
        if cycle and not self.reached(ACT):
            return cycle.before, None
        if cycle and self.simulation.scenario.world.kind != "arena":  # its next problem may have begun
            return cycle.before, cycle.outcome
        self.simulation.loop.sense()
        return capture(self.simulation, self.focus), None

    def rules(self) -> Census | None:
        if self.latest and not self.reached(PAY):
            return self.latest.rules_before
        return census_of(self.agent.controller)

    def flow(self) -> Flow | None:
        cycle = self.cycle
        if cycle and not self._flow:
            record, before, after = cycle.record, cycle.rules_before, cycle.rules_after
            if isinstance(record, HollandRecord):
                self._flow = holland_flow(cycle, record)
            elif isinstance(record, XcsRecord) and before and after:
                self._flow = xcs_flow(cycle, record, before, after)
            else:
                self._flow = plain_flow(cycle)
        return self._flow if cycle else None
