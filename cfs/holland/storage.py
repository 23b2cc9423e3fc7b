"""Move rules between the rule list and a rule file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from animat.cfs.holland.classifiers import (
    FIRST_STRENGTH,
    MAX_COUNT,
    MAX_STRENGTH,
    ORIGINS,
    VACANT,
    Classifiers,
)
from animat.cfs.holland.notation import Classifier, Condition, parse
from animat.cfs.holland.unpooled import SUPPORTS
from animat.cfs.layout import Layout
from animat.cfs.rulefile import Figure, Rule, RuleFile
from animat.files.errors import InputError, nearest

KIND = "holland"
FIGURES = ("strength", "uses", "age", "origin", "protected")
OPTIONS = {"memory": ("yes", "no"), "economy": ("pooled", "textbook"), "support": SUPPORTS}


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
    for name, value in file.options.items():
        if name not in OPTIONS:
            raise InputError(f"unknown @option '{name}'; {nearest(name, OPTIONS)}", file.source)
        if value not in OPTIONS[name]:
            raise InputError(
                f"@option {name} cannot be '{value}'; {nearest(value, OPTIONS[name])}", file.source
            )
    return (_format_1_options(file) if file.format == 1 else {}) | dict(file.options)


def _format_1_options(file: RuleFile) -> dict[str, str]:
    """Format 1 had no options. They follow from the rules, and from the defaults that their world had."""
    layout, origins = file.layout, [rule.figures.get("origin") for rule in file.rules]
    learned = [rule for rule, origin in zip(file.rules, origins) if origin in ("covering", "breeding")]
    if layout is None or not learned or "random" in origins:  # a program, or the textbook's rules
        return {}
    ports = (layout.port_of(parse(rule).action) for rule in learned)
    if any(port and port.role == "internal" for port in ports):
        return {"memory": "yes"}
    return {"support": format_1_support(layout)}


def format_1_support(layout: Layout) -> str:
    """The maze and the multiplexer had defaults of their own. Their detectors' names give them away."""
    return {"neighbours": "best", "problem": "sum"}.get(
        layout.inputs[0].name if layout.inputs else "", "drawn"
    )


def bid_of(entry: Entry, layout: Layout, bid_ratio: float = 0.1) -> float:
    """What a rule of a file bids in the pooled economy."""
    payloads = ""
    for condition in entry.classifier.conditions:
        port = layout.port_of(condition.pattern)
        payloads += condition.pattern[layout.tag_width :][: port.width if port else None]
    specificity = (1 + len(payloads) - payloads.count("#")) / (1 + len(payloads))
    return bid_ratio * max(entry.strength, 0.0) * specificity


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


def rule_at(rules: Classifiers, slot: int, comments: Mapping[int, str]) -> Rule:
    figures: dict[str, Figure] = {
        "strength": float(rules.strength[slot]),
        "uses": int(rules.uses[slot]),
        "age": int(rules.clock - rules.born[slot]),
        "origin": ORIGINS[rules.origin[slot]],
    }
    if rules.protected[slot]:
        figures["protected"] = "yes"
    number = int(rules.id[slot])
    return Rule(text_of(rules, slot), figures, comments.get(number, ""), number)


def as_file(rules: Classifiers, comments: Mapping[int, str], support: str) -> RuleFile:
    """The rules in order of birth, with their comments by id."""
    slots = [slot for slot in np.argsort(rules.id).tolist() if rules.id[slot] != VACANT]
    options = {"memory": "yes"} if rules.memory else {}
    options |= {} if support == "sum" else {"support": support}
    options |= {} if rules.settings.pooled else {"economy": "textbook"}
    listed = tuple(rule_at(rules, slot, comments) for slot in slots)
    return RuleFile(KIND, listed, rules.tags.layout, options=options)
