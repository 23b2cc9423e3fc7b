"""A scenario's world, robots and events, which can be stepped and reset."""

import operator
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
from pydantic import ValidationError

from animat.cfs.kinds import LEARNERS
from animat.cfs.rulefile import RuleFile
from animat.files.documents import Document
from animat.files.errors import InputError, Place, nearest
from animat.files.settings import report, violations_in
from animat.interfaces.agent import Agent
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.metrics import PREDICTION_ERROR, RULE_COUNT, WINDOW, Metric, figures
from animat.interfaces.plugins.adapters import PluginController
from animat.interfaces.plugins.registry import ControllerOptions
from animat.jit.arrays import Floats2D
from animat.jit.random import Stream
from animat.jit.rewind import Mark, calls_python, reachable
from animat.jit.state import exclusive
from animat.scenarios.runs.assembly import assemble, check_events
from animat.scenarios.runs.counter_log import CounterLog
from animat.scenarios.runs.foresight import compiling_for
from animat.scenarios.runs.jobs import jobs_in
from animat.scenarios.runs.result import Figures
from animat.scenarios.runs.timeline import Timeline
from animat.scenarios.spec.events import Event, Stop
from animat.scenarios.spec.held_out import builds_world
from animat.scenarios.spec.members import Member
from animat.scenarios.spec.names import Names
from animat.scenarios.spec.schema import Scenario

Observer = Callable[[int, int], None]
Learned = RuleFile | str | None  # a learner's rules, a plug-in controller's state, or nothing


def learned_by(agent: Agent) -> Learned:
    """Raises InputError if a plug-in controller does not say how to save what it has learned."""
    controller = agent.controller
    return controller.holder.remember() if isinstance(controller, PluginController) else controller.rules()


