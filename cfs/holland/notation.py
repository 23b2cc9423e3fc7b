"""Holland's rules as text, `condition, ~condition / action`, and as sentences."""

import re
from dataclasses import dataclass

from animat.cfs.layout import MAX_MESSAGE_BITS, Layout
from animat.cfs.rulefile import Rule, read_pattern

MAX_CONDITIONS = 64


@dataclass(frozen=True)
class Condition:
    pattern: str
    negated: bool = False

    def __str__(self) -> str:
        return "~" * self.negated + self.pattern


@dataclass(frozen=True)
class Classifier:
    """A rule's conditions and action. Its `str` is the rule's text."""

    conditions: tuple[Condition, ...]
    action: str

    def __str__(self) -> str:
        return f"{', '.join(map(str, self.conditions))} / {self.action}"


def parse(rule: Rule | str, length: int | None = None) -> Classifier:
    """Read a rule whose patterns have a given length, or else that of its first."""
    rule = Rule(rule) if isinstance(rule, str) else rule
    text, slash = rule.text, rule.text.find("/")
    if slash < 0:
        read_pattern(Rule(re.sub("[,~]", " ", text), place=rule.place), 0, len(text))
        raise rule.refuse("a rule is `condition, condition / action`, and this has no '/'", len(text))
    conditions: list[Condition] = []
    start = 0
    for part in text[:slash].split(","):
        stop, negated = start + len(part), part.lstrip().startswith("~")
        if negated and not conditions:
            raise rule.refuse("the first condition cannot be negated: its message is passed through", start)
        if len(conditions) == MAX_CONDITIONS:
            raise rule.refuse(f"a rule may have at most {MAX_CONDITIONS} conditions", start)
        pattern = _pattern(rule, start + part.find("~") + 1 if negated else start, stop, length, "condition")
        conditions.append(Condition(pattern, negated))
        start, length = stop + 1, len(pattern)
    return Classifier(tuple(conditions), _pattern(rule, slash + 1, len(text), length, "action"))


def _pattern(rule: Rule, start: int, stop: int, length: int | None, role: str) -> str:
    pattern = read_pattern(rule, start, stop)
    start = stop - len(rule.text[start:stop].lstrip())
    if not pattern:
        raise rule.refuse(f"the {role} is missing", start)
    if len(pattern) > MAX_MESSAGE_BITS:
        raise rule.refuse(f"the {role} has {len(pattern)} symbols; the limit is {MAX_MESSAGE_BITS}", start)
    if length is not None and len(pattern) != length:
        raise rule.refuse(f"the {role} has {len(pattern)} symbols, but messages here have {length}", start)
    return pattern


def sentence(rule: Rule | str, layout: Layout | None = None) -> str:
    """A rule in words, such as "IF front is clear AND not bumped THEN forward"."""
    classifier = parse(rule, layout.length if layout else None)
    clauses = [clause for condition in classifier.conditions if (clause := _clause(condition, layout))]
    return f"IF {' AND '.join(clauses) or 'anything'} THEN {_deed(classifier.action, layout)}"


def _clause(condition: Condition, layout: Layout | None) -> str:
    """What a condition asks for; nothing if it always holds."""
    port = layout.port_of(condition.pattern) if layout else None
    if not (layout and port):
        return f"{'no' if condition.negated else 'a'} message matches {condition.pattern}"
    words = " AND ".join(layout.words(condition.pattern))
    if condition.negated:
        return f"NOT ({words})" if words else f"there is no {port.name} message"
    return words or ("" if port.role == "input" else f"there is some {port.name} message")


def _deed(action: str, layout: Layout | None) -> str:
    port = layout.port_of(action) if layout else None
    if not (layout and port):
        return f"post {action}"
    payload = action[layout.tag_width :][: port.width]
    if port.role == "internal":
        return f"remember {payload}" if payload.strip("#") else "remember the first condition's message"
    if port.role == "output" and "#" not in payload and (words := layout.words(action)):
        return words[0]
    return f"post {payload} to {port.name}" if port.role == "output" else f"post {payload} as {port.name}"
