"""The obstacles that are present, by name."""

import itertools
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from animat.files.errors import InputError, nearest
from animat.jit.arrays import Floats2D
from animat.jit.state import State
from animat.sim.bodies.crowd import Crowd
from animat.sim.bodies.movers import Bouncer, Mover, Patrol
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.scenery import Bounds, Scenery
from animat.sim.geometry.shapes import ObstacleSettings, ShapeSettings


class Obstacles(State):
    """Keeps the scenery and the crowd in step with a set of named shapes."""

    saved = ("movers",)

    movers: tuple[Mover, ...]

    def __init__(
        self,
        bounds: Bounds,
        walls: Floats2D,
        shapes: Sequence[ShapeSettings],
        robots: Sequence[tuple[float, float]],
        dt: float,
    ) -> None:
        """`walls` are the segments of the room or map, and `robots` are each one's radius and stride."""
        self.shapes = {str(shape.name): shape for shape in shapes}
        self._original, self._dt = dict(self.shapes), dt
        fixed = {name: shape.outline().segments() for name, shape in self.shapes.items() if not shape.moves}
        firsts = itertools.accumulate(map(len, fixed.values()), initial=len(walls))
        self._rows = {name: (first, len(segments)) for (name, segments), first in zip(fixed.items(), firsts)}
        segments = np.array([*itertools.chain(*fixed.values())]).reshape(-1, walls.shape[1])
        self.scenery, self.crowd = Scenery(bounds, np.concatenate([walls, segments])), Crowd()
        self.robots = tuple(Robot(self.scenery, self.crowd, radius, stride) for radius, stride in robots)
        self._movers = {name: self._mover(shape) for name, shape in self.shapes.items() if shape.moves}
        self._enlist()

    def add(self, shape: ShapeSettings) -> None:
        name = str(shape.name)
        self.shapes[name] = shape
        if shape.moves:
            self._movers[name] = self._mover(shape)
            self._enlist()
        else:
            segments = np.array(shape.outline().segments())
            self._rows[name] = self.scenery.add(segments), len(segments)
            self._warn_bouncers()

    def remove(self, name: str) -> None:
        del self.shapes[name]
        if self._movers.pop(name, None):
            self._enlist()
        else:
            self.scenery.remove(*self._rows.pop(name))
            self._warn_bouncers()

    def named(self, name: str) -> list[str]:
        """An obstacle's name, or the names of all that a scatter placed."""
        if name in self.shapes:
            return [name]
        if members := [other for other in self.shapes if other.startswith(f"{name}/")]:
            return members
        raise InputError(
            f"there is no obstacle '{name}'; {nearest(name, itertools.islice(self.shapes, 2000))}"
        )

    def now(self, name: str) -> ShapeSettings:
        return self._movers[name].now() if name in self._movers else self.shapes[name]

    def clearance(self, name: str, x: float, y: float) -> float:
        """From a point to an obstacle; negative inside it."""
        if name in self._movers:
            return self._movers[name].clearance(x, y)
        first, count = self._rows[name]
        return self.scenery.clearance(x, y, first, first + count)

    def _mover(self, shape: ShapeSettings) -> Mover:
        kind = Patrol if shape.waypoints else Bouncer
        return kind(shape, self.scenery, self.crowd, self.robots, self._dt)

    def _enlist(self) -> None:
        self.movers = tuple(self._movers.values())
        self.crowd.enlist(self.robots, self.movers)

    def _warn_bouncers(self) -> None:
        for mover in self.movers:
            if isinstance(mover, Bouncer):
                mover.look_again()

    def remember(self) -> Any:
        """Only what differs from the world as it was built."""
        kept = {name for name, shape in self.shapes.items() if shape is self._original.get(name)}
        return {
            "removed": [name for name in self._original if name not in kept],
            "added": [
                shape.model_dump(mode="json") for name, shape in self.shapes.items() if name not in kept
            ],
        }

    def recall(self, memo: Any) -> None:
        for name in memo["removed"]:
            self.remove(name)
        for shape in memo["added"]:
            self.add(cast(ShapeSettings, ObstacleSettings.choose(shape)))
