"""Matching, the auction and the brigade, through a machine that runs rule files by themselves."""

import itertools
import random
from collections import Counter
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat.cfs.holland.machine import Machine
from animat.cfs.holland.notation import parse
from animat.cfs.rulefile import parse_rules
from animat.files.errors import InputError

MESSAGES = ["0101", "1010", "1111"]
THREE_RULES = "11##, ~110# / 00##\n#1##, ~110# / ###0\n1###, ~1110 / 0##0"


def machine(text, messages=(), **options):
    made = Machine(parse_rules(text), **options)
    made.post(messages)
    return made


def strengths(made):
    return [rule.figures["strength"] for rule in made.rules().rules]


def naive_offers(lines, messages):
    def matching(pattern):
        return [m for m in messages if all(symbol in ("#", bit) for symbol, bit in zip(pattern, m))]

    offers = []
    for number, rule in enumerate(map(parse, lines), 1):
        if all(bool(matching(c.pattern)) != c.negated for c in rule.conditions):
            for message in matching(rule.conditions[0].pattern):
                offers.append((number, "".join(b if s == "#" else s for s, b in zip(rule.action, message))))
    return offers


def random_program(rng, length, conditions, rules):
    def pattern(specified):
        symbols = ["#"] * length
        for position in rng.sample(range(length), min(length, specified)):
            symbols[position] = rng.choice("01")
        return "".join(symbols)

    def line():
        others = [rng.choice(["", "", "~"]) + pattern(rng.randrange(4)) for _ in range(conditions - 1)]
        return f"{', '.join([pattern(rng.randrange(4)), *others])} / {pattern(length // 2)}"

    messages = ["".join(rng.choices("01", k=length)) for _ in range(rng.randrange(5))]
    return [line() for _ in range(rules)], messages


programs = st.builds(
    random_program,
    st.integers(0, 10**6).map(random.Random),
    st.sampled_from([1, 4, 63, 64, 65, 130, 512]),
    st.integers(1, 4),
    st.sampled_from([1, 3, 20, 70]),
)


@pytest.mark.parametrize(
    ("condition", "holds"),
    [("0101", True), ("#101", True), ("1###", True), ("####", True), ("1101", False), ("00##", False)],
)
def test_a_condition_needs_some_message_and_a_negated_one_none(condition, holds):
    assert bool(machine(f"0101, {condition} / 0000", MESSAGES).cycle()) == holds
    assert bool(machine(f"0101, ~{condition} / 0000", MESSAGES).cycle()) != holds


@pytest.mark.parametrize("condition", ["01101", "0#101", "#1#0#", "#####"])
def test_each_wildcard_doubles_the_messages_matched(condition):
    every = ["".join(bits) for bits in itertools.product("01", repeat=5)]
    assert len(machine(f"{condition} / #####", every).cycle()) == 2 ** condition.count("#")


def test_with_room_for_all_there_is_no_auction_and_no_random_number():
    made = machine(THREE_RULES, MESSAGES, capacity=5)
    before = made._system.stream.counter
    assert made.cycle() == ["0011", "0100", "1110", "0010", "0110"]
    assert made._system.stream.counter == before and not made.record().auctioned


def test_a_message_lasts_one_cycle_unless_posted_again():
    made = machine("00 / 01\n01 / 10\n11 / 11", ["00", "11"])
    assert [made.cycle() for _ in range(3)] == [["01", "11"], ["10", "11"], ["11"]]
    assert made.messages == ["11"]


@given(programs, st.sampled_from([1, 3, 8]))
def test_cycles_agree_with_the_obvious_version(program, capacity):
    lines, messages = program
    made = machine("\n".join(lines), messages, capacity=capacity)
    for _ in range(3):
        offers, posted = naive_offers(lines, messages), made.cycle()
        assert Counter((offer.rule, offer.message) for offer in made.record().offers) == Counter(offers)
        assert len(posted) == min(capacity, len(offers))
        assert Counter(made.messages) == Counter(posted)
        messages = posted


