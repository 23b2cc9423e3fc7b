"""The notation of Holland's rules, as rule files and tables use it."""

import dataclasses
from collections.abc import Sequence

from animat.cfs.holland.notation import Classifier, Condition, halves, parse, specificity_of
from animat.cfs.holland.storage import KIND, read_entries
from animat.cfs.holland.words.condenser import HollandCondenser
from animat.cfs.holland.words.flaws import flaw_in
from animat.cfs.holland.words.ranking import ranked
from animat.cfs.holland.words.sentences import read_sentence
from animat.cfs.language.notation import NEEDS_A_ROBOT, Notation, Sentence
from animat.cfs.language.rule import Rule
from animat.cfs.layout import Layout
from animat.cfs.rulefile import RuleFile


class HollandNotation(Notation):
    condenser = HollandCondenser
    columns = ("rule", "strength", "uses", "age", "origin")

    def expand(self, rules: Sequence[Rule], layout: Layout | None) -> list[Rule]:
        if layout is None:
            if worded := next((rule for rule in rules if rule.in_words), None):
                raise worded.refuse(NEEDS_A_ROBOT)
            return list(rules)
        read = [read_sentence(r, layout) if r.in_words else parse(r, layout=layout) for r in rules]
        count = max((len(classifier.conditions) for classifier in read), default=0)
        any_message = Condition("#" * layout.length)  # it always holds, so it can make up the number
        filled = (Classifier((*c.conditions, *[any_message] * count)[:count], c.action) for c in read)
        return [dataclasses.replace(rule, text=str(classifier)) for rule, classifier in zip(rules, filled)]

    def in_order(self, rules: Sequence[Rule], layout: Layout) -> tuple[list[Rule], dict[str, str]]:
        remembers = any(parse(rule).action.startswith(layout.tag(len(layout.inputs))) for rule in rules)
        return ranked(rules, layout), {"memory": "yes"} if remembers else {}

    def flaw(self, rule: Rule, layout: Layout) -> str | None:
        return flaw_in(parse(rule), layout)

    def sentence(self, rule: Rule, layout: Layout | None) -> Sentence:
        return halves(rule, layout)

    def cells(self, rules: Sequence[Rule], layout: Layout | None) -> list[tuple[str, ...]]:
        entries = read_entries(RuleFile(KIND, tuple(rules)), layout.length if layout else None)
        return [
            (
                rule.text,
                f"{entry.strength:.5g}",
                str(entry.uses),
                str(entry.age),
                str(rule.figures.get("origin", "file")).lower() + ", protected" * entry.protected,
            )
            for rule, entry in zip(rules, entries)
        ]

    def influence(self, rule: Rule, layout: Layout | None) -> tuple[float, ...]:
        """All that it has staked on the messages that were obeyed; then, among the unused, its strength."""
        strength, uses = rule.number("strength", 10), rule.number("uses", 0)
        bid = max(strength, 0) * (specificity_of(parse(rule), layout) if layout else 1)
        return uses * bid, uses, strength
