"""Wilson's XCS: the cycle of matching, predicting, acting and learning."""

from animat.cfs.message_list import MessageList
from animat.cfs.rule_learner import RuleLearner
from animat.cfs.xcs.discovery.covering import cover, cover_at_random
from animat.cfs.xcs.discovery.genetics import breed, is_due
from animat.cfs.xcs.discovery.subsumption import subsume_action_set
from animat.cfs.xcs.performance.action_set import ActionSet
from animat.cfs.xcs.performance.exploration import Exploration
from animat.cfs.xcs.performance.match_set import TINY, MatchSet
from animat.cfs.xcs.population.actions import Actions
from animat.cfs.xcs.population.classifiers import NONE, Population
from animat.cfs.xcs.population.figures import MAX_COUNT, MAX_PAYOFF
from animat.cfs.xcs.reinforcement import update
from animat.cfs.xcs.replay import ReplayBuffer
from animat.cfs.xcs.settings import XcsSettings
from animat.files.errors import InputError
from animat.jit.random import Stream
from animat.jit.state import bounded, kernel, virtual

MAX_REWARD = 1e100


class Cycle(RuleLearner):
    """The compiled part of `Xcs`."""

    saved = (
        *("stream", "population", "exploration", "acting", "mistakes", "last_guess", "action", "time"),
        *("expected", "reward", "waiting", "least_reward", "most_reward"),
    )

    settings: XcsSettings
    stream: Stream
    population: Population
    exploration: Exploration
    matched: MatchSet
    lookahead: MatchSet  # for situations in which it does not act
    acting: ActionSet
    mistakes: ReplayBuffer
    rehearsed: ActionSet
    action: int = bounded(0, lambda self: self.actions.count - 1)
    last_guess: int = bounded(0, 2**31 - 1)
    time: int = bounded(0, 2 * MAX_COUNT)  # learning steps so far
    expected: float = bounded(-2 * MAX_PAYOFF, 2 * MAX_PAYOFF)  # the prediction for the action taken
    reward: float = bounded(-MAX_REWARD, MAX_REWARD)  # what that action earned
    waiting: bool  # the action set still needs the next step's best prediction
    least_reward: float = bounded(-MAX_REWARD, 0)
    most_reward: float = bounded(0, MAX_REWARD)
    number: int  # among the controllers that share its population

    def __init__(self, settings: XcsSettings, bus: MessageList, stream: Stream) -> None:
        super().__init__(settings, bus)
        self.settings, self.stream, self.actions = settings, stream, Actions(bus.layout, settings.probes)
        if settings.population < self.actions.commands:
            raise InputError(f"XCS's population must hold a rule for each of {self.actions.commands} actions")
        self.exploration = Exploration()
        self.use(Population(settings.population, bus.layout, self.actions))
        self.mistakes = ReplayBuffer(settings.mistakes, self.matched.situation, self.actions.count)
        if settings.start == "random":
            self.fill_at_random()
        self.size = self.population.size

    def use(self, rules: Population) -> None:
        self.population, self.matched, self.lookahead = rules, MatchSet(rules), MatchSet(rules)
        self.acting, self.rehearsed = ActionSet(rules), ActionSet(rules)

    def restored(self) -> None:
        self.size, self.population.journal.open = self.population.size, False

    @kernel
    def fill_at_random(self) -> None:
        for _ in range(self.settings.population):
            cover_at_random(self.population, self.lookahead.situation, self.settings, self.stream)

    @kernel
    def decide(self) -> None:
        matched, settings, stream = self.matched, self.settings, self.stream
        self.population.journal.begin(self.recording, self.number)
        matched.situation.read(self.bus)
        matched.form()
        explore = False
        if not self.frozen:
            self.exploration.advance(settings, stream)
            explore, self.last_guess = self.exploration.exploring, 0
            if matched.advocated < len(matched.weights):
                cover(matched, self.time, self.first_prediction(), settings, stream)
        self.exploring = explore and not settings.by_step
        if self.recording:
            for member in range(matched.count):
                self.population.journal.matched.note(self.population.id[matched.members[member]])
        if self.waiting:
            self.reinforce(self.reward + settings.discount * matched.best_prediction())
        self.act(self.choose(explore))
        self.size = self.population.size

    def choose(self, explore: bool) -> int:
        matched, stream = self.matched, self.stream
        # Frozen, it cannot cover. If all that it knows is bad, an unknown action is the better bet.
        cornered = self.frozen and matched.best_prediction() < 0 and matched.advocated < len(matched.weights)
        if cornered or matched.best == NONE:
            self.at_random = True
            return matched.unadvocated_action(self.guess())
        self.at_random = explore and stream.chance(self.settings.random_actions)
        if self.frozen:
            return matched.first_best_action()
        return matched.random_action(stream) if self.at_random else matched.best_action(stream)

    def guess(self) -> int:
        """The next of a fixed random sequence, so that the same frozen rules always act the same."""
        self.last_guess = (self.last_guess * 1103515245 + 12345) & 0x7FFFFFFF
        return self.last_guess >> 16

    def act(self, action: int) -> None:
        rules, acting = self.population, self.acting
        self.action, self.expected = action, self.matched.predictions[action]
        command, probe = divmod(action, rules.actions.probes)
        rules.actions.order(command, self.bus)
        acting.form(self.matched, command, probe)
        if not self.at_random:
            acting.tally(rules.frozen_uses if self.frozen else rules.uses)
        if self.recording or rules.actions.probes > 1:
            acting.prune()
            acting.set_amounts(self.bus, self.at_random, self.stream)
        if self.recording:
            for member in range(acting.count):
                rules.journal.acting.note(rules.id[acting.members[member]])

    @kernel
    def learn(self, reward: float, terminated: bool, truncated: bool) -> None:
        if not abs(reward) <= MAX_REWARD:
            raise InputError("a reward should be a finite number within 1e+100 of 0")
        if not self.frozen:
            self.least_reward = min(self.least_reward, reward)
            self.most_reward = max(self.most_reward, reward)
            self.exploration.wait = 0 if reward > 0 else self.exploration.wait + 1
        self.reward, self.waiting = reward, True
        if terminated or truncated:
            if not terminated:  # the future was only cut off, so it still counts
                self.lookahead.situation.read(self.bus)
                self.lookahead.form()
                reward += self.settings.discount * self.lookahead.best_prediction()
            self.reinforce(reward)
            self.exploration.under_way = False
            self.size = self.population.size

    @virtual
    @kernel
    def reinforce(self, payoff: float) -> None:
        """Settle the last action."""
        settings, replay = self.settings, self.mistakes
        self.error, self.waiting = abs(payoff - self.expected), False
        learning = self.exploring or settings.by_step
        if self.frozen or not (learning or settings.update_on_exploit):
            return
        self.time += learning
        self.pay(self.acting, payoff, learning)
        if learning and len(replay.actions):
            punished = self.reward < 0 and self.reward <= settings.severity * self.least_reward
            replay.note(self.acting.situation, self.action, payoff, punished)
            for _ in range(settings.rehearsals if replay.count else 0):
                self.rehearse()

    def rehearse(self) -> None:
        lookahead, replay = self.lookahead, self.mistakes
        mistake = replay.draw(lookahead.situation, self.stream)
        lookahead.form()
        command, probe = divmod(replay.actions[mistake], self.population.actions.probes)
        self.rehearsed.form(lookahead, command, probe)
        self.pay(self.rehearsed, replay.payoffs[mistake], True)

    @virtual
    @kernel
    def pay(self, acting: ActionSet, payoff: float, learning: bool) -> None:
        """Update an action set and, on a learning step, let it breed."""
        settings, threshold = self.settings, self.error_threshold()
        acting.prune()
        update(acting, payoff, threshold, settings)
        if settings.action_set_subsumption:
            subsume_action_set(acting, threshold, settings)
        if learning and is_due(acting, self.time, settings):
            breed(acting, self.time, threshold, settings, self.stream)

    def error_threshold(self) -> float:
        """Epsilon 0, in the units of the reward."""
        given, seen = self.settings.given_reward_range, self.most_reward - self.least_reward
        return max(self.settings.error_threshold * (given if given else seen), TINY)

    def first_prediction(self) -> float:
        """What a covering rule expects: a share of the best reward so far, earned on every step."""
        return self.settings.optimism * self.most_reward / max(1 - self.settings.discount, 0.001)