class Stage:
    """`learned` has an entry for each robot, and stands in for the robots' own rule files."""

    def __init__(self, scenario: Scenario, learned: Sequence[Learned] = ()) -> None:
        self.scenario, self._learned = scenario, learned
        self.lock = threading.RLock()  # held while it steps, so that no other thread changes its parts
        # Each is told the steps first .. last - 1 just taken, while `recent` still holds them.
        self.observers: list[Observer] = []
        # Each gives the next step after `now` at which it needs the observers to be called.
        self.pauses: list[Callable[[int], int]] = []
        with compiling_for(scenario):
            self._build()
        self._begin()

    def _build(self) -> None:
        scenario = self.scenario
        self.members = list(scenario.members.values())  # each robot's settings, as events have left them
        self.loop = assemble(scenario, [own if isinstance(own, RuleFile) else None for own in self._learned])
        self.world, self.agents = self.loop.world, self.loop.agents
        self._recall()
        self.log = CounterLog(self.world, (s for e in scenario.expect for s in e.span(scenario.steps)))
        self.timeline = Timeline(scenario.events, self.loop, scenario.metrics)
        for part in (self.world, *(agent.controller for agent in self.agents)):
            part.lock = self.lock
        self.beginning: Mark | None = None  # the robots before the first step, if a reset can go back there
        self.stopped = False
        self._assign_jobs()
        check_events(scenario, self)
        self.loop.run(0)  # compiles now, so that `seconds` leaves it out

    def _recall(self) -> None:
        for agent, state in zip(self.agents, self._learned):
            if isinstance(state, str) and isinstance(agent.controller, PluginController):
                agent.controller.holder.recall(state)

    def _renew_plugins(self) -> None:
        """A plug-in controller may keep anything anywhere, so only a new one is sure to have forgotten."""
        for agent, member in zip(self.agents, self.members):
            if isinstance(controller := agent.controller, PluginController):
                plugin = ControllerOptions.choose(
                    member.controller.options | {"kind": member.controller.kind}
                ).plugin()
                controller.take(plugin)
        self._recall()

    def _assign_jobs(self) -> None:
        for referee, job in zip(self.loop.referees, jobs_in(self.scenario, self.world)):
            referee.assign(job)

    def _begin(self) -> None:
        self.stopped, self.seconds, self.next_pause = False, 0.0, 0
        self.attend()

    def mark(self) -> None:
        """Note the robots as they are before the first step, so that `reset` need not build them again."""
        in_world = {id(state) for state in reachable(self.world)}
        self._streams = [s for s in reachable(self.loop) if isinstance(s, Stream) and id(s) not in in_world]
        # Another seed would have built the robots just the same only if they have drawn no number yet.
        # A stream that is never drawn from may have the seed 0 whatever the run's.
        seeds = (self.scenario.seed, 0)
        same = all(s.counter in (Stream(seed, s.name).counter for seed in seeds) for s in self._streams)
        modules = (part for a in self.agents for part in (*a.detectors, *a.effectors, a.reward))
        controllers = [a.controller for a in self.agents if not isinstance(a.controller, PluginController)]
        plugged = any(map(calls_python, modules)) or any(calls_python(c, "decide") for c in controllers)
        events = (self.scenario.events[number] for _, number in self.timeline.fired)
        if same and not plugged and all(event.needs_arena for event in events):
            # What frozen rules do not save is scratch or follows from them, and can be megabytes.
            scratch = (part for c in controllers if c.frozen for part in reachable(c) if not part._saved)
            trails = (agent.trail.steps for agent in self.agents)
            self.beginning = Mark(self.loop, without=self.world, leaving=(*scratch, *trails))

    def reset(self, seed: int, course: int | None = None) -> bool:
        """Become what this seed builds, perhaps on a given course. Says whether it kept its parts."""
        self.scenario = self.scenario.with_seed(seed)
        self.observers.clear()
        self.pauses.clear()
        if self.beginning:
            self.beginning.rewind()
            for stream in self._streams:
                stream.reseed(seed)
        in_place = self.beginning is not None and self._lay_out(seed, course)
        if in_place:
            self._renew_plugins()
            self.log.marked.clear()
            self.timeline.restore(-1, (), [0] * len(self.scenario.events))
        else:
            self.world.close()
            self._build()
            self.mark()
            if course is not None and not self._lay_out(seed, course):
                raise InputError(f"course {course} cannot be laid out with the seed {seed}")
        self._begin()
        return in_place

    def next_world(self, seed: int, course: int | None = None) -> bool:
        """Put the robots, with all that they have learned, in the world of this seed, if it has room."""
        if not self._lay_out(seed, course):
            return False
        for event in filter(builds_world, self.scenario.events):
            self._apply(event)
        self.loop.sensed = False
        return True

    def _lay_out(self, seed: int, course: int | None) -> bool:
        if course is None:
            laid_out = self.world.reseed(seed)
        else:
            laid_out = cast(ArenaWorld, self.world).reseed(seed, course)
        if getattr(self.scenario.world, "courses", ()):  # Courses may differ in size.
            self._assign_jobs()
        return laid_out

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.scenario.name!r}, seed={self.scenario.seed}, steps={self.steps})"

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
        if not (event.needs_arena or isinstance(event, Stop)):  # A reset in place would not undo it.
            self.beginning = None
        event.apply(self)
        self.loop.sensed = False

    def adopt(self, robot: int, member: Member) -> None:
        """Give a robot under way new rewards or learning settings."""
        agent, old = self.agents[robot], self.members[robot]
        if member != old:
            self.beginning = None
        if member.robot.reward != old.robot.reward:
            agent.reward.configure(member.robot.reward)
        if member.controller.learning != old.controller.learning:
            agent.controller.configure(member.controller.learning)
        self.members[robot] = member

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

    def gains(self, robot: int, before: Floats2D, after: Floats2D) -> dict[str, float]:
        """What a robot's counters gained over a span. A trial that is overdue at its end is a failure."""
        ended = after[robot].copy()
        self.loop.referees[robot].count_overdue(ended, after[robot])
        return self.log.gains(before[robot], ended)

    def totals(self, robot: int = 0) -> Figures:
        metrics = [
            metric for metric in self.reported(robot) if not metric.windowed and metric is not RULE_COUNT
        ]
        return figures(metrics, self.gains(robot, self.log.at(0), self.world.counts))

    def windows(self, robot: int = 0, first: int = 0) -> list[Figures]:
        metrics, ends = self.reported(robot), self.log.ends[:, robot]
        return [
            figures(metrics, self.log.gains(ends[n], ends[n + 1])) for n in range(first, self.log.windows)
        ]