def test_thousands_of_offers_from_several_blocks_of_rules_are_all_heard():
    lines, _ = random_program(random.Random(1), 6, 2, 1300)
    messages = ["000000", "111111", "010101", "110010"]
    made = machine("\n".join(lines), messages, capacity=1000)
    assert len(made.cycle()) == 1000
    offers = made.record().offers
    assert Counter((offer.rule, offer.message) for offer in offers) == Counter(naive_offers(lines, messages))
    assert len(offers) > 1200 and max(offer.rule for offer in offers if offer.won) > 1200


def wins(strengths_by_slot, capacity, rounds=3000):
    """How often each of three rules wins. The rest of the list never matches."""
    lines = ["01 / 00"] * (max(strengths_by_slot) + 1)
    for slot, strength in strengths_by_slot.items():
        lines[slot] = f"11 / 00 strength={strength}"
    made, won = machine("\n".join(lines), capacity=capacity, frozen=True), Counter()
    for _ in range(rounds):
        made.post(["11"])
        made.cycle()
        won.update(offer.rule - 1 for offer in made.record().winners)
    return [won[slot] / rounds for slot in strengths_by_slot]


@pytest.mark.parametrize("slots", [(0, 1, 2), (3, 11, 67), (5, 300, 700)])
def test_bids_of_1_2_and_7_win_in_proportion(slots):
    assert wins(dict(zip(slots, (10, 20, 70))), 1) == pytest.approx([0.1, 0.2, 0.7], abs=0.025)


def test_winners_are_drawn_without_replacement():
    bids = (0.1, 0.2, 0.7)
    expected = [p + sum(q * p / (1 - q) for q in bids if q != p) for p in bids]
    assert wins({0: 10, 8: 20, 9: 70}, 2) == pytest.approx(expected, abs=0.025)


def test_bids_of_nothing_share_what_is_left():
    assert wins({0: 0, 1: -5, 2: 1e100}, 2, 1000) == pytest.approx([0.5, 0.5, 1], abs=0.05)


@given(programs)
def test_strength_is_conserved(program):
    lines, messages = program
    made = machine("\n".join(lines), messages, capacity=6)
    for _ in range(3):
        expected = dict(enumerate(strengths(made), 1)) | {"tax": 0.0}
        made.cycle()
        record, paid = made.record(), Counter()
        for payment in record.payments:
            expected[payment.payer] -= payment.amount
            expected[payment.payee] += payment.amount
            paid[payment.payer] += payment.amount
        assert [*strengths(made), expected["tax"]] == pytest.approx(list(expected.values()))
        assert paid == pytest.approx({o.rule: o.bid for o in record.winners if o.bid})


def test_strength_flows_back_along_a_chain_as_the_closed_form_says():
    """Each trial, S(i) <- 0.9 S(i) + 0.1 S(i + 1), and the last gets R: a binomial tail, rising to 10 R."""
    reward, start = 100, 10
    made = machine("\n".join(f"{link:04b} / {link + 1:04b}" for link in range(10)))
    for trial in range(1, 201):
        made.post(["0000"])
        for _ in range(10):
            made.cycle()
        made.reward(reward)
        if trial in (9, 10, 50, 200):
            tails = [
                sum(comb(trial, k) * 0.1**k * 0.9 ** (trial - k) for k in range(10 - link, trial + 1))
                for link in range(10)
            ]
            assert strengths(made) == pytest.approx([start + (10 * reward - start) * tail for tail in tails])
    assert strengths(made)[0] > 990


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda made: made.post(["01"]), "has 2 bits"),
        (lambda made: made.post(["01#1"]), "0s and 1s"),
        (lambda made: made.post(["0000"] * 2000), "at most"),
        (lambda made: made.reward(float("nan")), "reward"),
        (lambda made: machine(THREE_RULES, capacity=0), "capacity"),
        (lambda made: machine("01 : 1"), "xcs"),
    ],
)
def test_misuse_is_refused(misuse, cause):
    with pytest.raises(InputError, match=cause):
        misuse(machine(THREE_RULES))
