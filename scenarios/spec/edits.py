"""Events that edit rules, food, goals and mazes. The viewer saves what is done by hand as these."""

import dataclasses
import math
from typing import Literal, Self, cast

from pydantic import ValidationInfo, model_validator

from animat.cfs.controller import Controller
from animat.cfs.language.rule import Rule, parse_rule
from animat.cfs.rulefile import parse_rules
from animat.files.errors import InputError, Place
from animat.files.settings import refusal, setting
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.tasks.maze import MazeWorld
from animat.scenarios.spec.events import ArenaEvent, Event, RobotEvent, Run
from animat.sim.geometry.shapes import Length, Point

_LINE = "A line of a rule file: a sentence or patterns, and perhaps figures such as `strength=20`."
_NUMBER = "The rule's number, as the viewer and `animat step` show it."


class RewardRobot(RobotEvent):
    """Add to the reward of the next step."""

    kind: Literal["reward"] = "reward"
    amount: float = setting(..., "What to add. A punishment is negative.", ge=-1e12, le=1e12)

    def change(self, simulation: Run, robot: int) -> None:
        simulation.agents[robot].bonus += self.amount


class RulesEvent(RobotEvent):
    def change(self, simulation: Run, robot: int) -> None:
        _require_rules(simulation, robot)
        self.edit(simulation.agents[robot].controller)

    def rehearse(self, simulation: Run) -> None:
        for robot in self.robots(simulation):
            _require_rules(simulation, robot)

    def edit(self, controller: Controller) -> None:
        raise NotImplementedError


class AddRule(RulesEvent):
    """Add a rule to a learner's list."""

    kind: Literal["add_rule"] = "add_rule"
    rule: str = setting(..., _LINE, min_length=1)

    def rehearse(self, simulation: Run) -> None:
        super().rehearse(simulation)
        for robot in self.robots(simulation):
            if rules := simulation.agents[robot].controller.rules():
                dataclasses.replace(rules, rules=(_typed(self.rule),)).for_robot(rules.kind, rules.layout)

    def edit(self, controller: Controller) -> None:
        controller.put_rule(_typed(self.rule))


class ChangeRule(RulesEvent):
    """Rewrite or protect a rule. It keeps its number, and any figures that are not given."""

    kind: Literal["change_rule"] = "change_rule"
    number: int = setting(..., _NUMBER, ge=1)
    rule: str | None = setting(None, _LINE, min_length=1)
    protected: bool | None = setting(None, "Whether the learner must leave it on the list.")

    def edit(self, controller: Controller) -> None:
        rules = controller.rules()
        old = next((rule for rule in (rules.rules if rules else ()) if rule.id == self.number), None)
        if old is None:
            raise InputError(f"there is no rule {self.number}")
        new, figures = old, dict(old.figures)
        if self.rule:
            new = _typed(self.rule)
            figures |= {"origin": "file", **new.figures}  # a rule that a person wrote is checked more closely
        if self.protected is not None:
            figures["protected"] = "yes" if self.protected else "no"
        controller.put_rule(dataclasses.replace(new, figures=figures), self.number)


class RemoveRule(RulesEvent):
    """Take a rule off a learner's list."""

    kind: Literal["remove_rule"] = "remove_rule"
    number: int = setting(..., _NUMBER, ge=1)

    def edit(self, controller: Controller) -> None:
        controller.remove_rule(self.number)


class LoadRules(RulesEvent):
    """Replace all of a learner's rules."""

    kind: Literal["load_rules"] = "load_rules"
    text: str = setting(..., "What a rule file would hold.")
    name: str = setting("text", "What messages call it.")

    def edit(self, controller: Controller) -> None:
        controller.load(parse_rules(self.text, self.name))


def _require_rules(simulation: Run, robot: int) -> None:
    if (controller := simulation.members[robot].controller).learning is None:
        raise InputError(f"the {controller.kind} controller has no rules")


def _typed(line: str) -> Rule:
    return parse_rule(line, place=Place("rule", 1))


class AddFood(ArenaEvent):
    """Put down one more piece of food."""

    kind: Literal["add_food"] = "add_food"
    to: Point = setting(..., "Where.", "m")

    def change(self, arena: ArenaWorld) -> None:
        arena.add_food(self.to)


class RemoveFood(ArenaEvent):
    """Take a piece of food away for good."""

    kind: Literal["remove_food"] = "remove_food"
    near: Point = setting(..., "The piece nearest to this point goes.", "m")

    def change(self, arena: ArenaWorld) -> None:
        if not (distances := [math.dist(piece, self.near) for piece in arena.food.tolist()]):
            raise InputError("there is no food to remove")
        arena.remove_food(distances.index(min(distances)))


class PutGoal(ArenaEvent):
    """Move a region, or add a round goal."""

    kind: Literal["put_goal"] = "put_goal"
    name: str = setting(..., "The region to move, or the new goal's name.", min_length=1, max_length=100)
    to: Point = setting(..., "Its centre.", "m")
    radius: Length | None = setting(None, "Radius of a new goal.", "m")

    def change(self, arena: ArenaWorld) -> None:
        arena.put_goal(self.name, self.to, self.radius)


class RemoveGoal(ArenaEvent):
    """Remove a goal."""

    kind: Literal["remove_goal"] = "remove_goal"
    name: str = setting(..., "The goal's name.")

    def change(self, arena: ArenaWorld) -> None:
        arena.remove_goal(self.name)


class SetCell(Event):
    """Change one cell of a maze."""

    kind: Literal["set_cell"] = "set_cell"
    row: int = setting(..., "Counted from 0, at the top.", ge=0)
    column: int = setting(..., "Counted from 0, at the left.", ge=0)
    to: Literal[".", "O", "Q", "F", "G"] = setting(..., "Its new symbol, as in `world.grid`.")

    @model_validator(mode="after")
    def _in_a_maze(self, info: ValidationInfo) -> Self:
        world = getattr(info.context, "world", None)
        if world and world.kind != "maze":
            raise refusal([(("do",), "'set_cell' works only in a maze")])
        return self

    def apply(self, simulation: Run) -> None:
        cast(MazeWorld, simulation.world).set_cell(self.row, self.column, self.to)
