"""The terms of the arena's reward that pay for things, levels and loads."""

from collections.abc import Mapping, Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from animat.files.errors import InputError
from animat.files.settings import Settings, setting
from animat.interfaces.arena.errands.errands import Errands, errands_in
from animat.interfaces.arena.errands.names import AimName, Label, LevelName
from animat.interfaces.arena.errands.plan import unknown
from animat.interfaces.arena.world.arena import Arena
from animat.jit.arrays import Floats
from animat.jit.state import State, kernel, virtual

Payment = Annotated[float, Field(ge=-1e12, le=1e12, strict=True)]


class ErrandTerms(Settings):
    near: dict[Label, Payment] = setting({}, "By label: for each step that ends near such a thing.")
    touch: dict[Label, Payment] = setting({}, "By label: for coming to touch such a thing.")
    towards: dict[AimName, Payment] = setting(
        {}, "By label, or `errand`: for each metre gained on the nearest; lost by going away."
    )
    refill: dict[LevelName, Payment] = setting(
        {}, "By level: for a whole refill, and in proportion for less."
    )
    empty: dict[LevelName, Payment] = setting({}, "By level: for running out. Left out: -100.")
    pick_up: Payment = setting(0.0, "For picking a load up; taken back if it is put down too soon.")
    deliver: Payment = setting(10.0, "For each load delivered.")


class ErrandReward(State):
    errands: Errands
    robot: int
    near: Floats  # for each label
    touch: Floats
    towards: Floats  # for each aim
    refill: Floats  # for each level
    empty: Floats
    pick_up: float
    deliver: float

    def __init__(self, terms: ErrandTerms, errands: Errands, robot: int) -> None:
        labels, levels = [t.label for t in errands.things], [level.name for level in errands.levels]
        self.errands, self.robot, self.pick_up, self.deliver = errands, robot, terms.pick_up, terms.deliver
        self.near = _in_order(terms.near, "label", labels)
        self.touch = _in_order(terms.touch, "label", labels)
        self.towards = _in_order(terms.towards, "label", list(errands.landmarks))
        self.refill = _in_order(terms.refill, "level", levels)
        self.empty = _in_order(dict.fromkeys(levels, -100.0) | terms.empty, "level", levels)
        errands.watched[robot] = self.towards != 0

    @virtual
    @kernel
    def earned(self) -> float:
        errands, robot, total = self.errands, self.robot, 0.0
        for label, things in enumerate(errands.things):
            total += self.near[label] * things.is_near[robot] + self.touch[label] * things.touches[robot]
        for aim in range(len(self.towards)):
            total += self.towards[aim] * errands.gains[robot, aim]
        for name, level in enumerate(errands.levels):
            total += self.refill[name] * level.refilled[robot] + self.empty[name] * level.ran_out[robot]
        for carrying in errands.carrying:
            total += self.pick_up * carrying.picked_up[robot] - self.pick_up * carrying.dropped[robot]
            total += self.deliver * carrying.delivered[robot]
        return total


def errand_rewards(terms: ErrandTerms, arena: Arena, robot: int) -> tuple[ErrandReward, ...]:
    """One, or none in an arena with no things and no levels."""
    if not errands_in(arena):
        _in_order(terms.near | terms.touch | terms.towards, "label", ())
        _in_order(terms.refill | terms.empty, "level", ())
    return tuple(ErrandReward(terms, errands, robot) for errands in errands_in(arena))


def _in_order(payments: Mapping[str, float], noun: str, names: Sequence[str]) -> Floats:
    for name in payments:
        if cause := unknown(noun, name, names):  # a `set` event's keys are first checked here
            raise InputError(cause)
    return np.array([payments.get(name, 0.0) for name in names])
