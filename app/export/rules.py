"""Frozen rules as the templates need them: each with its numbers worked out, and its sentence."""

from dataclasses import dataclass
from functools import cached_property

from pydantic import ValidationError

from animat.cfs.holland import storage
from animat.cfs.holland.notation import Classifier
from animat.cfs.holland.settings import USUAL_PLACES
from animat.cfs.layout import Layout, Real
from animat.cfs.rulefile import Rule, RuleFile
from animat.cfs.xcs.performance.match_set import TINY
from animat.cfs.xcs.population.actions import Actions, commanded
from animat.cfs.xcs.population.figures import Figures
from animat.cfs.xcs.settings import XcsSettings
from animat.cfs.xcs.text.notation import Parts, parse
from animat.files.errors import InputError, notice


def _words(rule: Rule, file: RuleFile) -> str:
    return str(file.notation.sentence(rule, file.layout)) + f"  ({rule.comment})" * bool(rule.comment)


@dataclass(frozen=True)
class HollandRule:
    words: str
    classifier: Classifier
    bid: float
    command: int | None  # the one that it always gives, numbered through all the effectors


class HollandRules:
    template = "holland"

    def __init__(self, file: RuleFile, layout: Layout) -> None:
        options = storage.options_of(file)
        if options.get("support") == "best":
            raise InputError("these rules do not add up their bids; run `animat condense` first", file.source)
        if options.get("support") == "drawn":
            notice(
                "the export adds up every bid, where the simulator draws a few, so it may choose otherwise",
                file.source,
            )
        if options.get("economy") == "textbook":
            cause = "the textbook's rules choose by chance even when frozen, so they cannot be exported"
            raise InputError(cause, file.source)
        self.layout, self.commanded, self.amounts = layout, list(layout.outputs), list[Real]()
        self.memory = options.get("memory") == "yes"
        # The start of the message that gives each command: its effector's tag, then its number.
        self.spellings = [
            layout.tag(tag) + f"{command:0{port.width}b}"
            for tag, port in enumerate(layout.ports)
            for command in range(len(port.commands))
        ]
        self.places = max(USUAL_PLACES, len(self.spellings) + len(layout.inputs) + 1)
        self.rules = [
            HollandRule(
                _words(rule, file),
                entry.classifier,
                storage.bid_of(entry, layout),
                self._command(entry.classifier),
            )
            for rule, entry in zip(file.rules, storage.read_entries(file, layout.length))
        ]

    def _command(self, classifier: Classifier) -> int | None:
        return next((n for n, bits in enumerate(self.spellings) if classifier.action.startswith(bits)), None)

    @cached_property
    def posts(self) -> bool:
        """Whether any rule can post something other than a fixed command."""
        return any(rule.command is None for rule in self.rules)

    @cached_property
    def most_kept(self) -> int:
        """How many internal messages can be on the list at once."""
        actions = self._other_actions()
        if self.memory or not actions:
            return min(len(actions), 1)
        return self.places if any("#" in action for action in actions) else min(len(actions), self.places)

    @cached_property
    def most_offered(self) -> int:
        """How many different messages, other than commands, can be offered in one step."""
        sources = len(self.layout.inputs) + self.most_kept
        return sum(sources if "#" in action else 1 for action in self._other_actions())

    def _other_actions(self) -> set[str]:
        return {rule.classifier.action for rule in self.rules if rule.command is None}


@dataclass(frozen=True)
class XcsRule:
    words: str
    parts: Parts
    choice: int  # of one command for each effector
    probes: int  # a bit for each that it advocates
    actions: list[int]  # its choice, at each of those probes
    prediction: float
    weight: float


class XcsRules:
    template = "xcs"

    def __init__(self, file: RuleFile, layout: Layout) -> None:
        probes = file.options.get("probes", XcsSettings().probes)
        try:
            settings = XcsSettings.model_validate({"probes": probes})
        except ValidationError:
            raise InputError(f"@option probes cannot be '{probes}'", file.source) from None
        actions = Actions(layout, settings.probes)
        self.commanded, self.amounts = commanded(layout), actions.amounts
        self.points = actions.points.tolist()
        self.orders = [[order for order in orders if order >= 0] for orders in actions.orders.tolist()]
        self._choices = {actions.bits(choice): choice for choice in range(actions.commands)}
        self.rules = [self._rule(rule, _words(rule, file)) for rule in file.rules]

    def _rule(self, rule: Rule, words: str) -> XcsRule:
        parts, figures = parse(rule), Figures.read(rule)
        choice, probes = self._choices[parts.action], self._probes(parts)
        mask, actions = sum(1 << probe for probe in probes), [choice * len(self.points) + p for p in probes]
        return XcsRule(words, parts, choice, mask, actions, figures.prediction, figures.fitness + TINY)

    def _probes(self, parts: Parts) -> list[int]:
        """Those inside a rule's amounts or, if there are none, the nearest."""
        misses = [
            sum(max(low - amount, amount - high, 0.0) for amount, (low, high) in zip(point, parts.amounts))
            for point in self.points
        ]
        least = min(misses)
        return [probe for probe, miss in enumerate(misses) if miss == least]
