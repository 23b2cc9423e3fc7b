"""Move rules between the rule list and a rule file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from animat.cfs.holland.classifiers import (
    FIRST_STRENGTH,
    MAX_COUNT,
    MAX_STRENGTH,
    ORIGINS,
    VACANT,
    Classifiers,
)
from animat.cfs.holland.notation import Classifier, Condition, parse
from animat.cfs.rulefile import Figure, Rule, RuleFile

KIND = "holland"
FIGURES = ("strength", "uses", "age", "origin", "protected")
OPTIONS = {"memory": ("yes", "no"), "economy": ("pooled", "textbook")}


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
        int(rule.number("uses", 0, 0, MAX_COUNT)),
        int(rule.number("age", 0, 0, MAX_COUNT)),
        rule.choice("origin", ORIGINS),
        rule.flag("protected"),
    )


def read_one(rule: Rule, rules: Classifiers) -> Entry:
    """A rule to join a list. If it has too few conditions, its first is repeated."""
    entry = _entry(rule, rules.tags.length)
    conditions = entry.classifier.conditions
    if len(conditions) > rules.conditions:
        raise rule.refuse(
            f"this rule has {len(conditions)} conditions, and the others have {rules.conditions}"
        )
    conditions += conditions[:1] * (rules.conditions - len(conditions))
    return replace(entry, classifier=replace(entry.classifier, conditions=conditions))


def options_of(file: RuleFile) -> dict[str, str]:
    """How the rules were run."""
    file.check_options(OPTIONS)
    return dict(file.options)


def fill(rules: Classifiers, entries: Sequence[Entry]) -> None:
    """Replace the whole list. Each rule's id is its position, from 1."""
    rules.id.fill(VACANT)
    rules.clock, rules.last_id = max((entry.age for entry in entries), default=0), len(entries)
    for slot, entry in enumerate(entries):
        put(rules, slot, entry, slot + 1)
    rules.reindex()


def put(rules: Classifiers, slot: int, entry: Entry, number: int) -> None:
    """Write a rule in a slot. The list must then be reindexed."""
    write(rules, slot, entry.classifier)
    rules.id[slot], rules.strength[slot], rules.uses[slot] = number, entry.strength, entry.uses
    rules.born[slot], rules.origin[slot], rules.protected[slot] = (
        rules.clock - entry.age,
        entry.origin,
        entry.protected,
    )
    rules.frozen_uses[slot] = rules.decided[slot] = 0


def write(rules: Classifiers, slot: int, classifier: Classifier) -> None:
    for row, part in enumerate((*classifier.conditions, Condition(classifier.action)), rules.row(slot, 0)):
        rules.patterns.write(row, part.pattern)
        rules.negated[row] = part.negated


def classifier_at(rules: Classifiers, slot: int) -> Classifier:
    rows = range(rules.row(slot, 0), rules.action_row(slot))
    conditions = tuple(Condition(rules.patterns.text(row), bool(rules.negated[row])) for row in rows)
    return Classifier(conditions, rules.patterns.text(rules.action_row(slot)))


def text_of(rules: Classifiers, slot: int) -> str:
    return str(classifier_at(rules, slot))


def figures_at(rules: Classifiers, slot: int) -> dict[str, Figure]:
    figures: dict[str, Figure] = {
        "strength": float(rules.strength[slot]),
        "uses": int(rules.uses[slot]),
        "age": int(rules.clock - rules.born[slot]),
        "origin": ORIGINS[rules.origin[slot]],
    }
    return figures | {"protected": "yes"} if rules.protected[slot] else figures
