"""The bucket brigade: active rules pay their bids to their suppliers, and earn the reward."""

from animat.cfs.holland.journal import Journal
from animat.cfs.holland.messages import MessageList, Winners
from animat.cfs.holland.rules import NOBODY, Rules
from animat.jit.arrays import Floats, Ints, floats, ints
from animat.jit.state import State


class Brigade(State):
    transient = ("journal", "messages", "bids")

    rules: Rules
    messages: MessageList
    journal: Journal
    count: int  # of active rules. One that posts several messages is still active once.
    active: Ints  # their slots
    active_ids: Ints
    bids: Floats  # what each paid
    suppliers: int  # the same for the cycle before
    supplier: Ints
    supplier_ids: Ints

    def __init__(self, places: int, rules: Rules, messages: MessageList, journal: Journal) -> None:
        self.rules, self.messages, self.journal, self.bids = rules, messages, journal, floats(places + 1)
        self.active, self.active_ids, self.supplier, self.supplier_ids = (ints(places + 1) for _ in range(4))

    def pay(self, winners: Winners) -> None:
        rules = self.rules
        self.enlist(winners)
        total = 0.0
        for payer in range(self.count):
            rule, bid = self.active[payer], self.bids[payer]
            rules.set_strength(rule, rules.strength[rule] - bid)
            rules.uses[rule] += 1
            total += bid
            if rules.tuning.pay_posters:
                self.pay_posters(rule, bid)
            elif self.journal.open:
                self.journal.paid(rules.id[rule], NOBODY, bid)
        if self.count and not rules.tuning.pay_posters:
            self.pay_previous(total / self.count)

    def enlist(self, winners: Winners) -> None:
        """The rules that were active become the suppliers, and the winners' take their place."""
        rules, count = self.rules, 0
        self.suppliers = self.count
        for place in range(self.count):
            self.supplier[place], self.supplier_ids[place] = self.active[place], self.active_ids[place]
        for winner in range(winners.count):
            rule = winners.rule[winner]
            self.active[count], self.active_ids[count], self.bids[count] = (
                rule,
                rules.id[rule],
                rules.bid[rule],
            )
            count += int(winners.active[winner] & (rules.last_active[rule] != rules.clock))
            rules.last_active[rule] = max(rules.last_active[rule], rules.clock * int(winners.active[winner]))
        self.count = count

    def pay_previous(self, mean_bid: float) -> None:
        """The rules active a step earlier brought about what the detectors now report."""
        for place in range(self.suppliers):
            self.credit(self.supplier[place], self.supplier_ids[place], NOBODY, mean_bid)

    def pay_posters(self, rule: int, bid: float) -> None:
        """Share a bid equally among the messages that the rule matched."""
        messages, matched = self.messages, 0
        for message in range(messages.count):
            matched += int(self.reads(rule, message))
        for message in range(messages.count):
            if self.reads(rule, message):
                self.credit(
                    messages.poster[message], messages.poster_id[message], self.rules.id[rule], bid / matched
                )

    def reads(self, rule: int, message: int) -> bool:
        rules = self.rules
        for row in range(rules.row(rule, 0), rules.action_row(rule)):
            if rules.patterns.matches(row, self.messages.bits, message):
                return True
        return False

    def credit(self, rule: int, rule_id: int, payer_id: int, due: float) -> None:
        """Pay a supplier its discounted due. What a detector or a dead rule is owed leaves the system."""
        rules = self.rules
        amount = 0.0
        if rule_id != NOBODY and rules.id[rule] == rule_id:
            amount = rules.tuning.discount * due
            rules.set_strength(rule, rules.strength[rule] + amount)
            if self.journal.open:
                self.journal.paid(payer_id, rule_id, amount)
        if self.journal.open and payer_id != NOBODY and amount < due:
            self.journal.paid(payer_id, NOBODY, due - amount)

    def reward(self, reward: float) -> None:
        rules = self.rules
        for place in range(self.count):
            rules.set_strength(self.active[place], rules.strength[self.active[place]] + reward)
