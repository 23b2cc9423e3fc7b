"""Wilson's XCS: the cycle of matching, predicting, acting and learning."""

import dataclasses
from typing import TYPE_CHECKING

from animat.cfs.bits.strings import unpack
from animat.cfs.controller import Controller
from animat.cfs.message_list import MessageList
from animat.cfs.rulefile import RuleFile
from animat.cfs.xcs.action_set import ActionSet
from animat.cfs.xcs.actions import Actions
from animat.cfs.xcs.covering import cover, cover_at_random
from animat.cfs.xcs.exploration import Exploration
from animat.cfs.xcs.genetics import breed, is_due
from animat.cfs.xcs.match_set import TINY, MatchSet
from animat.cfs.xcs.mistakes import Mistakes
from animat.cfs.xcs.parameters import Parameters
from animat.cfs.xcs.population import NONE, Population
from animat.cfs.xcs.record import XcsRecord
from animat.cfs.xcs.reinforcement import update
from animat.cfs.xcs.seeding import fill_from_file, rules_of
from animat.cfs.xcs.subsumption import subsume_action_set
from animat.files.errors import InputError
from animat.jit.random import Stream
from animat.jit.snapshot import array_bytes
from animat.jit.state import kernel, virtual

if TYPE_CHECKING:
    from animat.cfs.xcs.settings import XcsSettings

FIXED_AT_THE_START = ("population", "start", "probes", "mistakes")


