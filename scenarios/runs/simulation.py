"""A scenario under way."""

import hashlib
import math
import threading
import time
from typing import Any, Self

from animat.cfs.reasons import Why
from animat.files.display import Displayable
from animat.jit.snapshot import restore, snapshot
from animat.jit.state import exclusive
from animat.scenarios.runs.evolution import evolution_for
from animat.scenarios.runs.keeper import keeper_for
from animat.scenarios.runs.result import AgentResult, Firing, Result
from animat.scenarios.runs.snapshot import Snapshot
from animat.scenarios.runs.stage import Stage
from animat.scenarios.runs.why import explain
from animat.scenarios.spec.idle import notice_idle
from animat.scenarios.spec.schema import Scenario


class Simulation(Stage, Displayable):
    """Step it, read it, and change it between steps. The course does not depend on how steps are grouped."""

    def __init__(self, scenario: Scenario) -> None:
        notice_idle(scenario)
        super().__init__(scenario)

    def _build(self) -> None:
        super()._build()
        self.training = evolution_for(self.scenario, self.agents, self.world.counters)
        self.keeper = keeper = keeper_for(self.scenario, self.loop)
        # Whatever else steers the learning, by the name under which snapshots keep its `remember()`.
        self.trainers: dict[str, Any] = {"training": self.training} if self.training else {}
        if keeper:
            self.trainers["best"] = keeper
            self.observers.append(keeper.observe)
            self.pauses.append(keeper.next_step)
        self._stride = 1

    def mark(self) -> None:
        if not self.trainers:  # A mark cannot see what they keep.
            super().mark()

    def step(self, steps: int = 1) -> None:
        while self.training and not self.training.finished and steps >= 0:
            self.train()
        super().step(steps)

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
    def restore(self, saved: Snapshot) -> None:
        """Go back, or forward, to a snapshot of this scenario's run."""
        for robot, member in enumerate(saved.members):
            self.adopt(robot, member)
        for name, memo in saved.memos.items():
            self.trainers[name].recall(memo)
        restore(self.loop, saved.state)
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

    @exclusive
    def why(self, robot: str | None = None) -> Why:
        """Explain the latest step of a robot, named or the first. It changes nothing."""
        return explain(self.agent(robot), self.steps, self.scenario.world.kind == "arena")

    def digest(self) -> str:
        """A hash of every step so far and of the present rules."""
        digest = hashlib.sha256(str(self.steps).encode())
        for agent in self.agents:
            digest.update(str(agent.trail.digest).encode() + agent.controller.fingerprint())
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
