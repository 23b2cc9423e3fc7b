"""Holland's classifier system: the cycle that joins its parts."""

import math
from typing import TYPE_CHECKING, Any

from animat.cfs.controller import Controller
from animat.cfs.holland.appetite import Appetite
from animat.cfs.holland.auction import Auction
from animat.cfs.holland.brigade import Brigade
from animat.cfs.holland.choice import Choice
from animat.cfs.holland.covering import Covering
from animat.cfs.holland.genetic import Genetics
from animat.cfs.holland.journal import Journal
from animat.cfs.holland.messages import MessageBuffer, Winners
from animat.cfs.holland.mistakes import Mistakes
from animat.cfs.holland.offers import Offers
from animat.cfs.holland.record import HollandRecord
from animat.cfs.holland.rules import Rules
from animat.cfs.holland.shaping import Shaping
from animat.cfs.holland.storage import KIND, as_file, fill, read_entries
from animat.cfs.holland.tags import Tags
from animat.cfs.holland.textbook import BlindDiscovery
from animat.cfs.holland.tuning import FIXED, Tuning
from animat.cfs.holland.turnover import Turnover
from animat.cfs.message_list import MessageList
from animat.cfs.rulefile import RuleFile
from animat.files.errors import InputError
from animat.jit.random import Stream
from animat.jit.state import kernel

if TYPE_CHECKING:
    from animat.cfs.holland.settings import HollandSettings


class Holland(Controller):
    saved = ("stream", "population", "winners", "brigade", "appetite", "mistakes", "covering")

    stream: Stream
    tuning: Tuning
    population: Rules
    messages: MessageBuffer
    offers: Offers
    auction: Auction
    winners: Winners
    choice: Choice
    brigade: Brigade
    appetite: Appetite
    mistakes: Mistakes
    turnover: Turnover
    covering: Covering
    genetics: Genetics
    blind: BlindDiscovery
    journal: Journal

    @kernel
    def decide(self) -> None:
        rules, journal = self.population, self.journal
        journal.open = self.recording
        if journal.open:
            journal.begin()
        self.messages.refill(self.bus.inputs, self.winners)
        self.offers.collect()
        if not self.frozen:
            rules.clock += 1
            self.covering.cover()
        self.auction.hold()
        self.winners.post(rules, self.messages.bits)
        self.choice.settle(self.frozen, self.frozen and self.stuck())
        for effector in range(len(self.output.commands)):
            self.output.commands[effector] = self.choice.chosen[effector]
        if journal.open:
            journal.decided()
        if self.frozen:
            self.brigade.count = 0
        else:
            self.brigade.pay(self.winners)
            self.covering.watch(self.brigade)
        self.size = rules.count

    @kernel
    def learn(self, reward: float, terminated: bool, truncated: bool) -> None:
        if not math.isfinite(reward):
            raise InputError("the reward is not a finite number")
        if self.journal.open:
            self.journal.rewarded(reward)
        if self.frozen:
            self.appetite.wait = 0 if reward > 0 else self.appetite.wait + 1
        else:
            self.reinforce(reward, terminated or truncated)
            self.breed()
            self.size = self.population.count
        if terminated or truncated:
            self.winners.count = self.brigade.count = self.appetite.wait = 0

    def stuck(self) -> bool:
        """Frozen rules cannot be taxed out of a rut. A program, whose rules have no uses, is left to it."""
        winners = self.winners
        return self.appetite.starving() and winners.count > 0 and self.population.uses[winners.rule[0]] > 0

    def reinforce(self, reward: float, ended: bool) -> None:
        appetite = self.appetite
        if self.tuning.cover_unmatched and appetite.usual_reward == 0 and reward > 0:
            self.covering.rescale(reward)
        if self.mistakes.room:
            self.mistakes.note(self.output.commands, reward, ended)
        appetite.note(reward)
        self.brigade.reward(reward)
        if appetite.starving():
            self.brigade.tax()
        if self.tuning.bankruptcy:
            self.turnover.remove_bankrupt(self.brigade)
        if appetite.punished(reward) and len(self.output.commands) == 1:  # of several, none can be blamed
            self.turnover.remove_blamed(self.offers.satisfied, self.choice.chosen[0])

    def breed(self) -> None:
        if self.tuning.breeding and self.stream.chance(self.tuning.breeding):
            if self.tuning.breed_from_all:
                self.blind.breed()
            else:
                self.genetics.breed()

    def __init__(self, settings: "HollandSettings", bus: MessageList, tags: Tags, stream: Stream) -> None:
        super().__init__(bus)
        self.settings, self.tags, self.stream, self.tuning = settings, tags, stream, Tuning(settings)
        self.comments: dict[int, str] = {}
        self._assemble(settings.max_rules, settings.conditions or max(1, len(bus.inputs) + settings.memory))
        if settings.initial_rules:
            self.blind.add_random_rules(round(settings.initial_rules * settings.max_rules))
            self.size = self.population.count

    def _assemble(self, capacity: int, conditions: int) -> None:
        """Make the parts, all empty."""
        tags, stream, places, inputs = self.tags, self.stream, self.settings.places, len(self.bus.inputs)
        self.population = rules = Rules(capacity, conditions, tags, self.tuning)
        self.messages, self.winners = (
            MessageBuffer(inputs + places, tags.length),
            Winners(places, tags.length),
        )
        self.offers = Offers(rules, self.messages)
        self.auction = Auction(self.offers, self.winners, stream)
        self.choice = Choice(self.bus, tags, self.tuning, self.winners, stream)
        self.journal = Journal(self.offers, self.choice)
        self.brigade = Brigade(places, rules, self.messages, self.journal)
        self.appetite = Appetite(self.tuning)
        self.mistakes = Mistakes(
            self.settings.mistakes, self.bus.inputs, tags.internal, tags.length, self.messages, self.appetite
        )
        self.turnover = Turnover(rules, self.journal, stream)
        self.covering = Covering(self.offers, Shaping(rules, self.mistakes, stream), self.turnover, stream)
        self.genetics, self.blind = Genetics(self.covering, stream), BlindDiscovery(self.turnover, stream)

    def rules(self) -> RuleFile:
        return as_file(self.population, self.comments)

    def load(self, rules: RuleFile) -> None:
        """Replace the rules, and forget all that was learned or remembered with the old ones."""
        rules.check_fits(KIND, self.tags.layout)
        entries = read_entries(rules, self.tags.length)
        conditions = len(entries[0].classifier.conditions) if entries else self.population.conditions
        self._assemble(max(self.settings.max_rules, len(entries)), conditions)
        fill(self.population, entries)
        self.comments = {number: rule.comment for number, rule in enumerate(rules.rules, 1) if rule.comment}
        self.size = len(entries)

    def configure(self, settings: "HollandSettings") -> None:
        for name in FIXED:
            if getattr(settings, name) != getattr(self.settings, name):
                raise InputError(f"holland.{name} is fixed at the start of a run")
        self.settings = settings
        self.tuning.take(settings)
        self.population.restored()  # bids follow from the settings

    def record(self) -> HollandRecord | None:
        return self.journal.record()

    def remember(self) -> Any:
        rules = self.population
        return {
            "capacity": rules.capacity,
            "conditions": rules.conditions,
            "comments": [*self.comments.items()],
        }

    def recall(self, memo: Any) -> None:
        self._assemble(memo["capacity"], memo["conditions"])
        self.comments = dict(memo["comments"])
