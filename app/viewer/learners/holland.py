"""Holland's cycle for the panels: pooled bids, the bucket brigade's accounts, and births."""

from collections import defaultdict
from collections.abc import Sequence
from typing import cast

from animat.app.viewer.drawing.text import brief, counted
from animat.app.viewer.learners.cycle import Cycle
from animat.app.viewer.learners.flow import MOST_PARTNERS, Account, Flow, Message, Partner, Pool, Transfer
from animat.app.viewer.learners.rule_list import RuleList, rule_list_by_slot
from animat.app.viewer.learners.view import View, chosen, consequence, detected, turnover
from animat.app.viewer.learners.wording import Pattern, listed, meaning_of
from animat.cfs.births import Birth, Death
from animat.cfs.holland.cycle import Holland
from animat.cfs.holland.notation import parse
from animat.cfs.holland.records.record import REWARD, TAX, HollandRecord, Party, Settlement
from animat.cfs.layout import accepts
from animat.cfs.senses import copied_port

ALL_RULES = "all rules"  # which pay the life tax


class HollandView(View):
    shows_births = True
    worth = "strength"
    sliders = (
        *("exploration", "exploration_steps", "sharpness", "discount", "learning_rate"),
        *("breeding", "crossover", "mutation", "bid_ratio", "allowance", "trace", "hold"),
    )

    def rules(self) -> RuleList:
        return rule_list_by_slot(cast(Holland, self.controller), self.wording)

    def patterns(self, text: str) -> tuple[tuple[Pattern, ...], str]:
        """A condition with # in its tag goes under a port that it could match, a free one if it can."""
        classifier, layout, patterns = parse(text), self.layout, []
        taken = {condition.pattern[: layout.tag_width] for condition in classifier.conditions}
        ports = sorted(
            range(len(layout.ports)), key=lambda n: (n > len(layout.inputs), layout.tag(n) in taken)
        )
        for condition in classifier.conditions:
            tag, payload = condition.pattern[: layout.tag_width], condition.pattern[layout.tag_width :]
            fitting = (n for n in ports if accepts(tag, layout.tag(n)))
            port = next(fitting, len(layout.inputs))
            width = max(layout.ports[port].width, len(payload.rstrip("#0")))
            patterns.append(Pattern(port, tag, payload[:width], condition.negated))
        target = layout.port_of(classifier.action)
        return tuple(patterns), target.role if target else "internal"

    def genealogy(self, cycle: Cycle) -> tuple[Sequence[Birth], Sequence[Death]]:
        return cycle.record.births, cycle.record.deaths

    def place(self, text: str, position: int) -> int:
        """From a position among whole conditions to one among the patterns, which have no padding."""
        condition, offset = divmod(position, self.layout.length)
        lengths = [len(pattern.tag + pattern.bits) for pattern in self.wording(text).patterns] + [0]
        return sum(lengths[:condition]) + min(offset, lengths[min(condition, len(lengths) - 1)])

    def flow(self, cycle: Cycle) -> Flow:
        record: HollandRecord = cycle.record
        messages = self.inputs(cycle)
        messages += [self._posted(message.bits, "rules") for message in record.messages[len(messages) :]]
        pools, births = self._pools(record), self.births(cycle)
        if not any(pool.chosen and pool.message.role == "output" for pool in pools):
            pools += self.obeyed(cycle)
        accounts = [self._settled(cycle, settlement) for settlement in record.settlements]
        total = cycle.rules_before.size if cycle.rules_before else 0
        covered = [birth.rule for birth in births if birth.origin == "covering"]
        made = f" Covering made {listed(covered)}." if covered else ""
        pooled = cast(Holland, self.controller).settings.pooled
        captions = [
            detected(messages),
            f"{len(record.matches)} of {counted(total + len(covered), 'rule')} matched the list.{made}",
            _bidding(record),
            _acting(record, pools) + consequence(cycle),
            _paying(cycle, record, pooled),
            turnover(births, [(death.rule, death.cause) for death in record.deaths]),
        ]
        flow = Flow(messages, pools, captions, heading=f"Matching rules, and their {'pooled ' * pooled}bids")
        flow.accounts, flow.births, flow.active = accounts, births, frozenset(record.active)
        flow.transfers = [] if accounts else transfers_of(record)
        return flow

    def _posted(self, bits: str, source: str = "") -> Message:
        """A message in memory is put in the words of the detector that it was copied from."""
        message, port = self.message(bits, source), copied_port(self.layout, bits)
        if port and cast(Holland, self.controller).population.memory:
            return self.message(bits, source, f"{port.name}: {meaning_of(port, message.payload)}")
        return message

    def _pools(self, record: HollandRecord) -> list[Pool]:
        """In the textbook's economy, offers of one message compete apart, but are shown together."""
        texts = {match.rule: match.text for match in record.matches}
        bids: dict[tuple[str, bool], dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for offer in record.offers:
            bids[offer.message, offer.won][offer.rule] += offer.bid
        active, pools = {offer.message for offer in record.offers if offer.active}, []
        for (bits, won), offers in sorted(bids.items(), key=lambda item: (not item[0][1], item[0][0])):
            main = sorted(offers, key=lambda rule: -offers[rule])[:MOST_PARTNERS]
            partners = [Partner(rule, self.wording(texts[rule]), offers[rule]) for rule in main]
            message = self._posted(bits)
            pools.append(
                Pool(message, sum(offers.values()), won, won and bits in active, partners, len(offers))
            )
        return pools

    def _settled(self, cycle: Cycle, settlement: Settlement) -> Account:
        step, shares = cycle.step - settlement.steps_ago, settlement.shares
        terms = [
            (f"reward of step {step:,}", settlement.reward),
            ("allowance", settlement.allowance),
            ("the next step's bids", sum(bid for _, bid in settlement.bids)),
            ("tax on those bids", -settlement.tax),
            ("their own bids", -sum(share.pledge for share in shares)),
        ]
        parts = {share: share.received - share.pledge - share.fee for share in shares}
        partners = [
            Partner(share.rule, self.wording(share.text), parts[share], f"bid {brief(share.pledge)}")
            for share in sorted(shares, key=lambda share: -abs(parts[share]))[:MOST_PARTNERS]
        ]
        action = f" chose “{partners[0].words.action}”" if partners else " were active"
        action = " set the memory" if settlement.port == "internal" else action
        title = f"The {counted(len(shares), 'rule')} that{action} at step {step:,}"
        title += f"; {len(settlement.earlier)} earlier ones move too" * bool(settlement.earlier)
        name = "profit" if settlement.profit >= 0 else "loss"
        return Account(
            title, [terms[0], *(term for term in terms[1:] if term[1])], name, partners, len(shares)
        )


def transfers_of(record: HollandRecord) -> list[Transfer]:
    """Each payment with its reason. Those between rules come first, and the taxes last."""
    paid: dict[tuple[Party, Party], float] = defaultdict(float)
    for payment in record.transfers:
        paid[payment.payer, payment.payee] += payment.amount
    bids, transfers = {offer.rule: offer.bid for offer in record.offers if offer.active}, []
    for rule in [payer for payer, payee in paid if payee == TAX and isinstance(payer, int)]:
        spent = sum(amount for (payer, _), amount in paid.items() if payer == rule)
        if (life_tax := spent - bids.get(rule, 0)) > 1e-9 * spent:  # all that it paid beyond its bid
            paid[rule, TAX] -= life_tax
            paid[ALL_RULES, TAX] += life_tax
    for (payer, payee), amount in paid.items():
        bid = bids.get(payer, 0) if isinstance(payer, int) else 0
        share = f"{amount / bid:.0%} of its bid of {brief(bid)}" if 0 < amount < 0.999 * bid else "its bid"
        reason = f"{share}, earned by no rule" if payee == TAX else f"{share}, for a message"
        reason = {REWARD: "it was active", ALL_RULES: "a share of each one's strength"}.get(
            str(payer), reason
        )
        transfers += [Transfer(payer, payee, amount, reason)] * bool(amount)
    return sorted(transfers, key=lambda each: (each.payee == TAX, each.payer == REWARD))


def _bidding(record: HollandRecord) -> str:
    if not record.matches:
        return "No rule matched, so there were no bids."
    top = max(record.matches, key=lambda match: match.bid)
    figures = f"a strength of {brief(top.strength)} and a specificity of {top.specificity:.2f}"
    posted = counted(len(record.listed), "message")
    result = (
        f"an auction, weighted by bid, posts {posted}" if record.auctioned else f"the rules post {posted}"
    )
    return (
        f"Rule {top.rule} bid the most, {brief(top.bid)}, from {figures}. The list is cleared, and {result}."
    )


def _acting(record: HollandRecord, pools: list[Pool]) -> str:
    outputs = [pool for pool in pools if pool.posted and pool.message.role == "output"]
    taken = f"The effectors take the output messages off the list, and obey {chosen(outputs)}"
    if any(decision.at_random for decision in record.decisions if decision.port != "internal"):
        return f"No rule offered a command, so chance picked {chosen(outputs)}."
    if any(decision.explored for decision in record.decisions if decision.port != "internal"):
        return f"{taken}, drawn at random in order to explore."
    bid = max((pool.value or 0 for pool in outputs if pool.chosen), default=0)
    rival = max((pool for pool in outputs if not pool.chosen), key=lambda pool: pool.value or 0, default=None)
    against = f" against {brief(rival.value or 0)} for “{rival.message.meaning}”" if rival else ", unopposed"
    return f"{taken}, with {brief(bid)}{against}."


def _paying(cycle: Cycle, record: HollandRecord, pooled: bool) -> str:
    earned = f"This step earned {brief(cycle.outcome.reward, signed=True)}"
    if cycle.frozen:
        return f"{earned}, but learning is frozen, so no strength moved."
    if not pooled:
        return f"{earned} for each active rule. Their bids go to whoever posted what they read."
    if any(settlement.steps_ago == 0 for settlement in record.settlements):
        return f"{earned} and ended the episode, so its rules are paid at once."
    later = f"This step's own reward, {brief(cycle.outcome.reward, signed=True)}, is paid at the next."
    if record.settlements:
        step, reward = cycle.step - 1, brief(record.settlements[0].reward, signed=True)
        return (
            f"The rules of step {step:,} are paid now: its reward of {reward}, and this step's bids. {later}"
        )
    return f"{'No rules went before these, so their bids are tax. ' * bool(record.transfers)}{later}"
