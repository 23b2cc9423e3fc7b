"""Frozen controllers in worlds of their own, one episode in each."""

import math
from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from threading import Event
from typing import Any, cast

import numpy as np

from animat.cfs.bits.strings import bit_at
from animat.files.shell import short_path
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.episodes import EPISODE_STEPS, OUTCOMES, Outcome
from animat.interfaces.metrics import WINDOW, Metric
from animat.interfaces.trail import BUMPED, HEADING, X, Y
from animat.jit.arrays import Floats, Floats2D
from animat.scenarios.runs.jobs import players
from animat.scenarios.runs.stage import Learned, Stage
from animat.scenarios.spec.held_out import HeldOut, builds_world, courses_of, varies
from animat.scenarios.spec.loading import for_every_robot, revise
from animat.scenarios.spec.schema import Scenario

# The first seeds of the worlds that rules are tested in, and of those that the best rules are chosen in.
# A list of seeds stops short of both, so no test or sweep trains in them.
TEST_SEEDS, CHOICE_SEEDS = 10**18, 2 * 10**18

_RANGE_DETECTORS = ("ring", "clearance", "sonar")
_LAST_STEPS = 200  # that show in what way a robot is stuck


def frozen_keys(scenario: Scenario) -> dict[str, Any]:
    return for_every_robot(scenario, {"controller.freeze": True}) | _steady_keys(scenario)


def _steady_keys(scenario: Scenario) -> dict[str, Any]:
    """Overrides that leave the world as it begins, laid out by the run's seed."""
    keys: dict[str, Any] = {}
    if events_left_out(scenario):
        typed = scenario.typed.only("events").document().data["events"]
        kept = (data for data, event in zip(typed, scenario.events) if builds_world(event))
        keys["events"] = [{key: value for key, value in data.items() if key != "every"} for data in kept]
    keys |= {"world.seed": None} if getattr(scenario.world, "seed", None) is not None else {}
    # A world that is renewed every so many steps must stay as it is for a whole episode.
    return keys | ({"world.renew": True} if type(getattr(scenario.world, "renew", None)) is int else {})


def events_left_out(scenario: Scenario) -> list[str]:
    """The events that play no part, or only a first part, in a frozen episode."""
    return [
        f"event {number} ({event.kind})" + " after step 0" * builds_world(event)
        for number, event in enumerate(scenario.events)
        if event.every or not builds_world(event)
    ]


def is_one_world(scenario: Scenario) -> bool:
    """Whether every seed gives the same room and start."""
    robots = [member.robot for member in scenario.members.values()]
    changes = scenario.randomise or courses_of(scenario.world)
    return not (changes or varies(scenario.world, robots, scenario.events))


def frozen(
    scenario: Scenario, overrides: Mapping[str, Any] | None = None, steps: int | None = None
) -> Scenario:
    """The scenario for episodes of up to so many steps."""
    return revise(
        scenario, _episode_keys(scenario, overrides or {}, steps) | {"expect": [], "keep_best": None}
    )


def _episode_keys(scenario: Scenario, overrides: Mapping[str, Any], steps: int | None) -> dict[str, Any]:
    return frozen_keys(scenario) | world_keys(scenario, overrides, steps)


def world_keys(scenario: Scenario, overrides: Mapping[str, Any], steps: int | None) -> dict[str, Any]:
    """The overrides, with those that give each episode of up to so many steps one world of its own."""
    keys, world = _steady_keys(scenario) | dict(overrides), scenario.world
    # With no end to its episodes, such a world would change in the middle of one.
    changes = "world.courses" in keys or courses_of(world) or getattr(world, "renew", False)
    if changes and not getattr(world, "time_limit", None):
        keys["world.time_limit"] = steps or EPISODE_STEPS
    return keys


@dataclass(frozen=True)
class Episode:
    """One robot's first episode in one world."""

    course: Path | None
    seed: int
    robot: str
    outcome: Outcome
    success: bool  # it reached the goal or, where there is none, did its job without a collision
    steps: int
    first_collision: int | None  # the step, counted from 1
    counts: dict[str, float]
    cause: str | None = None  # of a failure, in words that other episodes share
    at: tuple[float, float] | None = None  # where it failed
    hit: str | None = None  # the name of what it collided with
    unseen: bool = False  # No range detector showed anything at its nearest level before it first collided.
    cells: int | None = None  # the distinct ones in the whole episode

    @property
    def failed_after(self) -> int:
        """The steps until its outcome was settled."""
        return self.first_collision if self.first_collision and self.outcome == "collision" else self.steps

    @property
    def contacts(self) -> int:
        return round(self.counts.get("contacts", 0))


