"""Seed a population from a rule file, and write one back."""

from collections.abc import Mapping

import numpy as np

from animat.cfs.rulefile import Rule, RuleFile
from animat.cfs.xcs.deletion import revote
from animat.cfs.xcs.figures import NAMES, Figures
from animat.cfs.xcs.notation import Parts, parse, shape_of
from animat.cfs.xcs.parameters import Parameters
from animat.cfs.xcs.population import Population
from animat.files.errors import InputError


def fill_from_file(rules: Population, file: RuleFile, parameters: Parameters) -> None:
    """Replace the population. A file that is refused leaves it as it was."""
    commands = {rules.actions.bits(command): command for command in range(rules.actions.commands)}
    checked = [(_fitting(rules, rule, commands), Figures.read(rule)) for rule in file.rules]
    if (copies := sum(figures.numerosity for _, figures in checked)) > parameters.population:
        cause = f"holds {copies:,} rules, counting copies, but XCS's population is {parameters.population:,}"
        raise InputError(f"{cause}; raise controller.xcs.population", file.source)
    rules.clear()
    for parts, figures in checked:
        rules.conditions.write(rules.draft, parts.condition)
        bounds = np.reshape(parts.intervals + parts.amounts, (-1, 2))
        rules.intervals.low[:, rules.draft], rules.intervals.high[:, rules.draft] = bounds.T
        rules.command[rules.draft] = commands[parts.action]
        for name in NAMES:
            getattr(rules, name)[rules.draft] = getattr(figures, name)
        rules.add(rules.draft)
    for rule in rules.slots():
        revote(rules, rule, parameters)


def _fitting(rules: Population, rule: Rule, commands: dict[str, int]) -> Parts:
    parts, amounts, action = parse(rule), rules.actions.amounts, rule.text.find(":") + 1
    condition = shape_of(rules.conditions.length, rules.intervals.readings)
    if parts.shape() != (needed := f"{condition} : {shape_of(len(rules.actions.bits(0)), len(amounts))}"):
        offset = action if parts.shape().startswith(f"{condition} :") else 0
        raise rule.refuse(f"the rule is '{parts.shape()}' where '{needed}' is needed", offset)
    if parts.action not in commands:
        raise rule.refuse(f"there is no action {parts.action}; the last is {max(commands)}", action)
    for real, (low, high) in zip(amounts, parts.amounts):
        if low < real.low or high > real.high:
            raise rule.refuse(f"{real.name} should be from {real.low:g} to {real.high:g}", action)
    return parts


def rules_of(rules: Population, comments: Mapping[int, str]) -> RuleFile:
    listed = (rule_in(rules, slot, comments.get(int(rules.id[slot]), "")) for slot in rules.slots())
    return RuleFile("xcs", tuple(listed), rules.actions.layout)


def rule_in(rules: Population, slot: int, comment: str = "") -> Rule:
    intervals, readings = rules.intervals, rules.intervals.readings
    bounds = tuple(zip(intervals.low[:, slot].tolist(), intervals.high[:, slot].tolist()))
    action = rules.actions.bits(rules.command[slot])
    parts = Parts(rules.conditions.text(slot), bounds[:readings], action, bounds[readings:])
    figures = Figures(*(getattr(rules, name)[slot].item() for name in NAMES))
    return Rule(str(parts), figures.written(), comment, int(rules.id[slot]))
