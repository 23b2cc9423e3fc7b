"""Say in words what goes wrong in a shrunk failure."""

import numpy as np

from animat.interfaces.arena.detectors.ring import Ring
from animat.scenarios.hunting.lookout import X, Y
from animat.scenarios.hunting.player import Player, Trouble
from animat.sim.geometry.shapes import BoxSettings, CircleSettings

_DENSE = 3  # degrees between beams that little can hide in
_POST = 0.3  # metres across, at most
_MANNERS = {
    "standing": "stands still",
    "spinning": "spins on the spot",
    "dithering": "turns one way and then the other",
}


def describe(player: Player, trouble: Trouble) -> str:
    """The player has just met the trouble."""
    dt, path = player.stage.scenario.dt, player.path
    if trouble.outcome == "collision":
        side = "left" if trouble.bearing > 0 else "right"
        where = (
            f"{abs(trouble.bearing):.0f} degrees to its {side}" if abs(trouble.bearing) > 3 else "dead ahead"
        )
        return (
            f"After {trouble.onset * dt:.1f} s the robot collides with {_thing(player)}, {where}"
            f"{_sight(player, trouble.bearing)}."
        )
    if trouble.outcome == "missed-goal":
        way = f", though the shortest way there is {trouble.onset * player.stride:.1f} m" * (
            trouble.onset > 0
        )
        return f"The robot has not reached its goal after {len(path) * dt:.0f} s{way}."
    width = np.ptp(path[-200:, [X, Y]], axis=0).max()
    doing = _MANNERS.get(trouble.manner) or f"goes round and round within {_length(width)}"
    x, y = path[trouble.onset, [X, Y]]
    return f"After {trouble.onset * dt:.1f} s the robot is stuck near ({x:.1f}, {y:.1f}), where it {doing}."


def _thing(player: Player) -> str:
    hit = player.world.hit(0)
    what = hit.what if hit else "something"
    shape = next((shape for shape in player.world.obstacles() if what.endswith(f"'{shape.name}'")), None)
    if shape is None:
        return what
    article = "a moving" if shape.moves else "a"
    if isinstance(shape, CircleSettings):
        noun = "post" if 2 * shape.radius <= _POST and not shape.moves else "disc"
        return f"{article} {noun} of {_length(2 * shape.radius)}"
    if isinstance(shape, BoxSettings):
        return f"{article} box of {_length(shape.size[0])} by {_length(shape.size[1])}"
    return f"{article} {shape.kind}"


def _sight(player: Player, bearing: float) -> str:
    """What the first ring made of it just before."""
    ring = next((d for d in player.stage.agents[0].detectors if isinstance(d, Ring)), None)
    if ring is None:
        return ""
    turns = (ring.angles - bearing + 180) % 360 - 180
    sectors = np.repeat(ring.sectors, np.diff(ring.firsts))
    nearest = np.argsort(np.abs(turns), kind="stable")[:2]
    for beam in nearest:
        if ring.ranges[beam] < min(ring.reach, 3 * player.stride) and abs(turns[beam]) < 30:
            how = "has failed" if ring.broken[beam] else "senses it"
            return f"{', where' if ring.broken[beam] else ', though'} its {sectors[beam]} sector {how}"
    left, right = np.where(turns >= 0, turns, 360).argmin(), np.where(turns < 0, turns, -360).argmax()
    if turns[left] < 0 or turns[right] >= 0 or turns[left] - turns[right] > 120:
        return ", where it has no beam"
    if turns[left] - turns[right] < _DENSE:
        return f", too near for its {sectors[left]} sector to see" * any(fan.blind for fan in ring.fans)
    if sectors[left] == sectors[right]:
        return f", between two beams of its {sectors[left]} sector"
    return f", between the {sectors[left]} and {sectors[right]} beams"


def _length(metres: float) -> str:
    return f"{metres * 100:.2g} cm" if metres < 0.995 else f"{metres:.2g} m"
