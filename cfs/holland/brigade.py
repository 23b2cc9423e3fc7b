"""The bucket brigade: active rules pay their bids to their suppliers, and earn the reward."""

from animat.cfs.holland.journal import Journal
from animat.cfs.holland.messages import MessageBuffer, Winners
from animat.cfs.holland.rules import NOBODY, Rules
from animat.jit.arrays import Floats, Ints, floats, ints
from animat.jit.state import State

STARVING_TAX = 0.2  # of an active rule's strength


class Brigade(State):
    """It keeps the rules that were last active. One that posts several messages is still active once."""

    saved = ("count", "active", "active_ids", "bids", "earned")

    rules: Rules
    messages: MessageBuffer
    journal: Journal
    count: int
    active: Ints  # their slots
    active_ids: Ints
    bids: Floats  # what each paid
    earned: float  # the reward that each got

    def __init__(self, places: int, rules: Rules, messages: MessageBuffer, journal: Journal) -> None:
        self.rules, self.messages, self.journal = rules, messages, journal
        self.active, self.active_ids, self.bids = ints(places), ints(places), floats(places)

    def pay(self, winners: Winners) -> None:
        rules = self.rules
        if not rules.tuning.pay_posters:
            self.pay_previous(winners.mean_active_bid())
        self.enlist(winners)
        for place in range(self.count):
            rule, bid = self.active[place], self.bids[place]
            if rules.tuning.pay_posters:
                self.pay_posters(rule, bid)
            else:
                self.charge(rule, bid)

    def pay_previous(self, mean_bid: float) -> None:
        """The rules active a step earlier brought about what the detectors now report."""
        rules = self.rules
        payment, caution = rules.tuning.discount * mean_bid, rules.tuning.caution
        for place in range(self.count):
            rule = self.active[place]
            if rules.id[rule] == self.active_ids[place]:
                self.credit(NOBODY, rule, payment)
                if caution:
                    self.charge(rule, caution * max(0.0, self.bids[place] - self.earned - payment))

    def enlist(self, winners: Winners) -> None:
        rules, count, now = self.rules, 0, self.rules.clock
        for winner in range(winners.count):
            rule = winners.rule[winner]
            # Written whether or not it counts, since a branch here would often be mispredicted.
            self.active[count], self.active_ids[count], self.bids[count] = (
                rule,
                rules.id[rule],
                winners.bid[winner],
            )
            counts = int(winners.active[winner] & (rules.last_active[rule] != now))
            rules.last_active[rule] = max(rules.last_active[rule], now * counts)
            rules.uses[rule] += counts
            count += counts
        self.count, self.earned = count, 0.0

    def pay_posters(self, rule: int, bid: float) -> None:
        """Share a bid equally among the messages matched. What no living rule gets goes to the detectors."""
        rules, messages = self.rules, self.messages
        matched = supplied = 0
        for message in range(messages.count):
            matched += int(self.reads(rule, message))
        for message in range(messages.count):
            poster, poster_id = messages.poster[message], messages.poster_id[message]
            if poster_id != NOBODY and rules.id[poster] == poster_id and self.reads(rule, message):
                share = rules.tuning.discount * bid / matched
                rules.gain(rule, -share)
                self.credit(rules.id[rule], poster, share)
                supplied += 1
        self.charge(rule, bid * (1 - rules.tuning.discount * supplied / matched))

    def reads(self, rule: int, message: int) -> bool:
        rules = self.rules
        for row in range(rules.row(rule, 0), rules.action_row(rule)):
            if rules.patterns.matches(row, self.messages.bits, message):
                return True
        return False

    def charge(self, rule: int, amount: float) -> None:
        self.rules.gain(rule, -amount)
        if self.journal.open:
            self.journal.paid(self.rules.id[rule], NOBODY, amount)

    def credit(self, payer_id: int, rule: int, amount: float) -> None:
        self.rules.gain(rule, amount)
        if self.journal.open:
            self.journal.paid(payer_id, self.rules.id[rule], amount)

    def reward(self, reward: float) -> None:
        self.earned += reward
        for place in range(self.count):
            self.rules.gain(self.active[place], reward)

    def tax(self) -> None:
        """Whatever keeps the system starving soon loses its hold."""
        for place in range(self.count):
            rule = self.active[place]
            self.charge(rule, STARVING_TAX * max(self.rules.strength[rule], 0.0))