class Xcs(Controller):
    saved = (
        "stream",
        "population",
        "exploration",
        "acting",
        "mistakes",
        "action",
        "time",
        "expected",
        "reward",
        "waiting",
        "least_reward",
        "most_reward",
    )

    parameters: Parameters
    stream: Stream
    population: Population
    exploration: Exploration
    matched: MatchSet
    lookahead: MatchSet  # for situations in which it does not act
    acting: ActionSet
    mistakes: Mistakes
    rehearsed: ActionSet
    action: int
    at_random: bool
    time: int  # learning steps so far
    expected: float  # the prediction for the action taken
    reward: float  # what that action earned
    waiting: bool  # the action set still needs the next step's best prediction
    least_reward: float
    most_reward: float

    def __init__(self, settings: "XcsSettings", bus: MessageList, stream: Stream) -> None:
        super().__init__(bus)
        self.settings, self.stream, self.actions = settings, stream, Actions(bus.layout, settings.probes)
        if settings.population < self.actions.commands:
            raise InputError(f"XCS's population must hold a rule for each of {self.actions.commands} actions")
        self.parameters, self.exploration = Parameters(), Exploration()
        self.parameters.take(settings)
        self.population = rules = Population(settings.population, bus.layout, self.actions)
        self.matched, self.lookahead, self.acting = MatchSet(rules), MatchSet(rules), ActionSet(rules)
        self.mistakes, self.rehearsed = Mistakes(settings.mistakes, self.matched.situation), ActionSet(rules)
        if settings.start == "random":
            self.fill_at_random()
        self.size = rules.size
        self.comments: dict[int, str] = {}  # of loaded rules, by id

    @kernel
    def fill_at_random(self) -> None:
        for _ in range(self.parameters.population):
            cover_at_random(self.population, self.lookahead.situation, self.parameters, self.stream)

    @kernel
    def decide(self) -> None:
        matched, parameters, stream = self.matched, self.parameters, self.stream
        self.population.journal.begin(self.recording)
        matched.situation.read(self.bus)
        matched.form()
        explore = False
        if not self.frozen:
            self.exploration.advance(parameters, stream)
            explore = self.exploration.exploring
            if matched.advocated < len(matched.weights):
                cover(matched, self.time, self.first_prediction(), parameters, stream)
        self.exploring = explore and not parameters.by_step
        if self.recording:
            for member in range(matched.count):
                self.population.journal.matched.note(self.population.id[matched.members[member]])
        if self.waiting:
            self.reinforce(self.reward + parameters.discount * matched.best_prediction())
        self.act(self.choose(explore))
        self.size = self.population.size

    def choose(self, explore: bool) -> int:
        matched, stream = self.matched, self.stream
        # Frozen, it cannot cover, and must not be forced into the only action that it knows to be bad.
        cornered = self.frozen and matched.best_prediction() < 0 and matched.advocated < len(matched.weights)
        if cornered or matched.best == NONE:
            self.at_random = True
            return matched.random_action(False, stream)
        self.at_random = explore and stream.chance(self.parameters.random_actions)
        return matched.random_action(True, stream) if self.at_random else matched.best_action(stream)

    def act(self, action: int) -> None:
        rules, acting = self.population, self.acting
        self.action, self.expected = action, self.matched.predictions[action]
        command, probe = divmod(action, rules.actions.probes)
        rules.actions.order(command, self.bus)
        acting.form(self.matched, command, probe)
        if self.recording or rules.actions.probes > 1:
            acting.prune()
            acting.set_amounts(self.bus, self.at_random, self.stream)
        if self.recording:
            for member in range(acting.count):
                rules.journal.acting.note(rules.id[acting.members[member]])

    @kernel
    def learn(self, reward: float, terminated: bool, truncated: bool) -> None:
        if not self.frozen:
            self.least_reward = min(self.least_reward, reward)
            self.most_reward = max(self.most_reward, reward)
            self.exploration.wait = 0 if reward > 0 else self.exploration.wait + 1
        self.reward, self.waiting = reward, True
        if terminated or truncated:
            if not terminated:  # the future was only cut off, so it still counts
                self.lookahead.situation.read(self.bus)
                self.lookahead.form()
                reward += self.parameters.discount * self.lookahead.best_prediction()
            self.reinforce(reward)
            self.exploration.under_way = False
            self.size = self.population.size

    @virtual
    @kernel
    def reinforce(self, payoff: float) -> None:
        """Settle the last action."""
        parameters, mistakes = self.parameters, self.mistakes
        self.error, self.waiting = abs(payoff - self.expected), False
        learning = self.exploring or parameters.by_step
        if self.frozen or not (learning or parameters.update_on_exploit):
            return
        self.pay(self.acting, payoff, learning)
        if learning and len(mistakes.actions):
            punished = self.reward < 0 and self.reward <= parameters.severity * self.least_reward
            mistakes.note(self.acting.situation, self.action, payoff, punished)
            for _ in range(parameters.rehearsals if mistakes.count else 0):
                self.rehearse()

    def rehearse(self) -> None:
        lookahead, mistakes = self.lookahead, self.mistakes
        mistake = mistakes.draw(lookahead.situation, self.stream)
        lookahead.form()
        command, probe = divmod(mistakes.actions[mistake], self.population.actions.probes)
        self.rehearsed.form(lookahead, command, probe)
        self.pay(self.rehearsed, mistakes.payoffs[mistake], True)

    @virtual
    @kernel
    def pay(self, acting: ActionSet, payoff: float, learning: bool) -> None:
        """Update an action set and, on a learning step, let it breed."""
        parameters, threshold = self.parameters, self.error_threshold()
        acting.prune()
        update(acting, payoff, threshold, parameters)
        if parameters.action_set_subsumption:
            subsume_action_set(acting, threshold, parameters)
        if learning:
            self.time += 1
            if is_due(acting, self.time, parameters):
                breed(acting, self.time, threshold, parameters, self.stream)

    def error_threshold(self) -> float:
        """Epsilon 0, in the units of the reward."""
        given, seen = self.parameters.reward_range, self.most_reward - self.least_reward
        return max(self.parameters.error_threshold * (given if given else seen), TINY)

    def first_prediction(self) -> float:
        """What a covering rule expects: a share of the best reward so far, earned on every step."""
        return self.parameters.optimism * self.most_reward / max(1 - self.parameters.discount, 0.001)

    def rules(self) -> RuleFile:
        return rules_of(self.population, self.comments)

    def load(self, rules: RuleFile) -> None:
        rules.check_fits("xcs", self.bus.layout)
        fill_from_file(self.population, rules, self.parameters)
        self.time = int(self.population.time_stamp[self.population.slots()].max(initial=0))
        self.acting.count, self.size = 0, self.population.size
        first = self.population.last_id - self.size + 1
        self.comments = {n: rule.comment for n, rule in enumerate(rules.rules, first) if rule.comment}

    def remember(self) -> list[tuple[int, str]]:
        return list(self.comments.items())

    def recall(self, memo: list[tuple[int, str]]) -> None:
        self.comments = dict(memo)

    def fingerprint(self) -> bytes:
        return array_bytes(self.population)

    def configure(self, settings: "XcsSettings") -> None:
        for name in FIXED_AT_THE_START:
            if getattr(settings, name) != getattr(self.settings, name):
                raise InputError(f"XCS's {name} is fixed at the start of a run")
        self.settings = settings
        self.parameters.take(settings)

    def record(self) -> XcsRecord | None:
        journal = self.population.journal
        if not journal.open:
            return None
        return dataclasses.replace(
            self._describe(self.matched, self.action),
            match_set=journal.matched.read(),
            at_random=self.at_random,
            action_set=journal.acting.read(),
            births=journal.births.read(),
            deaths=journal.deaths.read(),
        )

    def look_ahead(self) -> XcsRecord:
        """What it would do on exploiting in the situation that `lookahead` holds."""
        matched, acting, ids = self.lookahead, ActionSet(self.population), self.population.id
        acting.form(matched, *divmod(max(matched.best, 0), self.actions.probes))
        acting.set_amounts(self.bus, False, self.stream)
        return dataclasses.replace(
            self._describe(matched, None if matched.best == NONE else matched.best),
            match_set=tuple(ids[matched.members[: matched.count]].tolist()),
            action_set=tuple(ids[acting.members[: acting.count]].tolist()),
        )

    def _describe(self, matched: MatchSet, action: int | None) -> XcsRecord:
        return XcsRecord(
            situation=unpack(matched.situation.bits[0], self.population.conditions.length),
            readings=tuple(matched.situation.reals[: len(self.bus.readings)].tolist()),
            actions=self.actions.names(),
            prediction_array=matched.prediction_array(),
            action=action,
            amounts=() if action is None else tuple(self.bus.amounts.tolist()),
        )
