"""Pooled bids, the brigade's accounts and discovery, each step against a slow and obvious version."""

import math
import random
from collections import Counter, defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from animat.cfs.holland.learner import Learner
from animat.cfs.holland.notation import parse
from animat.cfs.rulefile import parse_rules
from animat.scenarios import Simulation, load

MEMORY = {"controller.holland.memory": True}
RUNS = [
    ("avoid", {}),
    ("avoid", {"controller.holland.places": 2}),
    ("avoid", {"controller.holland.max_rules": 40} | MEMORY),
    ("deliver", {"robot.effectors": ["drive", "gripper"]}),
    ("errand", {"world.time_limit": 7}),
    ("corridor", {"world.delay": 2}),
    ("woods", {"robot.reward": {"food": -1, "step": -1}, "world.time_limit": 4}),
    ("holland-multiplexer", {}),
]
runs = given(st.sampled_from(RUNS), st.integers(0, 99), st.sampled_from([0, 30, 3000]))


def cycles(run, seed, warm_up, count=8):
    """The controller, its rules before a step, and that step's record."""
    simulation = Simulation(load(run[0], run[1] | {"seed": seed, "expect": []}))
    simulation.step(warm_up + 1)
    system = simulation.agents[0].controller
    system.recording = True
    for _ in range(count):
        before = {rule.id: rule for rule in system.rules().rules}
        simulation.step()
        yield system, before, system.record()


def matching(pattern, messages):
    return [m for m in messages if all(symbol in ("#", bit) for symbol, bit in zip(pattern, m))]


def satisfied(classifier, messages):
    return all(bool(matching(c.pattern, messages)) != c.negated for c in classifier.conditions)


def specificity(classifier, layout):
    payloads = ""
    for condition in classifier.conditions:
        port = layout.port_of(condition.pattern)
        payloads += condition.pattern[layout.tag_width :][: port.width if port else None]
    return (1 + len(payloads) - payloads.count("#")) / (1 + len(payloads))


@runs
@settings(max_examples=15)
def test_the_bids_for_one_message_add_up(run, seed, warm_up):
    for system, rules, record in cycles(run, seed, warm_up, 3):
        layout, messages = system.bus.layout, [message.bits for message in record.messages]
        detected, held = messages[: len(layout.inputs)], messages[len(layout.inputs) :]
        expected = defaultdict(float)
        for rule in rules.values():
            if satisfied(classifier := parse(rule), messages):
                for source in matching(classifier.conditions[0].pattern, messages):
                    offer = "".join(b if s == "#" else s for s, b in zip(classifier.action, source))
                    if not (source in detected and offer in held):
                        expected[offer] += 0.1 * rule.figures["strength"] * specificity(classifier, layout)
        assert {pool.message: pool.bid for pool in record.pools} == pytest.approx(expected)
        assert sum(pool.won for pool in record.pools) == min(system.places, len(expected))


@runs
@settings(max_examples=20)
def test_each_steps_ledger_balances(run, seed, warm_up):
    settlements = 0
    for system, before, record in cycles(run, seed, warm_up):
        settlements += len(record.settlements)
        owed = Counter()
        for settled in record.settlements:
            fees, received = (sum(getattr(s, name) for s in settled.shares) for name in ("fee", "received"))
            assert received == pytest.approx(settled.income + fees)
            owed.update({"reward": -settled.reward, "allowance": -settled.allowance, "tax": settled.tax})
            owed.subtract(dict(settled.bids))
            owed.update({share.rule: share.received - share.fee for share in settled.shares})
        for payment in record.transfers:
            owed.update({payment.payer: -payment.amount, payment.payee: payment.amount})
        paid = Counter()
        for payment in record.payments:
            assert {payment.payer, payment.payee} <= {*before, "reward", "allowance", "tax"}
            paid.subtract({payment.payer: payment.amount})
            paid.update({payment.payee: payment.amount})
        assert {party: paid[party] for party in owed} == pytest.approx(dict(owed), abs=1e-9)

        # No strength moves but by a stake. A partner's change is a multiple of what the rule gained.
        expected = {number: rule.figures["strength"] for number, rule in before.items()}
        for share in (share for settled in record.settlements for share in settled.shares):
            expected[share.rule] += share.change
            assert share.change * (share.received - share.pledge - share.fee) >= -1e-12
        for rule, change in (pair for settled in record.settlements for pair in settled.earlier):
            expected[rule] += change
        for rule in system.rules().rules:
            assert rule.figures["strength"] == pytest.approx(expected.get(rule.id, 0))
    assert settlements


def partners(figures="", **keys):
    """Two rules for one command. On `110` the general one bids 10, and the specific one 3."""
    learner = Learner(bits=3, commands=["on"], **{"breeding": 0, "fee": 0} | keys)
    rules = f"00 ### / 10 000 strength=400 {figures}\n00 11# / 10 000 strength=40 {figures}"
    learner.system.load(parse_rules(rules))
    return learner


def bids_after(learner, reward):
    learner.decide("110")
    learner.learn(reward, terminated=True)
    return learner.system.figures()["bid"][:2].tolist()


def test_partners_share_by_stake_and_specific_ones_learn_faster():
    # They pledge 13 and get 26. Half of that income is the head start, so their stakes are 16.5 and 9.5,
    # and their parts of the profit 8.25 and 4.75. The general rule takes up only half of its part.
    assert bids_after(partners(), 26) == pytest.approx([14.125, 7.75], abs=0.02)


