"""`kind: arena`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from animat.interfaces.arena.errands.errands import Errands
from animat.interfaces.arena.errands.plan import ErrandsPlan
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.arena.world.extension import Extension
from animat.interfaces.metrics import EPISODE_METRICS, SUCCESS_RATE, TOTAL_REWARD, Metric
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import WorldSettings

_MOTION = (
    Metric("collisions", "Steps cut short by contact, or in which a mover reached the robot."),
    Metric("forward", "Steps that advanced unhindered."),
    Metric(
        "cells",
        "Distinct squares visited in a window: half a metre, or less in a small arena.",
        windowed=True,
    ),
    Metric("distance", "Metres travelled.", whole=False),
    TOTAL_REWARD,
)
_SAFETY = (
    Metric("struck", "Collisions in which a mover hit a robot that was not moving towards it."),
    Metric(
        "least_gap",
        "Least distance from the robot's rim to anything solid, up to 1 m.",
        over="windows",
        windowed=True,
        least=True,
    ),
)
_FOOD = Metric("food", "Pieces of food eaten.")
GOAL_METRICS = (
    Metric("steps_to_goal", "Mean length of a trial, even one cut off.", "trial_steps", over="trials"),
    Metric("goals", "Episodes that ended on a goal."),
    SUCCESS_RATE,
    Metric(
        "path_efficiency",
        "Mean over the trials of the shortest path over the path taken. A failure counts as 0.",
        "trial_score",
        over="trials",
    ),
)


class ArenaSettings(ErrandsPlan, WorldSettings):
    """Disc robots in a room or on a map, among obstacles, food and goals."""

    kind: Literal["arena"] = "arena"

    def defaults(self) -> dict[str, Any]:
        detectors = [{"kind": "ring"}, {"kind": "body"}]
        return {
            "robot": {"detectors": detectors, "effectors": [{"kind": "drive"}], "reward": {"kind": "arena"}},
            # With nothing to seek, evolution would settle for a safe loop unless new ground counted.
            "controller": {
                "pittsburgh": {}
                if self.has("food") or self.has("regions") or self.things
                else {"preset": "explore"},
                "xcs": {"preset": "arena"},
            },
        }

    def metrics(self) -> tuple[Metric, ...]:
        has_goal = any(region.goal for plan in self.plans() for region in plan.regions)
        episodic = has_goal or self.has("time_limit") or self.has("end_on_collision")
        episodic |= bool(self.endings)
        return (
            *(GOAL_METRICS if has_goal else (SUCCESS_RATE,) if "succeed" in self.endings else ()),
            *self.errand_metrics(),
            *((_FOOD,) if self.has("food") else ()),
            *_MOTION,
            *(EPISODE_METRICS if episodic else ()),
            *_SAFETY,
            *(Metric(f"entered:{name}", f"Entries into the region {name}.") for name in self.region_names()),
        )

    def extensions(self, arena: ArenaWorld, seed: int) -> tuple[Extension, ...]:
        return (Errands(self, arena, seed),) if self.things or self.levels else ()

    def files(self) -> tuple[Path, ...]:
        maps = (file for plan in self.plans() if plan.map for file in plan.map.files())
        return tuple(dict.fromkeys((*maps, *(file for course in self.courses for file in course.sources))))

    def build(self, robots: Mapping[str, RobotSettings], seed: int, dt: float) -> ArenaWorld:
        return ArenaWorld(self, robots, seed, dt)
