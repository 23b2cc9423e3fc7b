"""Holland's rules as decision lists: one for each effector, and one for memory."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from animat.cfs.bits.strings import pack, words_for
from animat.cfs.condensing.comparison import Steps
from animat.cfs.condensing.condenser import Bit, Channel, Condenser, one_of
from animat.cfs.condensing.decision_list import Entry, Table
from animat.cfs.holland.notation import Classifier, Condition, parse
from animat.cfs.holland.storage import KIND
from animat.cfs.holland.words.ranking import ranked
from animat.cfs.language.vocabulary import overlap
from animat.cfs.layout import Layout
from animat.cfs.rulefile import Rule, RuleFile
from animat.files.errors import InputError

SOME_MEMORY, NO_MEMORY = "some memory", "no memory"


class HollandCondenser(Condenser):
    def __init__(self, original: RuleFile, layout: Layout, settings: Any, sample: Steps) -> None:
        super().__init__(original, layout, settings, sample)
        self.internal, self.words = len(layout.inputs), words_for(layout.length)
        self.effectors = [number for number, port in enumerate(layout.outputs) if port.commands]
        # Each way in which the original remembers: the port whose message it passes on, and the action.
        self.ways = sorted(self._ways_to_remember(original)) if sample.remembered.any() else []
        if self.ways:
            if all(source == self.internal for source, _ in self.ways):
                raise InputError("its internal messages come from no detector", original.source)
            positions = range(layout.ports[self.internal].width)
            self.tests += [SOME_MEMORY, NO_MEMORY]
            self.tests += [Bit(self.internal, position, symbol) for position in positions for symbol in "01"]

    def _ways_to_remember(self, original: RuleFile) -> set[tuple[int, str]]:
        ways, width = set(), self.layout.tag_width
        for rule in map(parse, original.rules):
            if rule.action.startswith(self.layout.tag(self.internal)):
                tag = rule.conditions[0].pattern[:width] if "#" in rule.action else self.layout.tag(0)
                ways |= {
                    (port, rule.action)
                    for port in range(self.internal + 1)
                    if overlap(tag, self.layout.tag(port))
                }
        return ways

    def outcome(self, test: Any, steps: Steps) -> Table:
        if isinstance(test, Bit) and test.port != self.internal:
            return super().outcome(test, steps)
        recalls: Table = np.asarray(steps.recalled.any(axis=1))
        if isinstance(test, Bit):
            return recalls & self.bit_in(steps.recalled, test)
        return recalls if test == SOME_MEMORY else ~recalls

    def channels(self, steps: Steps) -> list[Channel]:
        outputs = self.layout.outputs
        channels = [one_of(steps.commands[:, n], len(outputs[n].commands)) for n in self.effectors]
        return [*channels, self._memory_channel(steps)] if self.ways else channels

    def _memory_channel(self, steps: Steps) -> Channel:
        """A way to remember is right wherever it would post the message that the original did."""
        messages = np.hstack([steps.inputs, steps.recalled]).reshape(len(steps), -1, self.words)
        right, possible = [], []
        for source, action in self.ways:
            passed = pack("".join("01"[symbol == "#"] for symbol in action), self.words)
            posted = messages[:, source] & passed | pack(action.replace("#", "0"), self.words)
            right.append((posted == steps.remembered).all(axis=1))
            possible.append(self.outcome(SOME_MEMORY, steps) | (source != self.internal))
        return Channel(np.transpose(right), np.transpose(possible))

    def write(self, channel: int, entry: Entry) -> Rule:
        layout, source = self.layout, 0
        conditions = [
            Condition((layout.tag(port) + self.payload(port, entry.tests)).ljust(layout.length, "#"))
            for port in range(self.internal + bool(self.ways))
        ]
        if channel < len(self.effectors):
            effector = self.effectors[channel]
            bits = layout.outputs[effector].fields[0].values[entry.choice][0]
            action = (layout.tag(self.internal + 1 + effector) + bits).ljust(layout.length, "0")
        else:
            source, action = self.ways[entry.choice]
        tests = [self.tests[test] for test in entry.tests]
        needs_memory = source == self.internal or SOME_MEMORY in tests
        if NO_MEMORY in tests:
            conditions[-1] = Condition(conditions[-1].pattern, negated=True)
        elif self.ways and not needs_memory and not self.payload(self.internal, entry.tests).strip("#"):
            conditions[-1] = Condition("#" * layout.length)
        conditions.insert(0, conditions.pop(source))
        return Rule(str(Classifier(tuple(conditions), action)))

    def file(self, rules: Sequence[Rule]) -> RuleFile:
        options = {"memory": "yes"} if self.ways else {}
        return RuleFile(KIND, tuple(ranked(rules, self.layout)), self.layout, options=options)
