"""Things as plain values, for tests to look at."""

from typing import NamedTuple

from animat.interfaces.arena.tasks.things import things_of


class Sighting(NamedTuple):
    x: float
    y: float
    carrier: int | None


def things_in(world):
    return [
        Sighting(x, y, None if carrier < 0 else carrier)
        for things in things_of(world)
        if things.present
        for x, y, carrier in zip(things.group.xs.tolist(), things.group.ys.tolist(), things.carriers.tolist())
    ]
