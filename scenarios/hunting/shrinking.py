"""Make a failure as small and as plain as it can be while it keeps its cause."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

import numpy as np

from animat.interfaces.arena.world.plan import ROOM
from animat.jit.portable import cos_sin
from animat.scenarios.hunting.lookout import GAP, X, Y
from animat.scenarios.hunting.player import Pose, Trouble, pose_at
from animat.scenarios.hunting.scenes import Bench, Data, Scene, data_of, noises, obstacles_in
from animat.scenarios.hunting.search import Failure
from animat.sim.geometry.shapes import ObstacleSettings, ShapeSettings

LEAD_IN = 15  # steps that a controller has, at least, to keep out of trouble
SPARE = 10  # steps by which a change may put the trouble off
_LEADS = (15, 17, 20, 24, 30, 36, 45, 60, 80, 120, 200, 400, 800)
_TURNS = (0, 2, -2, 6, -6)  # degrees, which may make up for the drift that a quiet scene lacks
_SIZES = ("size", "radius", "thickness", "speed", "velocity")


class Shrinker:
    """It keeps any change after which the controller fails in the same way and the witness still copes."""

    def __init__(self, bench: Bench, failure: Failure) -> None:
        self.bench, self.scene, self.trouble, self.room = bench, failure.scene, failure.trouble, failure.room
        self.witnessed = failure.witnessed and self._witness_copes(self.scene, self.trouble)
        self.lead_in = min(LEAD_IN, self.trouble.onset)

    def shrunk(self) -> Scene | None:
        """None if the failure does not come again once its world is spelled out."""
        if not self._try(self.scene):
            return None
        self._drive_straight_at_it()
        for _ in range(2):
            self._drop_noise()
            self._start_later()
            self._drop_obstacles()
        if self.trouble.onset > 4 * LEAD_IN:  # In a narrow place, no later start has that much room.
            self.room /= 4
            self._start_later()
            self._drop_obstacles()
        self._start_earlier()
        self._round()
        return self.scene

    def _try(self, scene: Scene, longest: int | None = None) -> bool:
        longest = self.trouble.onset + SPARE if longest is None else longest
        if not (player := self.bench.set_up(scene, self.room)):
            return False
        player.lookout.patience //= 3  # The result is tried in full before it is written.
        trouble = player.trouble(self.trouble.horizon + 2 * LEAD_IN)
        if not (trouble and trouble.cause == self.trouble.cause and self.lead_in <= trouble.onset <= longest):
            return False
        if self.witnessed and not self._witness_copes(scene, trouble):
            return False
        self.scene, self.trouble, self.path, self.stride = scene, trouble, player.path.copy(), player.stride
        return True

    def _witness_copes(self, scene: Scene, trouble: Trouble) -> bool:
        witness = self.bench.set_up(scene, witness=True) if trouble.outcome != "missed-goal" else None
        return witness is not None and witness.copes(trouble.horizon)

    def _drive_straight_at_it(self) -> None:
        """Try the plainest test of all: a straight run, with no noise, at the few obstacles that matter."""
        if self.trouble.outcome == "missed-goal" or "moving" in self.trouble.manner or not self.trouble.onset:
            return
        x, y, heading = pose_at(self.path, self.trouble.onset - 1)
        nearest, keys = self._nearest_first(), dict.fromkeys(noises(self.bench.scenario, self.scene.keys), 0)
        width, height = self.scene.ground.get("size", ROOM)
        # In a bare room, it is first tried in the middle, where the walls play no part.
        bare = self.scene.ground.keys() <= {"size", "time_limit", "end_on_collision"}
        shifts = [(width / 2 - x, height / 2 - y)] * bare + [(0, 0)]
        for count, (dx, dy), turn in itertools.product(range(min(len(nearest), 3) + 1), shifts, _TURNS):
            start = _backed((x + dx, y + dy, heading + turn), LEAD_IN * self.stride)
            obstacles = tuple(_shifted(obstacle, dx, dy) for obstacle in nearest[:count])
            scene = replace(self.scene, obstacles=obstacles, start=start, keys={**self.scene.keys, **keys})
            if self._try(scene, 3 * LEAD_IN):
                return

    def _nearest_first(self) -> list[Data]:
        end = self.path[-1, [X, Y]].tolist()
        return sorted(self.scene.obstacles, key=lambda o: math.dist(end, _shape(o).centre))

    def _drop_noise(self) -> None:
        any(map(self._try, self._quieter(self.scene)))

    def _quieter(self, scene: Scene) -> list[Scene]:
        """The scene without its noise, at a few headings that may make up for the drift."""
        quiet, (x, y, heading) = dict.fromkeys(noises(self.bench.scenario, scene.keys), 0), scene.start
        turns = _TURNS if quiet else ()
        return [replace(scene, keys={**scene.keys, **quiet}, start=(x, y, heading + turn)) for turn in turns]

    def _start_later(self) -> None:
        """From somewhere on its own path. That loses its memory and speed, so several places are tried."""
        scene, path, onset = self.scene, self.path, self.trouble.onset
        moving = any("velocity" in obstacle or "waypoints" in obstacle for obstacle in scene.obstacles)
        for step in self._later_steps():
            if path[step, GAP] < self.room:
                continue
            later = replace(scene, start=pose_at(path, step))
            if moving and (player := self.bench.set_up(scene)):
                player.stage.loop.run(step)
                later = replace(later, obstacles=obstacles_in(player.world))
            quiet = self._quieter(later)
            others = [replace(later, seed=seed) for seed in range(3)] if quiet else [later]
            if any(self._try(candidate, onset - 1) for candidate in (*quiet, *others)):
                return

    def _start_earlier(self) -> None:
        """Back away from trouble that comes too soon, now that less is in the way."""
        short = LEAD_IN - self.trouble.onset
        for strides in (short, short + 2, short + 5, short // 2) if 0 < short < LEAD_IN else ():
            start, self.lead_in = _backed(self.scene.start, strides * self.stride), self.trouble.onset + 1
            if self._try(replace(self.scene, start=start), 2 * LEAD_IN):
                break
        self.lead_in = min(LEAD_IN, self.trouble.onset)

    def _later_steps(self) -> list[int]:
        if self.trouble.outcome != "missed-goal":
            return [self.trouble.onset - lead for lead in _LEADS if lead < self.trouble.onset]
        player = self.bench.set_up(self.scene)
        assert player
        goals = [goal.at for goal in player.world.goals(0)] or [self.scene.start[:2]]
        strides = np.linalg.norm(self.path[:, None, [X, Y]] - goals, axis=2).min(axis=1) / self.stride
        return [int(np.abs(strides - lead - 5).argmin()) for lead in _LEADS if lead < self.trouble.onset]

    def _drop_obstacles(self) -> None:
        """Keep a few that are nearest to the trouble if that will do, and then drop ever smaller runs."""
        kept = self._nearest_first()
        for count in (0, *(1 << power for power in range((len(kept) - 1).bit_length()))):
            if count < len(kept) and self._try(replace(self.scene, obstacles=tuple(kept[:count]))):
                kept = kept[:count]
        run = len(kept) // 2
        while run:
            for first in reversed(range(0, len(kept), run)):
                fewer = kept[:first] + kept[first + run :]
                if self._try(replace(self.scene, obstacles=tuple(fewer))):
                    kept = fewer
            run //= 2

    def _round(self) -> None:
        self._try(replace(self.scene, seed=0))
        for key, (low, high) in self.bench.scenario.randomise.items():
            drawn = self.scene.keys.get(key)
            for value in (low, high, *_rounder("size", drawn)) if drawn else ():
                rounder = replace(self.scene, keys={**self.scene.keys, key: value})
                if low <= value <= high and self._try(rounder):
                    break
        for place, key in enumerate(("x", "y", "angle")):
            for value in _rounder(key, self.scene.start[place]):
                start: Any = (*self.scene.start[:place], value, *self.scene.start[place + 1 :])
                if self._try(replace(self.scene, start=start)):
                    break
        for number, obstacle in enumerate(self.scene.obstacles[:10]):
            for key in sorted(obstacle.keys() - {"kind"}):
                for value in _rounder(key, obstacle[key]):
                    obstacles: list[Data] = list(self.scene.obstacles)
                    obstacles[number] = obstacles[number] | {key: value}
                    if self._try(replace(self.scene, obstacles=tuple(obstacles))):
                        break


def _shifted(obstacle: Data, dx: float, dy: float) -> Data:
    shape = _shape(obstacle)
    return data_of(shape.placed((shape.centre[0] + dx, shape.centre[1] + dy)))


def _shape(obstacle: Data) -> ShapeSettings:
    return cast(ShapeSettings, ObstacleSettings.choose(obstacle))


def _backed(pose: Pose, metres: float) -> Pose:
    cos, sin = cos_sin(math.radians(pose[2]))
    return pose[0] - metres * cos, pose[1] - metres * sin, pose[2]


def _rounder(key: str, value: Any) -> Iterator[Any]:
    """A number or nested lists of them, ever less coarsely rounded."""

    def rounded(item: Any, level: int) -> Any:
        if isinstance(item, list):
            return [rounded(inner, level) for inner in item]
        if key == "angle" and level < 3:
            number = round(item / (45, 5, 1)[level]) * (45, 5, 1)[level]
        else:
            number = (
                float(f"{item:.{level + 1}g}") if key in _SIZES else round(item, level - 2 * (key == "angle"))
            )
        return int(number) if number == int(number) else number

    return (rounded(value, level) for level in range(6))
