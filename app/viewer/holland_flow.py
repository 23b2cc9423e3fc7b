"""Holland's cycle as a flow, and in words."""

from collections import defaultdict
from itertools import chain

from animat.app.viewer.census import wording
from animat.app.viewer.cycle import Cycle
from animat.app.viewer.flow import (
    MOST_BIDDERS,
    Bidder,
    Flow,
    Note,
    Option,
    chosen,
    consequence,
    detected,
    effector_options,
    input_notes,
    listed,
    news_of,
    note_of,
)
from animat.app.viewer.lettering import brief, counted
from animat.cfs.holland.notation import parse
from animat.cfs.holland.record import HollandRecord, Match
from animat.cfs.layout import Layout, accepts

NEXT_LIST = "next list"  # the port of every option that is not an effector's
WAYS = {
    "covering": "Covering made",
    "breeding": "Breeding made",
    "bankrupt": "Bankruptcy removed",
    "replaced": "Newcomers replaced",
    "blamed": "A mistake on probation removed",
}


def holland_news(record: HollandRecord) -> str:
    births = [(birth.rule, WAYS.get(birth.origin, "Chance made")) for birth in record.births]
    return news_of(births, [(death.rule, WAYS.get(death.cause, "Out went")) for death in record.deaths])


def holland_flow(cycle: Cycle, record: HollandRecord) -> Flow:
    notes = input_notes(cycle)
    notes += [
        note_of(message.bits, cycle.layout, message.poster) for message in record.messages[len(notes) :]
    ]
    options, active = _options(cycle, record), record.active
    matches = sorted(record.matches, key=lambda match: -match.bid)
    winners = {offer.rule for offer in record.winners}
    leading = [
        [m for m in matches if (m.rule in active) + (m.rule in winners) == rank][:MOST_BIDDERS]
        for rank in (2, 1, 0)
    ]
    receipts: dict[int | None, float] = defaultdict(float)
    for payment in record.payments:
        receipts[payment.payee] += payment.amount
    return Flow(
        notes,
        options,
        _captions(cycle, record, notes, options, matches),
        headings=("Matching rules", "Effectors"),
        bidders=[
            _bidder(cycle, record, match, options) for match in sorted(chain(*leading), key=lambda m: -m.bid)
        ],
        matched=len(matches),
        receipts=dict(receipts),
        transfers=list(dict.fromkeys((payment.payer, payment.payee) for payment in record.payments)),
    )


def _asked(message: str, layout: Layout) -> tuple[str, str]:
    """The port and the name of the option that a message asks for."""
    port = layout.port_of(message)
    if port and port.role == "output":
        return port.name, ", ".join(layout.words(message))
    return NEXT_LIST, message[layout.tag_width :]


def _options(cycle: Cycle, record: HollandRecord) -> list[Option]:
    sums = {(decision.port, name): total for decision in record.decisions for name, total in decision.sums}
    options = [
        Option(o.port, o.role, o.name, sums.get((o.port, o.name)), o.chosen) for o in effector_options(cycle)
    ]
    bids: dict[str, float] = defaultdict(float)
    posted = set()
    for offer in record.winners:
        port, name = _asked(offer.message, cycle.layout)
        if port == NEXT_LIST:
            bids[name] += offer.bid
            posted |= {name} if offer.active else set()
    return options + [Option(NEXT_LIST, "internal", name, bid, name in posted) for name, bid in bids.items()]


