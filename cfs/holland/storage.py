"""Move rules between the rule list and a rule file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from animat.cfs.holland.notation import Classifier, Condition, parse
from animat.cfs.holland.rules import FIRST_STRENGTH, MAX_STRENGTH, NOBODY, ORIGINS, Rules
from animat.cfs.rulefile import Figure, Rule, RuleFile

KIND = "holland"
FIGURES = ("strength", "uses", "age", "origin", "protected")
_MAX_COUNT = 1e15


@dataclass(frozen=True)
class Entry:
    """A rule of a file, read and checked."""

    classifier: Classifier
    strength: float
    uses: int
    age: int
    origin: int
    protected: bool


def read_entries(file: RuleFile, length: int | None) -> list[Entry]:
    """Every rule must have patterns of this length, if one is given, and the shape of the first."""
    entries: list[Entry] = []
    for rule in file.rules:
        entries.append(_entry(rule, length))
        length = len(entries[0].classifier.action)
        found, first = len(entries[-1].classifier.conditions), len(entries[0].classifier.conditions)
        if found != first:
            hint = "repeat a condition to make up the number"
            raise rule.refuse(f"this rule has {found} condition(s) and the first has {first}; {hint}")
    return entries


def _entry(rule: Rule, length: int | None) -> Entry:
    classifier = parse(rule, length)
    rule.check_figures(FIGURES)
    return Entry(
        classifier,
        rule.number("strength", FIRST_STRENGTH, -MAX_STRENGTH, MAX_STRENGTH),
        int(rule.number("uses", 0, 0, _MAX_COUNT)),
        int(rule.number("age", 0, 0, _MAX_COUNT)),
        rule.choice("origin", ORIGINS),
        rule.flag("protected"),
    )


def fill(rules: Rules, entries: Sequence[Entry]) -> None:
    """Replace the whole list. Each rule's id is its position, from 1."""
    rules.id.fill(NOBODY)
    rules.clock, rules.last_id = 0, len(entries)
    for slot, entry in enumerate(entries):
        conditions = (*entry.classifier.conditions, Condition(entry.classifier.action))
        for row, condition in enumerate(conditions, rules.row(slot, 0)):
            rules.patterns.write(row, condition.pattern)
            rules.negated[row] = condition.negated
        rules.id[slot], rules.strength[slot], rules.uses[slot] = slot + 1, entry.strength, entry.uses
        rules.born[slot], rules.last_active[slot] = -entry.age, 0
        rules.origin[slot], rules.protected[slot] = entry.origin, entry.protected
    rules.restored()


def text_of(rules: Rules, slot: int) -> str:
    rows = range(rules.row(slot, 0), rules.action_row(slot))
    conditions = tuple(Condition(rules.patterns.text(row), bool(rules.negated[row])) for row in rows)
    return str(Classifier(conditions, rules.patterns.text(rules.action_row(slot))))


def as_file(rules: Rules, comments: Mapping[int, str]) -> RuleFile:
    """The rules in order of birth, with their comments by id."""
    listed = (
        Rule(text_of(rules, slot), _figures(rules, slot), comments.get(number, ""), number)
        for slot in np.argsort(rules.id).tolist()
        if (number := int(rules.id[slot])) != NOBODY
    )
    return RuleFile(KIND, tuple(listed), rules.tags.layout)


def _figures(rules: Rules, slot: int) -> dict[str, Figure]:
    figures: dict[str, Figure] = {
        "strength": float(rules.strength[slot]),
        "uses": int(rules.uses[slot]),
        "age": int(rules.clock - rules.born[slot]),
        "origin": ORIGINS[rules.origin[slot]],
    }
    return figures | {"protected": "yes"} if rules.protected[slot] else figures
