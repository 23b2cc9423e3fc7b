"""A frozen controller on a stage that is used again and again, and what goes wrong in one trial of it."""

import math
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from animat.cfs.rulefile import RuleFile
from animat.files.errors import InputError
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.episodes import COLLISION, STUCK
from animat.interfaces.metrics import WINDOW
from animat.jit.arrays import Floats2D
from animat.scenarios.hunting.lookout import HEADING, LONGEST, STALL, Lookout, X, Y
from animat.scenarios.runs.episodes import episode_limit
from animat.scenarios.runs.stage import Stage
from animat.scenarios.spec.loading import revise
from animat.scenarios.spec.schema import Scenario
from animat.sim.bodies.table import MOVER

Pose = tuple[float, float, float]  # x, y, and the heading in degrees

_PATIENCE = 30  # seconds
_BEHIND = 110  # degrees from the heading


@dataclass(frozen=True)
class Trouble:
    outcome: str  # "collision", "stuck" or "missed-goal"
    manner: str  # the side that collided, or how it is stuck
    onset: int  # the steps before it begins or, for a missed goal, those of the shortest way, if known
    bearing: float = 0.0  # of a collision, in degrees to the left

    @property
    def cause(self) -> str:
        """What failures with one cause share. It names their file."""
        return "-".join(filter(None, (self.outcome, self.manner)))

    @property
    def horizon(self) -> int:
        """The steps within which trouble like this shows."""
        return {"collision": self.onset + 20, "stuck": self.onset + 200}.get(self.outcome, LONGEST)


def pose_at(path: Floats2D, step: int) -> Pose:
    x, y, heading = path[step, [X, Y, HEADING]].tolist()
    return x, y, math.degrees(heading)


class _Borrower(Stage):
    """A stage whose robot has the controller of another, since loading rules takes longer than a build."""

    def __init__(self, scenario: Scenario, lender: Stage, rules: RuleFile) -> None:
        self.lender = lender
        super().__init__(scenario, [replace(rules, rules=())])

    def _build(self) -> None:
        super()._build()
        self.lender.reset(self.scenario.seed)
        agent, controller = self.agents[0], self.lender.agents[0].controller
        agent.controller, agent.bus = controller, controller.bus
        agent.attach()


class Player:
    def __init__(self, scenario: Scenario, lender: "Player | None" = None) -> None:
        """A lender has the same controller, and plays no trial while this one does."""
        rules = lender.rules if lender else scenario.controller.starting_rules()
        self.rules: RuleFile | None = rules
        self.stage: Stage = (
            _Borrower(scenario, lender.stage, rules) if lender and rules else Stage(scenario, [rules])
        )
        self.lookout = Lookout()
        self.stage.mark()
        self.lookout.watch(self.stage.loop, self.world)
        self.steps = self.trials = 0  # in all
        self.stride = max(scenario.robot.top_speed * scenario.dt, 1e-6)  # metres a step
        self.lookout.stride, self.patience = self.stride, round(max(_PATIENCE / scenario.dt, 300))

    @classmethod
    def witness(cls, scenario: Scenario) -> "Player | None":
        """The reflex in the controller's place, if it suits the robot. Where it passes, a test is fair."""
        if scenario.controller.kind == "reflex":
            return None
        try:
            return cls(revise(scenario, {"controller": {"kind": "reflex", "options": None}}))
        except InputError:
            return None

    @property
    def world(self) -> ArenaWorld:
        return cast(ArenaWorld, self.stage.world)

    @property
    def path(self) -> Floats2D:
        """That of the latest trial, until the next."""
        return self.lookout.path[: self.lookout.steps]

    def reset(self, seed: int) -> ArenaWorld:
        if not self.stage.reset(seed) or self.stage.loop is not self.lookout.loop:
            self.lookout.watch(self.stage.loop, self.world)
        referee, self.lookout.patience = self.lookout.referee, self.patience
        referee.limit, referee.final = episode_limit(self.stage), True
        return self.world

    def place(self, pose: Pose, room: float) -> bool:
        """Put the robot at its start, and say whether it has so much room there."""
        try:
            self.world.place(0, pose)
        except InputError:
            return False
        return self.lookout.gap() >= room

    def follow(self, steps: int) -> int:
        outcome = self.lookout.follow(steps)
        self.steps, self.trials = self.steps + self.lookout.steps, self.trials + 1
        return outcome

    def copes(self, steps: int) -> bool:
        """Whether it neither collides nor gets stuck, whatever its goal."""
        return self.follow(steps) not in (COLLISION, STUCK)

    def trouble(self, steps: int) -> Trouble | None:
        """Play a trial, and say what went wrong."""
        outcome = self.follow(steps)
        if not outcome:
            return None
        if outcome == COLLISION:
            return self._collision()
        places, stalls = self.path[:, [X, Y]], self.path[:, STALL]
        if outcome == STUCK and stalls.max() >= min(self.lookout.patience, len(stalls)) / 3:
            onset = int(stalls.argmax() - stalls.max())
            turns = np.diff(np.unwrap(self.path[onset : stalls.argmax() + 1, HEADING]))[-60:]
            turned = np.abs(turns).sum()
            manner = (
                "standing" if turned < 1 else "spinning" if 2 * abs(turns.sum()) > turned else "dithering"
            )
            return Trouble("stuck", manner, onset)
        if outcome == STUCK and not self.lookout.referee.has_goal:
            last = places[-WINDOW // 2 :]
            outside = (places < last.min(axis=0) - self.stride) | (places > last.max(axis=0) + self.stride)
            return Trouble("stuck", "circling", int(np.flatnonzero(outside.any(axis=1)).max(initial=-1)) + 1)
        self.world.place(0, pose_at(self.path, 0))
        metres = self.world.shortest_path(0) if len(self.world.course.trips[0].legs) == 1 else None
        return Trouble("missed-goal", "", math.ceil((metres or 0) / self.stride))

    def _collision(self) -> Trouble:
        hit, (x, y, heading) = self.world.hit(0), self.stage.agents[0].pose
        turn = math.degrees(math.atan2(hit.y - y, hit.x - x)) - heading if hit else 0
        bearing = round((turn + 180) % 360 - 180)
        side = "behind" if abs(bearing) > _BEHIND else "left" if bearing >= 0 else "right"
        moving = self.world.trackers[0].hit_label == MOVER
        return Trouble("collision", side + "-moving" * moving, self.lookout.steps, bearing)
