"""Single rules as genes: drawing, mutating and crossing them with the shared operators on patterns."""

from dataclasses import replace

from animat.cfs.bits.patterns import Patterns
from animat.cfs.bits.strings import pack
from animat.cfs.holland.classifiers import BREEDING
from animat.cfs.holland.notation import Classifier, Condition
from animat.cfs.holland.storage import Entry
from animat.cfs.layout import Layout, Port
from animat.jit.arrays import ints
from animat.jit.random import Stream

STRENGTHS = (1.0, 100.0)  # of a random rule. A frozen rule's strength is its priority.


Gene = Entry
Genome = tuple[Gene, ...]


def bred(classifier: Classifier, strength: float) -> Gene:
    return Gene(classifier, strength, uses=0, age=0, origin=BREEDING, protected=False)


class Operators:
    """Conditions read the detectors in turn. With `memory`, one may read an internal message instead."""

    def __init__(
        self, layout: Layout, conditions: int, memory: bool, specified: float, stream: Stream
    ) -> None:
        self.layout, self.conditions, self.stream = layout, conditions, stream
        self.drafts = Patterns(2, layout.length)
        self.message = ints(1, self.drafts.words)
        self.specified = specified / conditions
        self.internal = len(layout.inputs) if memory else None
        self.actions = [
            (layout.tag(number) + bits).ljust(layout.length, "0")
            for number, port in enumerate(layout.ports)
            if port.commands
            for bits, _ in port.fields[0].values
        ]
        if self.internal is not None:
            self.actions.append(layout.tag(self.internal).ljust(layout.length, "#"))

    def random(self) -> Gene:
        detectors = len(self.layout.inputs)
        first = self.stream.below(detectors) if self.conditions < detectors else 0
        ports = [(first + condition) % detectors for condition in range(self.conditions)]
        if self.internal is not None and self.stream.chance(0.5):
            ports[self.stream.below(len(ports))] = self.internal
        conditions = tuple(Condition(self._cover(port)) for port in ports)
        return bred(Classifier(conditions, self._action()), _rounded(self.stream.between(*STRENGTHS)))

    def _cover(self, port: int) -> str:
        start, width = self.layout.tag_width, self.layout.ports[port].width
        wild = max(0.0, 1 - self.specified / max(1, width))
        self._imagine(port)
        self.drafts.cover(0, self.message, 0, start, start + width, wild, self.stream)
        return self.drafts.text(0)

    def _imagine(self, port: int) -> None:
        """Make up a message that the port could post, for the operators to take bits from."""
        bits = self.layout.tag(port) + _random_payload(self.layout.ports[port], self.stream)
        self.message[0] = pack(bits, self.drafts.words)

    def _action(self) -> str:
        return self.actions[self.stream.below(len(self.actions))]

    def redirect(self, gene: Gene) -> Gene:
        return replace(gene, classifier=replace(gene.classifier, action=self._action()))

    def reweigh(self, gene: Gene) -> Gene:
        factor = self.stream.between(1, 3)
        strength = gene.strength * factor if self.stream.chance(0.5) else gene.strength / factor
        return replace(gene, strength=_rounded(min(max(strength, 1e-6), 1e9)))

    def specialise(self, gene: Gene) -> Gene:
        return self._flip(gene, "#")

    def generalise(self, gene: Gene) -> Gene:
        return self._flip(gene, "01")

    def _flip(self, gene: Gene, symbols: str) -> Gene:
        """Flip one payload position that holds one of these symbols, between `#` and a bit."""
        conditions, start = list(gene.classifier.conditions), self.layout.tag_width
        choices = [
            (number, positions)
            for number, condition in enumerate(conditions)
            if (port := self.layout.port_of(condition.pattern))
            and (
                positions := [p for p in range(start, start + port.width) if condition.pattern[p] in symbols]
            )
        ]
        if not choices:
            return gene
        number, positions = choices[
            self.stream.below(len(choices))
        ]  # so that a small detector counts as much
        position = positions[self.stream.below(len(positions))]
        self._imagine(int(conditions[number].pattern[:start], 2))
        self.drafts.write(0, conditions[number].pattern)
        self.drafts.mutate(0, self.message, 0, position, position + 1, 1.0, self.stream)
        conditions[number] = replace(conditions[number], pattern=self.drafts.text(0))
        return replace(gene, classifier=replace(gene.classifier, conditions=tuple(conditions)))

    def cross(self, head: Gene, tail: Gene) -> Gene:
        """One rule up to a point in a payload of its conditions, and the other from there on."""
        ours, theirs = head.classifier.conditions, tail.classifier.conditions
        number, start, length = self.stream.below(len(ours)), self.layout.tag_width, self.layout.length
        self.drafts.write(0, ours[number].pattern)
        if ours[number].pattern[:start] == theirs[number].pattern[:start]:
            self.drafts.write(1, theirs[number].pattern)
            self.drafts.cross(0, 1, start + self.stream.below(length - start), length)
        joined = (*ours[:number], replace(ours[number], pattern=self.drafts.text(0)), *theirs[number + 1 :])
        return replace(tail, classifier=replace(tail.classifier, conditions=joined))


def _random_payload(port: Port, stream: Stream) -> str:
    return "".join(
        field.values[stream.below(len(field.values))][0]
        if field.values
        else "".join("01"[stream.below(2)] for _ in range(field.width))
        for field in port.fields
    )


def _rounded(strength: float) -> float:
    return float(f"{strength:.3g}")
