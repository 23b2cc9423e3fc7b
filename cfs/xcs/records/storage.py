"""Move rules between a population and a rule file."""

from collections.abc import Mapping, Sequence

import numpy as np

from animat.cfs.rulefile import Rule, RuleFile
from animat.cfs.xcs.discovery.deletion import revote
from animat.cfs.xcs.population.actions import Actions
from animat.cfs.xcs.population.classifiers import Population
from animat.cfs.xcs.population.figures import NAMES, Figures
from animat.cfs.xcs.population.journal import Journal
from animat.cfs.xcs.settings import XcsSettings
from animat.cfs.xcs.text.notation import Parts, parse
from animat.files.errors import InputError

KIND = "xcs"


def fill_from_file(rules: Population, file: RuleFile, settings: XcsSettings) -> None:
    """Replace the population with rules that fit its robot. A file that is refused leaves it as it was."""
    if unknown := set(file.options) - {"probes"}:
        raise InputError(f"unknown @option '{min(unknown)}'; XCS has only 'probes'", file.source)
    figures = [Figures.read(rule) for rule in file.rules]
    if (copies := sum(each.numerosity for each in figures)) > settings.population:
        cause = f"holds {copies:,} rules, counting copies, but XCS's population is {settings.population:,}"
        raise InputError(f"{cause}; raise controller.xcs.population", file.source)
    rules.clear()
    for slot in add_rules(rules, file.rules, figures):
        revote(rules, slot, settings)


def add_rules(rules: Population, added: Sequence[Rule], figures: Sequence[Figures]) -> list[int]:
    """There must be room for them. Gives their slots."""
    commands = {rules.actions.bits(command): command for command in range(rules.actions.commands)}
    slots = []
    for parts, own in zip(map(parse, added), figures):
        rules.conditions.write(rules.draft, parts.condition)
        bounds = np.reshape(parts.intervals + parts.amounts, (-1, 2))
        rules.intervals.low[:, rules.draft], rules.intervals.high[:, rules.draft] = bounds.T
        rules.command[rules.draft] = commands[parts.action]
        for name in NAMES:
            getattr(rules, name)[rules.draft] = getattr(own, name)
        slots.append(rules.add(rules.draft))
    return slots


def as_file(rules: Population, comments: Mapping[int, str], probes: int) -> RuleFile:
    listed = (rule_in(rules, slot, comments.get(int(rules.id[slot]), "")) for slot in rules.slots())
    options = {"probes": str(probes)} if rules.actions.amounts else {}
    return RuleFile(KIND, tuple(listed), rules.actions.layout, options=options)


def rule_in(rules: Population, slot: int, comment: str = "") -> Rule:
    figures = Figures(*(getattr(rules, name)[slot].item() for name in NAMES))
    return Rule(str(parts_in(rules, slot, rules.actions)), figures.written(), comment, int(rules.id[slot]))


def parts_in(table: Population | Journal, row: int, actions: Actions) -> Parts:
    bounds, readings = table.intervals.bounds(row), table.intervals.readings
    action = actions.bits(table.command[row])
    return Parts(table.conditions.text(row), bounds[:readings], action, bounds[readings:])
