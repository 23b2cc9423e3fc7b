"""Holland's rules as text, `condition, ~condition / action`, and as sentences."""

import re
from dataclasses import dataclass

from animat.cfs.language.notation import Sentence
from animat.cfs.language.rule import Rule, read_pattern
from animat.cfs.layout import MAX_MESSAGE_BITS, Clause, Layout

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


def parse(rule: Rule | str, length: int | None = None, layout: Layout | None = None) -> Classifier:
    """Read a rule whose patterns have a given length, or else that of its first.

    With a layout, a pattern may leave off its padding.
    """
    rule = Rule(rule) if isinstance(rule, str) else rule
    text, slash, length = rule.text, rule.text.find("/"), layout.length if layout else length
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
        first = start + part.find("~") + 1 if negated else start
        pattern = _pattern(rule, first, stop, "condition", length, layout)
        conditions.append(Condition(pattern, negated))
        start, length = stop + 1, len(pattern)
    return Classifier(tuple(conditions), _pattern(rule, slash + 1, len(text), "action", length, layout))


def _pattern(rule: Rule, start: int, stop: int, role: str, length: int | None, layout: Layout | None) -> str:
    pattern = read_pattern(rule, start, stop)
    start = stop - len(rule.text[start:stop].lstrip())
    if not pattern:
        raise rule.refuse(f"the {role} is missing", start)
    if len(pattern) > MAX_MESSAGE_BITS:
        raise rule.refuse(f"the {role} has {len(pattern)} symbols; the limit is {MAX_MESSAGE_BITS}", start)
    if length is None or len(pattern) == length:
        return pattern
    cause = f"the {role} has {len(pattern)} symbols, but messages here have {length}"
    if layout is None:
        raise rule.refuse(f"{cause}; padding can be left off only when the robot is known", start)
    if len(pattern) > length or len(pattern) < layout.tag_width or "#" in pattern[: layout.tag_width]:
        raise rule.refuse(cause, start)
    port = layout.port_of(pattern)
    if port and port.role != "internal" and len(pattern) < (needed := layout.tag_width + port.width):
        shortest = f", and {port.name}'s need {needed} without their padding" * (needed < length)
        raise rule.refuse(cause + shortest, start)
    return pattern.ljust(length, "#" if role == "condition" else "0")


def specificity_of(classifier: Classifier, layout: Layout) -> float:
    """(1 + specified bits) / (1 + bits) over its conditions' payloads. A bid is in proportion to this."""
    payloads = ""
    for condition in classifier.conditions:
        port = layout.port_of(condition.pattern)
        payloads += condition.pattern[layout.tag_width :][: port.width if port else None]
    return (1 + len(payloads) - payloads.count("#")) / (1 + len(payloads))


def sentence(rule: Rule | str, layout: Layout | None = None) -> str:
    """A rule in words, such as "IF front is clear AND not bumped THEN forward"."""
    return halves(rule, layout).text


def halves(rule: Rule | str, layout: Layout | None = None) -> Sentence:
    """The same, with its clauses and its action apart."""
    layout = layout and layout.unambiguous
    classifier = parse(rule, layout=layout)
    first, *others = classifier.conditions
    if layout and layout.inputs:  # detectors always post, so "any message" says nothing
        others = [other for other in others if other.negated or other.pattern.strip("#")]
    clauses = tuple(clause for condition in (first, *others) for clause in _clauses(condition, layout))
    action = _action(classifier, layout)
    return Sentence(f"IF {' AND '.join(map(str, clauses)) or 'anything'} THEN {action}", clauses, action)


def _clauses(condition: Condition, layout: Layout | None) -> list[Clause]:
    """What a condition asks for; nothing if it always holds."""
    port = layout.port_of(condition.pattern) if layout else None
    if not (layout and port) or port.role == "output":
        return [Clause("", f"{'no' if condition.negated else 'a'} message matches {condition.pattern}")]
    clauses = port.clauses(condition.pattern[layout.tag_width :])
    if condition.negated:
        words = " AND ".join(map(str, clauses))
        return [Clause("", f"NOT ({words})" if words else f"there is no {port.name} message")]
    return clauses or ([] if port.role == "input" else [Clause("", f"there is some {port.name} message")])


def _action(classifier: Classifier, layout: Layout | None) -> str:
    port = layout.port_of(classifier.action) if layout else None
    if not (layout and port):
        return f"post {classifier.action}"
    payload = classifier.action[layout.tag_width :][: port.width]
    if port.role == "output" and (commands := dict(port.fields[0].values if port.fields else ())).get(
        payload
    ):
        return commands[payload]
    source = layout.port_of(classifier.conditions[0].pattern) if "#" in payload else None
    origin = f" from the {source.name} message" if source else ""
    if port.role != "internal":
        return f"post {payload} {'to' if port.role == 'output' else 'as'} {port.name}{origin}"
    if source and not payload.strip("#"):
        return f"remember the {source.name} message"
    if source and payload.rstrip("01") == "#" * source.width:
        return f"remember the {source.name} message marked {payload[source.width :]}"
    return f"remember {payload}{origin}"
