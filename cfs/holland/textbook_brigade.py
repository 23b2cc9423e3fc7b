"""The bucket brigade as Holland gave it: a winner pays its bid to the rules whose messages it read."""

from animat.cfs.holland.bitmaps import NO_MORE
from animat.cfs.holland.bucket_brigade import Brigade
from animat.cfs.holland.classifiers import VACANT
from animat.cfs.holland.constants import UNTAXED
from animat.cfs.holland.observer import OUTSIDE
from animat.cfs.message_list import NO_RULE
from animat.jit.state import kernel


class TextbookBrigade(Brigade):
    """Each winner pays its bid to the posters of the messages that it matched, and gets the whole reward."""

    @kernel
    def pay(self, reward: float, terminated: bool, truncated: bool) -> None:
        winners = self.rounds[self.turn].channels[0]
        rule = NO_MORE
        for _ in range(winners.count):
            rule = winners.next(rule + 1)
            self.pay_suppliers(rule, winners.pledges[rule])
        self.reward(reward)
        if self.rules.settings.life_tax:
            self.tax()

    def tax(self) -> None:
        """Without this, a rule that never matches would keep its parents' strength for ever."""
        rules = self.rules
        for rule in range(rules.capacity):
            if rules.id[rule] != VACANT and rules.strength[rule] > UNTAXED:
                self.transfer(rule, OUTSIDE, rules.settings.life_tax * rules.strength[rule])

    @kernel
    def reward(self, reward: float) -> None:
        winners = self.rounds[self.turn].channels[0]
        rule = NO_MORE
        for _ in range(winners.count):
            rule = winners.next(rule + 1)
            self.transfer(OUTSIDE, rule, reward)

    def pay_suppliers(self, rule: int, bid: float) -> None:
        """A bid is split equally among the messages matched. What no rule gets is tax."""
        situation, matched, supplied = self.rounds[self.turn].situation, 0, 0
        for message in range(situation.count):
            matched += int(self.reads(rule, message))
        share = self.rules.settings.discount / matched
        for message in range(situation.count):
            if situation.posters[message] != NO_RULE and self.reads(rule, message):
                self.transfer(rule, situation.posters[message], share * bid)
                supplied += 1
        self.transfer(rule, OUTSIDE, bid * (1 - self.rules.settings.discount * supplied / matched))

    def reads(self, rule: int, message: int) -> bool:
        rules = self.rules
        for row in range(rules.row(rule, 0), rules.action_row(rule)):
            if rules.patterns.matches(row, self.rounds[self.turn].situation.bits, message):
                return True
        return False

    def transfer(self, payer: int, payee: int, amount: float) -> None:
        rules = self.rules
        if payer != OUTSIDE:
            rules.set_strength(payer, rules.strength[payer] - amount)
        if payee != OUTSIDE:
            rules.set_strength(payee, rules.strength[payee] + amount)
        if self.observer.listening and amount:
            self.observer.paid(payer, payee, amount)