def _bidder(cycle: Cycle, record: HollandRecord, match: Match, options: list[Option]) -> Bidder:
    offers = [offer for offer in record.offers if offer.rule == match.rule]
    asked = {_asked(offer.message, cycle.layout) for offer in offers if offer.won}
    classifier, active = parse(match.text), any(offer.active for offer in offers)
    patterns = [condition.pattern for condition in classifier.conditions if not condition.negated]
    port, rules = cycle.layout.port_of(classifier.action), cycle.rules_after
    slot = rules.slot(match.rule) if rules else None
    now = f" to {rules.cell('strength', slot)}" if rules and slot is not None else ", then removed"
    return Bidder(
        match.rule,
        wording("holland", match.text, cycle.layout),
        port.role if port else "internal",
        match.bid,
        won=bool(asked),
        active=active,
        reads=tuple(n for n, m in enumerate(record.messages) if any(accepts(p, m.bits) for p in patterns)),
        options=tuple(n for n, option in enumerate(options) if (option.port, option.name) in asked),
        change=f"strength {brief(match.strength)}{now}" if active and not cycle.frozen else "",
    )


def _captions(
    cycle: Cycle, record: HollandRecord, notes: list[Note], options: list[Option], matches: list[Match]
) -> list[str]:
    total = cycle.rules_before.size if cycle.rules_before else 0
    covered = [birth.rule for birth in record.births if birth.origin == "covering"]
    made = f" Covering made {listed(covered)}." if covered else ""
    return [
        detected(notes),
        f"{len(matches)} of {counted(total + len(covered), 'rule')} had every condition met.{made}",
        _bidding(record, matches),
        _acting(cycle, record, options) + consequence(cycle),
        _paying(cycle, record),
        holland_news(record) or "No rule was born or removed in this cycle.",
    ]


def _bidding(record: HollandRecord, matches: list[Match]) -> str:
    if not matches:
        return "No rule matched, so there were no bids."
    top, offers = matches[0], counted(len(record.offers), "offer")
    auction = f"An auction, weighted by bid, gave places to {len(record.winners)} of {offers}."
    result = auction if record.auctioned else f"The list had room for {offers}."
    figures = f"a strength of {brief(top.strength)} and a specificity of {top.specificity:.2f}"
    return f"#{top.rule} bid the most, {brief(top.bid)}, from {figures}. {result}"


def _acting(cycle: Cycle, record: HollandRecord, options: list[Option]) -> str:
    outputs = [option for option in options if option.role == "output"]
    active = sorted((offer for offer in record.offers if offer.active), key=lambda offer: -offer.bid)
    drivers, posters = (
        [*dict.fromkeys(o.rule for o in active if (_asked(o.message, cycle.layout)[0] == NEXT_LIST) == side)]
        for side in (False, True)
    )
    posted = f" {listed(posters)} posted to the next list." * bool(posters)
    if not drivers:
        return f"No winning bid was for {chosen(outputs)}: chance picked it.{posted}"
    backing = max(option.value or 0 for option in outputs if option.chosen)
    rivals = [f"{brief(o.value)} for “{o.name}”" for o in outputs if o.value and not o.chosen]
    share = (
        f", with support of {brief(backing)} against {' and '.join(rivals[:2])}" if rivals else ", unopposed"
    )
    return f"{listed(drivers)} chose {chosen(outputs)}{share}.{posted}"


def _paying(cycle: Cycle, record: HollandRecord) -> str:
    reward = brief(record.reward, signed=True)
    if cycle.frozen or not record.active:
        why = "learning is frozen" if cycle.frozen else "no rule was active"
        return f"The step earned {reward}, but {why}, so no strength moved."
    bids = sum({offer.rule: offer.bid for offer in record.offers if offer.active}.values())
    taxes = sum(payment.amount for payment in record.payments if payment.payer is not None) - bids
    taxed = f" Taxes took {brief(taxes)}." * (taxes > 1e-6 * bids)
    received = [payment for payment in record.payments if payment.payee is not None]
    suppliers = list(dict.fromkeys(payment.payee for payment in received if payment.payee))
    passed = f" Suppliers {listed(suppliers)} received {brief(sum(p.amount for p in received))} in all."
    paid = f"{counted(len(record.active), 'active rule')} paid {brief(bids)} in bids"
    each = "each " * (len(record.active) > 1)
    return f"{paid}, and {each}earned the reward, {reward}.{passed * bool(suppliers)}{taxed}"