def success_rate(episodes: Sequence[Episode]) -> float:
    return sum(episode.success for episode in episodes) / len(episodes)


def mean_reward(episodes: Sequence[Episode]) -> float:
    return math.fsum(episode.counts["reward"] for episode in episodes) / len(episodes)


def metric_over(metric: Metric, episodes: Sequence[Episode]) -> float | None:
    """As if the episodes were one run."""
    if metric.least:
        values = (metric.of(episode.counts) for episode in episodes)
        return min((value for value in values if value is not None), default=None)
    names = (metric.counter or metric.name, *filter(None, [metric.over]))
    return metric.of({name: math.fsum(episode.counts[name] for episode in episodes) for name in names})


def mean_cells(episodes: Sequence[Episode]) -> float:
    return sum(episode.cells or 0 for episode in episodes) / len(episodes)


def causes(episodes: Sequence[Episode]) -> list[tuple[str, int]]:
    """Why episodes failed and how many did, the commonest first."""
    return Counter(episode.cause for episode in episodes if episode.cause).most_common()


class Examiner:
    """Puts any rules through the same worlds. Each episode is just what a run with its seed would show."""

    def __init__(self, scenario: Scenario, worlds: HeldOut, first_seed: int = TEST_SEEDS) -> None:
        self.scenario, self.held_out = scenario, worlds
        numbers: Sequence[int | None] = range(len(worlds.courses)) or [None]
        # A course has the same seeds wherever it stands in the list.
        self.worlds = [(course, first_seed + repeat) for course in numbers for repeat in range(worlds.each)]
        self.frozen = frozen(scenario, _on(worlds.courses), worlds.steps).with_seed(first_seed)
        self.interrupt = Event()  # Once it is set, `run` gives no more episodes.
        self.has_goal, self.players = self.frozen.has_goal, players(self.frozen)

    def scenario_of(self, episode: Episode, overrides: dict[str, Any] | None = None) -> Scenario:
        """The scenario whose run is this episode, if it starts from the same rules."""
        course = _on([short_path(episode.course)] if episode.course else [])
        keys = _episode_keys(self.scenario, course | (overrides or {}), self.held_out.steps)
        return revise(self.scenario, keys | {"steps": episode.steps, "seed": episode.seed})

    def run(self, learned: Sequence[Learned], until_failure: bool = False) -> Generator[Episode, None, None]:
        """`learned` has an entry for each robot."""
        stage = Stage(self.frozen, learned)
        stage.mark()
        limit = self.held_out.steps or episode_limit(stage)
        try:
            for course, seed in self.worlds:
                stage.reset(seed, course)
                file = None if course is None else self.held_out.courses[course]
                yield from play(stage, limit, until_failure, self.players, file, self.interrupt)
                if self.interrupt.is_set():
                    return
        finally:
            stage.world.close()


def _on(courses: Sequence[Path]) -> dict[str, Any]:
    return {"world.courses": [str(course) for course in courses]} if courses else {}


def episode_limit(stage: Stage) -> int:
    """The steps after which to cut an episode off, or 0 if the world does that itself."""
    return 0 if getattr(stage.scenario.world, "time_limit", None) else EPISODE_STEPS


def play(
    stage: Stage,
    limit: int,
    until_failure: bool = False,
    robots: Sequence[int] | None = None,
    course: Path | None = None,
    interrupt: Event | None = None,
) -> list[Episode]:
    """Play a stage that was just reset, until each robot that counts has had an episode.

    With `until_failure`, an episode also ends at a collision that has made it a failure.
    """
    loop, episodes = stage.loop, []
    playing = [_Notes(stage, robot) for robot in robots or players(stage.scenario)]
    for notes in playing:
        notes.referee.limit, notes.referee.watched = limit, True
    while playing and not (interrupt and interrupt.is_set()):
        playing[0].referee.final = len(playing) == 1
        loop.run(WINDOW - loop.steps % WINDOW)
        for notes in playing[:]:
            notes.take()
            if until_failure and notes.referee.collided_at and not notes.referee.has_goal:
                loop.cut_off(notes.robot)
            if notes.referee.outcome:
                playing.remove(notes)
                notes.referee.limit, notes.referee.watched = 0, False
                episodes.append(notes.episode(course))
    return episodes


