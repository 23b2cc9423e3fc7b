"""What a scenario leaves open, and small changes to it that the scenario could itself have drawn."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from animat.jit.arrays import Floats2D
from animat.scenarios.hunting.lookout import GAP, LONGEST, STALL
from animat.scenarios.hunting.player import Player, Pose, pose_at
from animat.sim.geometry.freespace import ROOMY
from animat.sim.maps.scatter import Scatter

RUN_UP = 8  # the fewest steps from a start on the robot's path to the danger
_SEEDS = 10**9
_X, _Y, _WIDTH, _HEIGHT, _ANGLE = range(5)  # of a scatter's member


@dataclass(frozen=True)
class Draw:
    seed: int  # for the course, the noise, the food and the scatters that move
    members: tuple[Floats2D, ...]  # of each scatter that stands still
    start: Pose
    fixed: int  # how many of the start's x, y and heading the scenario gives
    wait: int  # the steps that the movers have already taken
    drawn: dict[str, float]  # for `randomise`, by the key under `robot`
    room: float  # the gap that the start must have
    underway: bool = False  # The start is a place that the robot has driven to, and may be near things.

    def lay(self, player: Player) -> bool:
        """False if the start is not clear."""
        world = player.reset(self.seed)
        for scatter, members in zip(world.solids.scatters, self.members):
            scatter.members[:] = members
            scatter.outline()
            scatter.refile()
        for key, value in self.drawn.items():
            world.trackers[0].drawn[key].value = value
        if self.wait:
            player.lookout.wait(self.wait)
        return player.place(self.start, self.room)


class Breeder:
    def __init__(self, player: Player, rng: random.Random) -> None:
        self.player, self.rng, self.radius = player, rng, player.world.radii[0]
        self.roomy = max(min(ROOMY - self.radius, 4 * self.radius), self.radius / 2)  # as a random start is

    def fresh(self) -> Draw:
        world = self.player.reset(seed := self.rng.randrange(_SEEDS))
        return Draw(
            seed,
            members=tuple(each.members.copy() for each in world.solids.scatters if not each.settings.moves),
            start=self.player.stage.agents[0].pose,
            fixed=len(world.course.starts[0] or ()),
            wait=self.rng.randrange(1000) if world.solids.movers else 0,
            drawn=world.drawn(0),
            room=0.99 * min(self.player.lookout.gap(), self.roomy),
        )

    def bred(self, draw: Draw, path: Floats2D, step: int) -> tuple[Draw, int]:
        """A draw with a few changes round a step of its path, and the steps that now lead there."""
        world = self.player.reset(draw.seed) if self.player.world.plan.courses else self.player.world
        spot, moving = pose_at(path, step), bool(world.solids.movers)
        if not draw.fixed and (later := self._later_step(draw, path[: max(step - RUN_UP + 1, 0)])):
            room, wait = min(self.roomy, 0.99 * path[later, GAP]), draw.wait + later * moving
            draw, step = (
                replace(draw, start=pose_at(path, later), wait=wait, room=room, underway=True),
                step - later,
            )
        changes: list[Callable[[Draw, Pose], Draw | None]] = [
            *[self._change_start] * (draw.fixed < 3),
            *[self._change_wait] * moving,
            *[self._change_drawn] * bool(draw.drawn),
            *[self._change_member] * 3 * any(map(len, draw.members)),
        ]
        for change in self.rng.choices(changes or [self._change_noise], k=self.rng.randint(1, 3)):
            draw = next(filter(None, (change(draw, spot) for _ in range(4))), draw)
        return draw, step

    def _later_step(self, draw: Draw, path: Floats2D) -> int:
        """One of the last at which the robot was clear and under way."""
        steps = np.flatnonzero((path[:, GAP] >= min(draw.room, self.radius)) & (path[:, STALL] <= 2))
        return int(self.rng.choice(steps[-RUN_UP:].tolist() or [0]))

    def _nudge(self, most: float) -> float:
        """A change of any size up to the most, with small ones as likely as large."""
        return self.rng.uniform(-most, most) / (1 << self.rng.randrange(5))

    def _change_noise(self, draw: Draw, _: Pose) -> Draw:
        return replace(draw, seed=self.rng.randrange(_SEEDS))

    def _change_start(self, draw: Draw, _: Pose) -> Draw:
        x, y, heading = draw.start
        reach = 0 if draw.fixed or draw.room < 0.9 * self.roomy else 2 * self.radius
        return replace(
            draw, start=(x + self._nudge(reach), y + self._nudge(reach), heading + self._nudge(40))
        )

    def _change_wait(self, draw: Draw, _: Pose) -> Draw:
        return replace(draw, wait=abs(draw.wait + round(self._nudge(50))) % LONGEST)

    def _change_drawn(self, draw: Draw, _: Pose) -> Draw:
        key = self.rng.choice([*draw.drawn])
        dial = self.player.world.trackers[0].drawn[key]
        value = self.rng.choice((dial.low, dial.high, self.rng.uniform(dial.low, dial.high)))
        return replace(draw, drawn=draw.drawn | {key: value})

    def _change_member(self, draw: Draw, spot: Pose) -> Draw | None:
        """Shift, turn or resize an obstacle near the spot, or bring one there from further off."""
        rng = self.rng
        number = rng.choice([number for number, table in enumerate(draw.members) if len(table)])
        scatter, table = self.player.world.solids.scatters[number], draw.members[number].copy()
        order = np.square(table[:, [_X, _Y]] - spot[:2]).sum(axis=1).argsort(kind="stable")
        change = rng.choice(("bring", "shift", "shift", "resize", *["turn"] * scatter.settings.turned))
        member = table[
            order[rng.randrange(len(order) if change == "bring" else min(len(order), rng.randint(1, 4)))]
        ]
        if change == "bring":
            reach = self.radius + self.roomy + member[_WIDTH] / 2
            member[[_X, _Y]] = [along + rng.uniform(-reach, reach) for along in spot[:2]]
        elif change == "shift":
            member[[_X, _Y]] += self._nudge(2 * self.radius), self._nudge(2 * self.radius)
        elif change == "turn":
            member[_ANGLE] = (member[_ANGLE] + self._nudge(90)) % 180 * scatter.settings.boxes
        else:
            side = rng.choice((_WIDTH, _HEIGHT)) if scatter.settings.boxes else _WIDTH
            member[side] = rng.choice((*scatter.settings.size, rng.uniform(*scatter.settings.size)))
        if not self._allows(scatter, draw, *member[:_ANGLE].tolist()):
            return None
        return replace(draw, members=(*draw.members[:number], table, *draw.members[number + 1 :]))

    def _allows(self, scatter: Scatter, draw: Draw, x: float, y: float, width: float, height: float) -> bool:
        """Whether a member is in its scatter's area, and clear of the start and of what is reserved."""
        floor, extent = scatter.floor, math.hypot(width, height) / 2
        across, up = abs(x - draw.start[0]), abs(y - draw.start[1])
        gap = math.hypot(across, up) - extent
        if scatter.settings.boxes and not scatter.settings.turned:
            gap = math.hypot(max(across - width / 2, 0), max(up - height / 2, 0))
        area = (
            (floor.left, floor.bottom, floor.right, floor.top)
            if scatter.settings.area
            else self.player.world.bounds
        )
        inside = area[0] <= x <= area[2] and area[1] <= y <= area[3]
        return inside and gap >= self.radius + self.roomy and scatter.is_clear(x, y, extent)
