"""Holland's rules as a decision list, which needs no bids: the first rule that matches decides.

`animat condense` writes rules that work this way, and so do some people.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from animat.app.export.rules import HollandRule, HollandRules
from animat.cfs.language.vocabulary import overlap
from animat.cfs.layout import Layout

MAX_RULES = 1024  # the proof compares every pair
MARGIN = 1 + 1e-6  # a bid that wins by less than this might tie after rounding


@dataclass(frozen=True)
class Entry:
    words: str
    pattern: str  # over every detector's bits, joined
    command: int
    bid: float


class DecisionList:
    template = "list"

    def __init__(self, rules: HollandRules, lists: Sequence[Sequence[Entry]]) -> None:
        self.commanded, self.amounts = rules.commanded, rules.amounts
        self.lists = lists  # one for each effector


def as_decision_list(rules: HollandRules) -> DecisionList | None:
    """The same rules as a list, if it is certain to make the same choices as their pooled bids."""
    if rules.posts or len(rules.rules) > MAX_RULES:
        return None
    commands = [(e, n) for e, port in enumerate(rules.commanded) for n in range(len(port.commands))]
    lists: list[list[Entry]] = [[] for _ in rules.commanded]
    for rule in rules.rules:
        if not (pattern := _joined(rule, rules.layout)) or rule.command is None:
            return None
        effector, command = commands[rule.command]
        lists[effector].append(Entry(rule.words, pattern, command, rule.bid))
    return DecisionList(rules, lists) if all(map(_first_match_wins, lists)) else None


def _joined(rule: HollandRule, layout: Layout) -> str | None:
    """Its conditions as one pattern, if each is a plain test of one detector's message."""
    payloads = {
        layout.tag(n): "#" * port.width for n, port in enumerate(layout.ports) if port.role == "input"
    }
    for condition in rule.classifier.conditions:
        tag, rest = condition.pattern[: layout.tag_width], condition.pattern[layout.tag_width :]
        if not condition.negated and not condition.pattern.strip("#"):
            continue
        if condition.negated or tag not in payloads or "1" in rest[len(payloads[tag]) :]:
            return None
        if (both := overlap(payloads[tag], rest[: len(payloads[tag])])) is None:
            return None
        payloads[tag] = both
    return "".join(payloads.values())


def _first_match_wins(entries: Sequence[Entry]) -> bool:
    """Whether the last always matches, and each outbids the later rivals that could match with it."""
    if not entries or entries[-1].pattern.strip("#"):
        return False
    for place, entry in enumerate(entries):
        rivals: dict[int, float] = defaultdict(float)
        for later in entries[place + 1 :]:
            if later.command != entry.command and overlap(entry.pattern, later.pattern) is not None:
                rivals[later.command] += later.bid
        if any(entry.bid <= MARGIN * bid for bid in rivals.values()):
            return False
    return True
