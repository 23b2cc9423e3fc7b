"""Covering: a default rule for each thing that the system can do. All other rules descend from these."""

from collections.abc import Iterator

from animat.cfs.holland.notation import Classifier, Condition
from animat.cfs.holland.tags import memory_actions
from animat.cfs.layout import Layout


def default_rules(layout: Layout, conditions: int, memory: bool) -> Iterator[Classifier]:
    """Rules of all `#`: one for each command and, with memory, one for each message that it could keep.

    A rule's conditions read the detectors in turn, and then the internal message.
    """
    detectors = [layout.tag(number).ljust(layout.length, "#") for number in range(len(layout.inputs))]
    # The memory's condition starts with no tag, so that it holds even when there is no internal message.
    readers = detectors + ["#" * layout.length] * memory

    def reading(first: int) -> list[str]:
        return [readers[(first + condition) % len(readers)] for condition in range(conditions)]

    # Rules with too few conditions to read everything start from each detector in turn.
    for first in range(len(detectors) if conditions < len(readers) else min(1, len(detectors))):
        for command in _commands(layout):
            yield _rule(reading(first), command)
    if memory:
        *remembering, internal = memory_actions(layout)
        yield _rule([internal, *reading(len(detectors))[1:]], internal)
        for detector, action in enumerate(remembering):
            yield _rule(reading(detector), action)


def _rule(conditions: list[str], action: str) -> Classifier:
    return Classifier(tuple(map(Condition, conditions)), action)


def _commands(layout: Layout) -> list[str]:
    return [
        (layout.tag(number) + bits).ljust(layout.length, "0")
        for number, port in enumerate(layout.ports)
        if port.commands
        for bits, _ in port.fields[0].values
    ]
