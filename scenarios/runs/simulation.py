"""A scenario under way."""

import hashlib
import math
import operator
import threading
import time
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from pydantic import ValidationError

from animat.cfs.kinds import LEARNERS
from animat.files.display import Displayable
from animat.files.documents import Document
from animat.files.errors import InputError, Place, nearest
from animat.files.settings import report, violations_in
from animat.interfaces.agent import Agent
from animat.interfaces.metrics import PREDICTION_ERROR, RULE_COUNT, WINDOW, Metric
from animat.jit.arrays import Floats2D
from animat.jit.snapshot import restore, snapshot
from animat.jit.state import exclusive
from animat.scenarios.runs.assembly import assemble, check_events
from animat.scenarios.runs.counter_log import CounterLog
from animat.scenarios.runs.evolution import evolution_for
from animat.scenarios.runs.keeper import keeper_for
from animat.scenarios.runs.result import AgentResult, Figures, Firing, Result
from animat.scenarios.runs.snapshot import Snapshot
from animat.scenarios.runs.timeline import Timeline
from animat.scenarios.spec.events import Event
from animat.scenarios.spec.members import Member
from animat.scenarios.spec.names import Names
from animat.scenarios.spec.schema import Scenario

Observer = Callable[[int, int], None]


class Simulation(Displayable):
    """Step it, read it, and change it between steps. The course does not depend on how steps are grouped."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.members = list(scenario.members.values())  # each robot's settings, as events have left them
        self.loop = assemble(scenario)
        self.world, self.agents = self.loop.world, self.loop.agents
        self.log = CounterLog(self.world, (s for e in scenario.expect for s in e.span(scenario.steps)))
        self.timeline = Timeline(scenario.events, self.loop, scenario.metrics)
        self.training = evolution_for(scenario, self.agents, self.world.counters)
        # Whatever else steers the learning, by the name under which snapshots keep its `remember()`.
        self.trainers: dict[str, Any] = {"training": self.training} if self.training else {}
        # Each is told the steps first .. last - 1 just taken, while `recent` still holds them.
        self.observers: list[Observer] = []
        # Each gives the next step after `now` at which it needs the observers to be called.
        self.pauses: list[Callable[[int], int]] = []
        if keeper := keeper_for(scenario, self.loop):
            self.trainers["best"] = keeper
            self.observers.append(keeper.observe)
            self.pauses.append(keeper.next_step)
        self.keeper = keeper
        self.lock = threading.RLock()  # held while it steps, so that no other thread changes its parts
        for part in (self.world, *(agent.controller for agent in self.agents)):
            part.lock = self.lock
        self.stopped = False
        self.seconds = 0.0
        self._stride = 1
        self.next_pause = 0
        check_events(scenario, self)
        self.loop.run(0)  # compiles now, so that `seconds` leaves it out
        self.attend()

    def __repr__(self) -> str:
        return f"Simulation({self.scenario.name!r}, seed={self.scenario.seed}, steps={self.steps})"

    @property
    def steps(self) -> int:
        return self.loop.steps

    @property
    def finished(self) -> bool:
        return self.stopped or self.loop.steps >= self.scenario.steps

    def step(self, steps: int = 1) -> None:
        """Take steps, past the scenario's end if asked, firing events. Only `stop` ends it early."""
        if operator.index(steps) < 0:
            raise InputError(f"cannot take {steps} steps")
        while self.training and not self.training.finished:
            self.train()
        started, loop = time.perf_counter(), self.loop
        with self.lock:
            now = loop.steps
            end = now + steps
            while now < end and not self.stopped:
                rang = loop.run(min(end, self.next_pause) - now)
                first, now = now, loop.steps
                for observer in self.observers:
                    observer(first, now)
                if rang or now == self.next_pause:
                    self.attend()
        self.seconds += time.perf_counter() - started

    def step_for(
        self, seconds: float, most: float = math.inf, interrupt: threading.Event | None = None
    ) -> None:
        """Go on towards the scenario's end for about this long, or for one generation of training."""
        if self.training and not self.training.finished:
            return self.train(interrupt)
        end, deadline = min(self.scenario.steps, self.steps + most), time.perf_counter() + seconds
        while self.steps < end and not self.stopped and (started := time.perf_counter()) < deadline:
            steps = int(min(self._stride, end - self.steps))
            self.step(steps)
            rate = steps / max(time.perf_counter() - started, 1e-7)
            self._stride = max(1, min(8 * self._stride, int(rate * seconds / 6)))

    def train(self, interrupt: threading.Event | None = None) -> None:
        """Breed one generation, and hand its champion to the robot."""
        if self.training:
            started = time.perf_counter()
            self.training.advance(interrupt)
            self.seconds += time.perf_counter() - started

    def attend(self) -> None:
        """Do what is due at this step: log the counters, and fire events."""
        now = self.steps
        self.log.note(now)
        for number in self.timeline.fire(now):
            try:
                self._apply(self.scenario.events[number])
            except InputError as error:
                self.scenario.refuse([(("events", number), f"at step {now:,}: {error}")])
        self.plan()

    def plan(self) -> None:
        """Find the next step at which Python must act."""
        now = self.steps
        others = (pause(now) for pause in self.pauses)
        self.next_pause = min(self.log.next_step(now), self.timeline.next_step(), *others)

    def do(self, action: str, **keys: Any) -> None:
        """Do now what an event would: `do("remove", name="door")`."""
        document = Document({"do": action} | keys, {(): Place(f"do({action!r})")})
        names = Names(
            tuple(self.scenario.members), None, self.scenario.world, added=self.scenario.added_metrics
        )
        try:
            event = Event.choose(document.data, names)
        except ValidationError as error:
            return report(document, violations_in(error))
        self._apply(event)

    @exclusive
    def _apply(self, event: Event) -> None:
        event.apply(self)
        self.loop.sensed = False

    def adopt(self, robot: int, member: Member) -> None:
        """Give a robot under way new rewards or learning settings."""
        agent, old = self.agents[robot], self.members[robot]
        if member.robot.reward != old.robot.reward:
            agent.reward.configure(member.robot.reward)
        if member.controller.learning != old.controller.learning:
            agent.controller.configure(member.controller.learning)
        self.members[robot] = member

    @exclusive
    def snapshot(self) -> Snapshot:
        """All that the run is now. Raises InputError if a plug-in does not say how to save its state."""
        return Snapshot(
            state=snapshot(self.loop),
            members=tuple(self.members),
            windows=self.log.ends[: self.log.windows + 1],
            marked=dict(self.log.marked),
            fired=tuple(self.timeline.fired),
            firings=tuple(self.timeline.firings),
            stopped=self.stopped,
            seconds=self.seconds,
            memos={name: trainer.remember() for name, trainer in self.trainers.items()},
        )

    @exclusive
    def restore(self, saved: Snapshot, old: bool = False) -> None:
        """Go back, or forward, to a snapshot of this scenario's run. `old` ones come from format 1."""
        for robot, member in enumerate(saved.members):
            self.adopt(robot, member)
        for name, memo in saved.memos.items():
            self.trainers[name].recall(memo)
        restore(self.loop, saved.state, old)
        self.log.restore(self.steps, saved.windows, saved.marked)
        self.timeline.restore(self.steps, saved.fired, saved.firings)
        self.stopped, self.seconds = saved.stopped, saved.seconds
        self.plan()

    def __reduce__(self) -> Any:
        """Copies and pickles go on exactly as this run would. Observers stay behind."""
        return type(self), (self.scenario,), self.snapshot()

    def __setstate__(self, saved: Snapshot) -> None:
        self.restore(saved)

    def __deepcopy__(self, _: Any) -> Self:
        copy = type(self)(self.scenario)
        copy.restore(self.snapshot())
        return copy

    def agent(self, name: str | None = None) -> Agent:
        """A robot by name, or the first."""
        for agent in self.agents:
            if name in (None, agent.name):
                return agent
        raise InputError(f"unknown robot '{name}'; {nearest(name, self.scenario.members)}")

    def recent(self, robot: int, first: int, last: int) -> Floats2D:
        """A copy of the trail of steps first .. last - 1, among the latest 1,000. See `trail.COLUMNS`."""
        if not max(0, self.steps - WINDOW) <= first <= last <= self.steps:
            raise InputError(f"steps {first} to {last} are not among the latest {WINDOW:,}")
        return self.agents[robot].trail.steps.take(np.arange(first, last) % WINDOW, axis=0)

    def reported(self, robot: int) -> list[Metric]:
        """The metrics that a robot's results hold."""
        learner = LEARNERS.get(self.members[robot].controller.kind)
        own = [RULE_COUNT, *[PREDICTION_ERROR] * learner.predicts] if learner else []
        return [*self.scenario.world_metrics, *own]

    def totals(self, robot: int = 0) -> Figures:
        metrics = [
            metric for metric in self.reported(robot) if not metric.windowed and metric is not RULE_COUNT
        ]
        return self.log.figures(metrics, self.log.at(0)[robot], self.world.counts[robot])

    def windows(self, robot: int = 0, first: int = 0) -> list[Figures]:
        metrics, ends = self.reported(robot), self.log.ends[:, robot]
        return [self.log.figures(metrics, ends[n], ends[n + 1]) for n in range(first, self.log.windows)]

    def digest(self) -> str:
        """A hash of every step so far and of the present rules."""
        digest = hashlib.sha256(str(self.steps).encode())
        for agent in self.agents:
            digest.update(str(agent.trail.course).encode() + agent.controller.fingerprint())
        return digest.hexdigest()[:16]

    def result(self) -> Result:
        events = self.scenario.events
        agents = [
            AgentResult(
                name=agent.name,
                controller=self.members[robot].controller.kind,
                pose=list(agent.pose),
                rules=agent.controller.size,
                totals=self.totals(robot),
                windows=self.windows(robot),
            )
            for robot, agent in enumerate(self.agents)
        ]
        return Result(
            scenario=self.scenario.name,
            seed=self.scenario.seed,
            steps=self.steps,
            digest=self.digest(),
            seconds=self.seconds,
            agents=agents,
            events=[Firing(step=step, do=events[n].kind, event=n) for step, n in self.timeline.fired],
            stopped=self.stopped,
            training_steps=self.training.steps if self.training else 0,
            best=self.keeper.summary() if self.keeper else None,
        )