@dataclass
class _Notes:
    """What is gathered about a robot's episode whenever the loop returns."""

    stage: Stage
    robot: int
    crash: tuple[tuple[float, float], str | None] | None = None  # where it first collided, and with what
    unseen: bool = False
    window_ends: list[Floats] = field(default_factory=list)  # its counters
    windows: list[Floats2D] = field(default_factory=list)  # its x and y at each step

    def __post_init__(self) -> None:
        world = self.stage.world
        self.referee, self.agent = self.stage.loop.referees[self.robot], self.stage.agents[self.robot]
        self.arena = world if isinstance(world, ArenaWorld) else None

    def take(self) -> None:
        steps, trail = self.stage.steps, self.agent.trail.steps
        if (
            self.arena
            and not self.crash
            and steps in (self.referee.collided_at, self.referee.first_collision)
        ):
            x, y = trail[(steps - 1) % WINDOW, [X, Y]].tolist()
            self.crash = (x, y), self._hit()
            self.unseen = not self._saw_something_close()
        if steps % WINDOW == 0 and not self.referee.outcome:
            self.window_ends.append(self.stage.world.counts[self.robot].copy())
            self.windows.append(trail[:, [X, Y]])

    def _saw_something_close(self) -> bool:
        """Whether the last bit of any range field is set. Raw ranges are taken to show it."""
        bus = self.agent.bus
        return any(
            bit_at(bus.inputs, row, bus.tag_width + end - 1) or port.reals
            for row, port in enumerate(bus.layout.inputs)
            if port.name in _RANGE_DETECTORS
            for end in accumulate([field.width for field in port.fields] or [1])
        )

    def _hit(self) -> str | None:
        """What it last collided with: its name if it has one, and otherwise words such as "a wall"."""
        hit = self.arena.hit(self.robot) if self.arena else None
        return (hit.what.partition("'")[2][:-1] or hit.what) if hit else None

    def episode(self, course: Path | None) -> Episode:
        referee, counts = self.referee, self._counts()
        outcome, at, hit = cast(Outcome, OUTCOMES[referee.outcome]), (referee.x, referee.y), None
        if self.crash:
            at, hit = self.crash if outcome == "collision" else (at, self._hit())
        return Episode(
            course=course,
            seed=self.stage.scenario.seed,
            robot=self.agent.name,
            outcome=outcome,
            success=referee.succeeded,
            steps=referee.length,
            first_collision=referee.first_collision or None,
            counts=counts,
            cause=None if referee.succeeded else self._cause(outcome, hit, counts),
            at=None if referee.succeeded else at,
            hit=hit,
            unseen=self.unseen,
            cells=self._cells(counts),
        )

    def _counts(self) -> dict[str, float]:
        world = self.stage.world
        counts = dict(zip(world.counters, world.counts[self.robot].tolist()))
        if self.window_ends and "least_gap" in counts:  # It is counted afresh in each window.
            column = world.counters.index("least_gap")
            ends = [0.0, *(ends[column] for ends in self.window_ends), counts["least_gap"]]
            counts |= {"least_gap": float(np.diff(ends).min()), "windows": 1.0}
        return counts

    def _cells(self, counts: Mapping[str, float]) -> int | None:
        if not (self.arena and self.windows):
            return round(counts["cells"]) if self.arena else None
        rest = self.agent.trail.steps[: (self.stage.steps - 1) % WINDOW + 1, [X, Y]]
        squares = np.floor(np.concatenate([*self.windows, rest]) / self.arena.course.cell)
        return len(np.unique(squares[:, 0] * 2**26 + squares[:, 1]))

    def _cause(self, outcome: Outcome, hit: str | None, counts: Mapping[str, float]) -> str:
        family = hit and hit.partition("/")[0]  # A scatter's obstacles count as one cause.
        if outcome == "collision":
            return f"collided with {family}" if family else "collided"
        if outcome == "stuck":
            return f"stuck, {self._manner(family)}"
        if outcome == "timeout":
            chores = [self.stage.world.counters[counter] for counter in self.referee.job.chores]
            return "ran out of time" + ("" if self.referee.has_goal else f" with no {' or '.join(chores)}")
        empty = [name.partition(":")[2] for name in counts if name.startswith("empty:") and counts[name]]
        return f"ran out of {' and '.join(empty)}" if empty else "ended as a failure"

    def _manner(self, hit: str | None) -> str:
        steps = self.stage.steps
        trail = self.stage.recent(self.robot, max(0, steps - _LAST_STEPS), steps)
        if trail[:, BUMPED].mean() > 0.2:
            return f"jammed against {hit}"
        if np.ptp(trail[:, [X, Y]], axis=0).max() < 0.01:
            return "turning on the spot" if np.ptp(trail[:, HEADING]) else "standing still"
        turned = np.ptp(np.unwrap(trail[:, HEADING]))
        return "circling" if turned > 2 * math.pi else "going to and fro"
