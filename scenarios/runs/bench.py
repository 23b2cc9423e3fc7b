"""A rule file as one of a scenario's robots would run it, for condensing and exporting."""

import dataclasses

from animat.cfs.controller import Controller
from animat.cfs.kinds import LEARNERS
from animat.cfs.message_list import MessageList
from animat.cfs.rulefile import RuleFile
from animat.files.errors import InputError, nearest
from animat.jit.random import Stream
from animat.scenarios.runs.stage import Stage
from animat.scenarios.spec.loading import revise
from animat.scenarios.spec.schema import Scenario


class Bench:
    """The scenario without its events, on a stage where one robot has no rules."""

    def __init__(self, scenario: Scenario, robot: int | str | None, rules: RuleFile) -> None:
        names = list(scenario.members)
        name = robot if isinstance(robot, str) else names[robot or 0]
        if name not in names:
            raise InputError(f"unknown robot '{name}'; {nearest(name, names)}", "--robot")
        own, key = scenario.members[name].controller, ".".join(map(str, scenario.key_of(name, "controller")))
        learner = LEARNERS.get(own.kind)
        kind = (learner.evolves or learner.name) if learner and rules.suits_any_learner else rules.kind
        self.robot, self.settings = names.index(name), getattr(own, kind)
        keys: dict[str, object] = {
            f"{key}.kind": kind,
            f"{key}.rules": None,
            "events": [],
            "expect": [],
            "keep_best": None,
        }
        # The header alone says which robot the rules were learned on.
        self.blank = dataclasses.replace(rules, kind=kind, rules=(), strict=False)
        members = scenario.members.items()
        learned = [
            self.blank if other == name else member.controller.starting_rules() for other, member in members
        ]
        self.stage = Stage(revise(scenario, keys), learned)
        self.layout = self.stage.agents[self.robot].bus.layout
        strict = rules.strict and not own.accept_differences
        self.rules = dataclasses.replace(rules, strict=strict).for_robot(kind, self.layout)

    def controller(self, rules: RuleFile) -> Controller:
        """A frozen one, with a message list of its own."""
        made: Controller = LEARNERS[rules.kind].build(
            self.settings, MessageList(self.layout), Stream(0, "bench")
        )
        made.load(rules)
        made.frozen = True
        return made