def test_a_loss_stops_at_no_strength():
    assert bids_after(partners(allowance=0), -1000) == [0, 0]


@pytest.mark.parametrize(("uses", "rate"), [(0, 1), (399, 1 / 2), (1199, 1 / 4), (39_599, 1 / 100)])
def test_in_an_old_system_a_young_rule_learns_fast(uses, rate):
    learner = partners(f"age=59399 uses={uses}")
    assert bids_after(learner, 26) == pytest.approx([10 + 4.125 * rate, 3 + 4.75 * rate], rel=0.005)


@pytest.mark.parametrize(("planned_steps", "rate"), [(4, 0.75), (2, 0.5), (1, 0.02)])
def test_a_settling_rate_falls_over_the_planned_run(planned_steps, rate):
    learner = partners(settle=True)
    learner.system.planned_steps = planned_steps
    assert bids_after(learner, 26) == pytest.approx([10 + 4.125 * rate, 3 + 4.75 * rate], abs=0.01)


@pytest.mark.parametrize(("ended", "expected"), [(False, [1.6, 4, 10]), (True, [0, 4, 10])])
def test_earlier_rules_of_an_episode_keep_a_fading_stake(ended, expected):
    # Each of three rules acts once, and only the last earns. A stake fades by 0.8 x 0.5 in each step.
    learner = Learner(bits=2, commands=["on"], breeding=0, fee=0, discount=0.8, trace=0.5)
    views = ("00", "01", "10")
    learner.system.load(parse_rules("\n".join(f"00 {view} / 10 00 strength=0" for view in views)))
    learner.system.covered = True
    for view in views:
        learner.decide(view)
        learner.learn(10 * (view == "10"), terminated=view == "10" or (ended and view == "00"))
    assert learner.system.figures()["bid"][:3].tolist() == pytest.approx(expected, rel=0.02)


def test_a_pooled_bid_settles_at_the_discounted_payoff():
    learner = Learner(bits=2, commands=["on"], exploration_steps=100)
    for _ in range(1500):
        for view in ("00", "01", "10"):
            learner.decide(view)
            learner.learn(100 * (view == "10"), terminated=view == "10")
    bids = [learner.system.appraise([f"00{view}"])[0] for view in ("00", "01", "10")]
    assert bids == pytest.approx([90.25, 95, 100], rel=0.005)


@pytest.mark.parametrize("run", RUNS[:6])
def test_a_child_has_no_strength_and_keeps_its_parents_action(run):
    births = [birth for *_, record in cycles(run, 1, 20, 150) for birth in record.births]
    assert births
    for birth in births:
        assert birth.strength == 0 and birth.origin == "breeding"
        assert birth.text.split("/")[1] == birth.parents[0][1].split("/")[1]


def test_a_full_list_keeps_its_default_and_protected_rules():
    learner, rng = Learner(bits=8, commands=["a", "b"], max_rules=12), random.Random(0)
    learner.system.load(parse_rules("00 11111111 / 10 00000000 strength=0 protected=yes"))
    for _ in range(8000):
        view = f"{rng.getrandbits(8):08b}"
        learner.learn(learner.decide(view) == "ab"[int(view[0])], terminated=True)
    rules = learner.system.rules().rules
    assert len(rules) <= 12 < max(rule.id for rule in rules)
    assert [rule.figures["origin"] for rule in rules[:3]] == ["file", "covering", "covering"]


def test_it_learns_on_messages_of_512_bits():
    learner, rng, right = Learner(bits=510, commands=["a", "b"], exploration_steps=300), random.Random(0), []
    views = [f"{rng.getrandbits(510):0510b}" for _ in range(4)]
    for _ in range(3000):
        number = rng.randrange(4)
        right.append(learner.decide(views[number]) == "ab"[number % 2])
        learner.learn(right[-1], terminated=True)
    assert learner.layout.length == 512 and sum(right[-200:]) >= 195


@pytest.mark.parametrize(("sharpness", "share"), [(1, 0.75), (2, 0.9), (55, 1)])
def test_an_effector_draws_in_proportion_to_a_power_of_the_bid(sharpness, share):
    quiet = {"exploration": 0, "learning_rate": 0, "breeding": 0, "exploration_steps": 10**9}
    learner = Learner(bits=1, commands=["a", "b"], sharpness=sharpness, **quiet)
    learner.system.load(
        parse_rules("00 1 / 10 0 strength=10\n00 1 / 10 0 strength=20\n00 1 / 10 1 strength=10")
    )
    drawn = sum(learner.decide("1") == "a" for _ in range(2000)) / 2000
    assert math.isclose(drawn, share, abs_tol=0.03)


@pytest.mark.parametrize(
    ("without", "keys"),
    [({"discount": 0}, {}), ({"allowance": 0}, {"robot.reward": {"food": -1, "step": -1}})],
)
def test_the_maze_needs_the_brigade_and_with_only_costs_the_allowance(without, keys):
    def steps_to_food(learner):
        simulation = Simulation(load("woods", keys | {"controller.holland": learner}))
        simulation.step(30_000)
        return simulation.windows()[-1]["steps_to_food"]

    assert steps_to_food({}) < 2.5 and steps_to_food(without) > 4
