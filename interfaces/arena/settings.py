"""`kind: arena`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from animat.interfaces.arena.plan import ArenaPlan
from animat.interfaces.arena.world import ArenaWorld
from animat.interfaces.metrics import EPISODE_METRICS, TOTAL_REWARD, Metric
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import WorldSettings

_MOTION = (
    Metric("collisions", "Steps cut short by contact, or in which a mover reached the robot."),
    Metric("forward", "Steps that advanced unhindered."),
    Metric("cells", "Distinct half-metre squares visited in a window.", windowed=True),
    Metric("distance", "Metres travelled.", whole=False),
    TOTAL_REWARD,
)
_FOOD = Metric("food", "Pieces of food eaten.")
_GOALS = (
    Metric("steps_to_goal", "Mean length of a trial, even one cut off.", "trial_steps", over="trials"),
    Metric("goals", "Episodes that ended on a goal."),
)

# Collisions are rare and large, so XCS learns slowly, explores little and rehearses its mistakes.
_XCS = {
    "population": 4000,
    "probes": 5,
    "learning_rate": 0.05,
    "discount": 0.9,
    "gradient": True,
    "error_threshold": 0.001,
    "accuracy_falloff": 1,
    "wildcards": 0.1,
    "cover_spread": 0.2,
    "ga_threshold": 100,
    "mutation_rate": 0.01,
    "ga_subsumption": False,
    "deletion_threshold": 200,
    "explore": "changeover",
    "explore_by": "step",
    "explore_probability": 0.002,
    "changeover_steps": 1000,
    "random_actions": 0.3,
    "mistakes": 512,
    "patience": 15,  # or one collision that it could not foresee would leave it spinning
}


class ArenaSettings(ArenaPlan, WorldSettings):
    """Disc robots in a room or on a map, among obstacles, food and goals."""

    kind: Literal["arena"] = "arena"

    def defaults(self) -> dict[str, Any]:
        detectors = [{"kind": "ring"}, {"kind": "body"}]
        return {
            "robot": {"detectors": detectors, "effectors": [{"kind": "drive"}], "reward": {"kind": "arena"}},
            # With nothing to seek, evolution would settle for a safe loop unless new ground counted.
            "controller": {
                "pittsburgh": {} if self.food or self.regions else {"bonus": {"cells": 20}},
                "xcs": dict(_XCS),
            },
        }

    def metrics(self) -> tuple[Metric, ...]:
        has_goal = any(region.goal for region in self.regions)
        return (
            *(_GOALS if has_goal else ()),
            *((_FOOD,) if self.food else ()),
            *_MOTION,
            *(EPISODE_METRICS if has_goal or self.time_limit else ()),
            *(Metric(f"entered:{name}", f"Entries into the region {name}.") for name in self.region_names()),
        )

    def files(self) -> tuple[Path, ...]:
        return self.map.files() if self.map else ()

    def build(self, robots: Mapping[str, RobotSettings], seed: int, dt: float) -> ArenaWorld:
        return ArenaWorld(self, robots, seed, dt)
