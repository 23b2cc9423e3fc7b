"""Memory: of the internal messages that won places, one is kept for the next cycle."""

from animat.cfs.holland.bidding import Pools
from animat.cfs.holland.constants import LONGEST_TRIAL, TRIAL_ODDS
from animat.cfs.holland.tags import NONE
from animat.cfs.output_interface import HIGHEST, Conflict
from animat.jit.arrays import Ints, ints
from animat.jit.bits import mix, shift_right, without_lowest
from animat.jit.random import Stream
from animat.jit.state import State, bounded


class Trials(State):
    """How memory explores: it stores a detector's news, and keeps it for a while whatever the bids.

    A message shows its worth only if it is kept until it is needed, which single draws would seldom do.
    Rare news is tried most, since what a detector says all the time needs no remembering.
    """

    saved = ("latest", "news", "steps", "trials", "trial_steps", "left")

    pools: Pools
    stream: Stream
    latest: Ints  # for each detector, a hash of its latest payload
    news: Ints = bounded(0, 2**62)  # for each detector, how often it has had news
    steps: int = bounded(0, 2**62)
    trials: int = bounded(0, 2**62)
    trial_steps: int = bounded(0, 2**62)  # how many steps those trials took in all
    left: int = bounded(0, LONGEST_TRIAL)  # the steps that are left of the trial under way

    def __init__(self, pools: Pools, stream: Stream) -> None:
        self.pools, self.stream = pools, stream
        self.latest, self.news = ints(pools.rules.tags.detectors), ints(pools.rules.tags.detectors)

    def choose(self, exploration: float) -> int:
        """The pool that a trial keeps in this step, or NONE."""
        pools, first, self.steps = self.pools, self.pools.rules.tags.commands, self.steps + 1
        keeping, detector = pools.pool_of[first + len(self.news)], self.draw_news(exploration)
        if self.left and keeping != NONE:
            self.left, self.trial_steps = self.left - 1, self.trial_steps + 1
            return int(keeping)
        self.left = 0
        if detector == NONE:
            return NONE
        self.left = self.stream.below(LONGEST_TRIAL)
        self.trials, self.trial_steps = self.trials + 1, self.trial_steps + 1
        storing = pools.pool_of[first + detector]  # There is none if that message is in memory already.
        return int(keeping if storing == NONE else storing)

    def draw_news(self, exploration: float) -> int:
        """The detector whose news is to be tried, or NONE. The rarer its news, the more trials it gets."""
        odds, rarities, drawn = TRIAL_ODDS * exploration, 0.0, NONE
        usual_length = (self.trial_steps + 1) / (self.trials + 1)
        trials_due = self.steps * odds / (odds + usual_length)
        for detector in range(len(self.news)):
            rarities += 1 / (self.news[detector] + 1)
        for detector in range(len(self.news)):
            if self.has_news(detector):
                self.news[detector] += 1
                rarity = 1 / self.news[detector] / rarities
                chosen = self.stream.chance(trials_due * rarity / self.news[detector])
                if chosen and (drawn == NONE or self.news[detector] < self.news[drawn]):
                    drawn = detector
        return drawn

    def has_news(self, detector: int) -> bool:
        """Whether its message has changed, or memory is empty. Among several, all zeros is no news."""
        bits = self.pools.situation.bits
        payload = shift_right(bits[detector, 0], self.pools.rules.tags.width)
        for word in range(1, bits.shape[1]):
            payload = mix(payload) ^ bits[detector, word]
        changed, self.latest[detector] = payload != self.latest[detector], payload
        return bool((changed or not self.pools.holding) and (payload != 0 or len(self.news) == 1))


class Memory(State):
    """It draws a message by bid, as an effector draws a command, unless a trial is under way."""

    saved = ("trials",)

    pools: Pools
    terms: Conflict  # the effectors' terms
    conflict: Conflict
    trials: Trials

    def __init__(self, pools: Pools, terms: Conflict, places: int, stream: Stream) -> None:
        self.pools, self.terms, self.conflict = pools, terms, Conflict(places, stream)
        self.trials = Trials(pools, stream)

    def choose(self, winners: Ints, count: int) -> int:
        """The pool to keep, or NONE if no winner is an internal message."""
        pools, conflict = self.pools, self.conflict
        conflict.count, conflict.power = 0, self.terms.power
        for place in range(count):
            if pools.channel[winners[place]] == pools.rules.tags.internal:
                conflict.add(winners[place], pools.bid[winners[place]])
        if not conflict.count:
            return NONE
        if conflict.power == HIGHEST:
            return self.first_of_highest()
        tried = self.trials.choose(self.terms.exploration)
        conflict.explored = conflict.offers(tried)
        return tried if conflict.explored else conflict.draw()

    def first_of_highest(self) -> int:
        """A tie goes to the message that sorts first, so that the order of the rules does not matter."""
        conflict = self.conflict
        conflict.keep_highest()
        first = conflict.options[0]
        for entry in range(1, conflict.count):
            if self.sorts_before(conflict.options[entry], first):
                first = conflict.options[entry]
        return int(first)

    def sorts_before(self, pool: int, other: int) -> bool:
        messages = self.pools.message
        for word in range(messages.shape[1]):
            differing = messages[pool, word] ^ messages[other, word]
            if differing:
                return bool(messages[other, word] & (differing ^ without_lowest(differing)))
        return False
