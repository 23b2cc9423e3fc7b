"""One world and start, spelled out in full, and a bench on which to try changes to it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from animat.files.errors import InputError
from animat.interfaces.arena.settings import ArenaSettings
from animat.interfaces.arena.tasks.things import things_of
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.arena.world.plan import CoursePlan
from animat.scenarios.hunting.player import Player, Pose
from animat.scenarios.spec.events import Add, Move, PlaceRobot, Remove
from animat.scenarios.spec.loading import load
from animat.scenarios.spec.schema import Scenario
from animat.sim.geometry.shapes import ShapeSettings

Data = dict[str, Any]  # as a scenario file has it

_KEPT = 8  # bare worlds
_NOISES = ("heading_noise", "noise", "dropout")


@dataclass(frozen=True)
class Scene:
    seed: int  # of the noise
    ground: Data  # the keys of its course, but for the obstacles
    obstacles: tuple[Data, ...]
    start: Pose
    keys: Mapping[str, Any]  # dotted, on top of the scenario's


def data_of(shape: ShapeSettings) -> Data:
    keys = shape.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude={"name"})
    return {"kind": shape.kind} | keys


def obstacles_in(world: ArenaWorld) -> tuple[Data, ...]:
    """As they are now, with movers under way."""
    return tuple(map(data_of, world.obstacles()))


def ground_of(world: ArenaWorld) -> Data:
    keys = CoursePlan.model_fields.keys() - {"obstacles", "seed"}
    ground = world.course.plan.model_dump(mode="json", by_alias=True, exclude_defaults=True, include=keys)
    # The seed would place food and things elsewhere among other obstacles.
    if world.course.plan.food:
        ground["food"] = ground.get("food", {}) | {"at": world.food.round(2).tolist()}
    places = {
        things.group.name: np.column_stack([things.group.xs, things.group.ys]) for things in things_of(world)
    }
    for settings in cast(ArenaSettings, world.plan).things:
        given = settings.model_dump(mode="json", exclude_defaults=True) | {"kind": settings.kind}
        ground.setdefault("things", []).append(given | {"at": places[settings.label].round(2).tolist()})
    return ground


def noises(scenario: Scenario, keys: Mapping[str, Any]) -> list[str]:
    """The dotted key of each noise that the robot has, once some keys are set."""
    parts = scenario.robot.parts().items()
    given = {f"robot.{path}{key}": getattr(part, key, 0) for path, part in parts for key in _NOISES}
    return [key for key, value in given.items() if keys.get(key, value)]


class Bench:
    """A build takes far longer than a trial, so a scene's obstacles go into a bare world that is kept.

    `player` and `witness` are in the scenario's own world.
    """

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.player, self.witness = scenario, Player(scenario), Player.witness(scenario)
        self._bare: dict[str, Player | None] = {}
        data = scenario.typed.only("dt", "world", "robot", "controller", "events").document().data
        laying = Add | Move | Remove | PlaceRobot  # A scene already holds what these did.
        events = [
            raw
            for raw, event in zip(data.pop("events", ()), scenario.events)
            if not isinstance(event, laying)
        ]
        dropped = (*CoursePlan.model_fields, "courses", "renew")
        self._world = {key: value for key, value in data.pop("world", {}).items() if key not in dropped}
        self._rest = data | ({"events": events} if events else {})

    def scenario_of(self, scene: Scene, bare: bool = False) -> Scenario:
        world = self._world | scene.ground | {"obstacles": [] if bare else scene.obstacles}
        data = {"seed": scene.seed, "world": world} | self._rest
        return load(data, {**scene.keys, "robot.start": scene.start})

    def set_up(
        self, scene: Scene, room: float = 0, witness: bool = False, built: bool = False
    ) -> Player | None:
        """The controller, or the witness, ready at the start. None if that is impossible or too cramped."""
        if witness and not self.witness:
            return None
        key = repr((scene.ground, scene.keys, witness))
        try:
            if built or key not in self._bare:
                scenario = self.scenario_of(scene, not built)
                player = Player.witness(scenario) if witness else Player(scenario, self.player)
                if not built:
                    self._bare = dict(list(self._bare.items())[-_KEPT:]) | {key: player}
            else:
                player = self._bare[key]
            if player is None:
                return None
            world = player.reset(scene.seed)
            for obstacle in () if built else scene.obstacles:
                world.add(obstacle)
        except InputError:
            return None
        return player if player.place(scene.start, room) else None
