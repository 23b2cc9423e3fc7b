"""`kind: arena`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from animat.files.settings import Violation
from animat.interfaces.arena.detectors.beacon import BeaconSettings
from animat.interfaces.arena.tasks.plan import TasksPlan
from animat.interfaces.arena.tasks.reward import ArenaRewardSettings
from animat.interfaces.arena.world.editing import ArenaWorld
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
    Metric("contacts", "Collisions, counting a jam as one until the robot has got its own radius away."),
    Metric("struck", "Collisions in which a mover hit a robot that was not moving towards it."),
    Metric(
        "least_gap",
        "Least distance from the robot's outline to anything solid, up to 1 m.",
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


class ArenaSettings(TasksPlan, WorldSettings):
    """Robots in a room or on a map, among obstacles, food and goals."""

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
            *self.task_metrics(),
            *((_FOOD,) if self.has("food") else ()),
            *_MOTION,
            *(EPISODE_METRICS if episodic else ()),
            *_SAFETY,
            *(Metric(f"entered:{name}", f"Entries into the region {name}.") for name in self.region_names()),
        )

    def idle_keys(self, robots: Mapping[str, RobotSettings]) -> Iterator[Violation]:
        shared_goal = any(region.goal for plan in self.plans() for region in plan.regions)
        labels = f"; to seek a thing, name one of {', '.join(self.labels)}" * bool(self.things)
        for number, course in enumerate(self.courses):
            for key in ("things", "levels"):
                if getattr(course.plan, key) not in ((), getattr(self, key)):
                    cause = f"{course.file.name} cannot have {key} of its own; give them in the scenario"
                    yield ("world", "courses", number), cause
        for name, robot in robots.items():
            if not any(effector.drives for effector in robot.effectors):
                for key in ("latency", "grip") if robot.model is None else ():
                    if getattr(robot, key):
                        yield (
                            ("robots", name, key),
                            "applies only to the built-in effectors that move a robot",
                        )
            has = {"food": self.has("food"), "goal": shared_goal or bool(robot.goal)}
            lacks = {None: "food or goal"} if not any(has.values()) else {}
            lacks |= {key: key for key in has if not has[key] and key not in (*self.region_names(), *robots)}  # type: ignore[misc]
            for number, beacon in enumerate(robot.detectors):
                if isinstance(beacon, BeaconSettings) and beacon.target in lacks:
                    cause = f"has nothing to point at, as there is no {lacks[beacon.target]}"
                    yield (
                        ("robots", name, "detectors", number),
                        cause + labels.replace("name", "set `target` to"),
                    )
            pay = robot.reward
            for key in (
                ("approach", "progress") if isinstance(pay, ArenaRewardSettings) and None in lacks else ()
            ):
                if getattr(pay, key):
                    cause = "pays nothing, as there is no food or goal"
                    yield (
                        ("robots", name, "reward", key),
                        cause + labels.replace("name", "use `towards` with"),
                    )
            if getattr(pay, "push", 0) and not any(each.pushable and each.carry_to for each in self.things):
                yield (
                    ("robots", name, "reward", "push"),
                    "pays nothing, as no pushable thing has a `carry_to`",
                )

    def files(self) -> tuple[Path, ...]:
        maps = (file for plan in self.plans() if plan.map for file in plan.map.files())
        return tuple(dict.fromkeys((*maps, *(file for course in self.courses for file in course.sources))))

    def build(self, robots: Mapping[str, RobotSettings], seed: int, dt: float) -> ArenaWorld:
        return ArenaWorld(self, robots, seed, dt)
