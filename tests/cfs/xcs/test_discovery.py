import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xcs_helpers import copies, figures, learner_of, multiplexer

from animat.cfs.xcs.discovery.deletion import VOTE_UNITS
from animat.cfs.xcs.discovery.selection import roulette, tournament
from animat.cfs.xcs.learner import Learner
from animat.cfs.xcs.performance.action_set import ActionSet
from animat.cfs.xcs.population.wheel import Wheel
from animat.cfs.xcs.text.notation import parse
from animat.jit.random import Stream


def test_covering_gives_every_action_an_advocate():
    learner = Learner(40, 5, readings=[(0, 10)], wildcards=0.75, cover_spread=0.1)
    learner.xcs.recording = True
    learner.act([1] * 40 + [5])
    rules, record = [parse(rule) for rule in learner.rules().rules], learner.xcs.record()
    assert [int(rule.action, 2) for rule in rules] == [0, 1, 2, 3, 4]
    assert record.births == record.match_set == (1, 2, 3, 4, 5)
    assert np.mean([rule.condition.count("#") for rule in rules]) == pytest.approx(30, abs=4)
    assert all(4 <= rule.intervals[0][0] <= 5 <= rule.intervals[0][1] <= 6 for rule in rules)


def test_a_random_start_is_full():
    learner = Learner(6, 2, start="random", population=300)
    assert copies(learner) == 300
    assert {rule["origin"] for rule in figures(learner).values()} == {"random"}


@given(
    st.integers(4, 80),
    st.sampled_from(["roulette", "tournament"]),
    st.sampled_from(["uniform", "two_point"]),
    st.booleans(),
    st.integers(0, 99),
)
def test_the_population_keeps_its_books(population, selection, crossover, subsume, seed):
    """Multi-step episodes in a crowded population, so that waiting rules are often deleted."""
    settings = {"population": population, "selection": selection, "crossover": crossover, "mistakes": 3}
    eager = {"ga_threshold": 1, "subsumption_threshold": 1, "action_set_subsumption": subsume}
    learner, alive = Learner(6, 4, seed=seed, **settings, **eager), set()
    learner.xcs.recording = True
    for step, bits in enumerate(multiplexer(2, 60, seed)[0]):
        learner.act(bits)
        learner.reward(-bits[0], terminated=step % 3 == 0)
        record = learner.xcs.record()
        alive = (alive | set(record.births)) - set(record.deaths)
    rules, kept = learner.rules().rules, learner.xcs.population
    assert {rule.id for rule in rules} == alive
    assert learner.xcs.size == len(rules) == len({rule.text for rule in rules})
    assert kept.total_numerosity == copies(learner) <= population
    assert kept.total_fitness == pytest.approx(sum(rule.figures["fitness"] for rule in rules))
    assert set(np.flatnonzero(kept.votes.weights)) == set(kept.slots())


def test_children_stay_in_their_niche():
    settings = {"ga_threshold": 0, "mutation_rate": 0.5, "ga_subsumption": False}
    learner, situation = Learner(70, 2, readings=[(0, 1)] * 2, **settings), [0, 1] * 35 + [0.3, 1.5]
    learner.fit([situation] * 100, np.ones((100, 2)))
    assert len(learner.explain(situation).match_set) == learner.xcs.size > 150


def test_breeding_waits_for_the_mean_time_stamp_of_the_copies():
    rules = "1# : 0 numerosity=3 time_stamp=100\n#1 : 0 time_stamp=60\n## : 1 prediction=-1"
    learner, grown = learner_of(rules, frozen=False, ga_threshold=12.5, explore_by="step"), []
    for _ in range(4):
        learner.act([1, 1], explore=False)
        learner.reward(1)
        grown.append(copies(learner) - 5)
    assert grown == [0, 0, 2, 2]


def test_selection_has_the_odds_of_its_definition():
    learner = learner_of("## : 0 fitness=0.6 numerosity=3\n1# : 0 fitness=0.3\n#1 : 0 fitness=0.1")
    acting, stream = ActionSet(learner.xcs.population), Stream(0, "test")
    acting.members[:3], acting.count = range(3), 3
    spun = np.bincount([roulette(acting, stream) for _ in range(3000)]) / 3000
    assert spun == pytest.approx([0.6, 0.3, 0.1], abs=0.03)
    won = np.bincount([tournament(acting, 0.4, stream) for _ in range(3000)]) / 3000
    odds = np.array([0.6 * (1 - 0.6**3), 0.4, 0.6**4 * 0.4])  # it enters, and no fitter copy does
    assert won == pytest.approx(odds / odds.sum(), abs=0.03)


def test_the_wheel_is_fair_across_its_blocks():
    wheel, stream, weights = Wheel(600), Stream(0, "test"), {0: 1, 17: 2, 300: 0, 599: 7}
    for place, weight in [(300, 5), *weights.items()]:
        wheel.weigh(place, weight)
    spins = np.bincount([wheel.spin(stream) for _ in range(2000)]) / 2000
    assert np.flatnonzero(spins).tolist() == [0, 17, 599]
    assert spins[[0, 17, 599]] == pytest.approx([0.1, 0.2, 0.7], abs=0.03)


def test_deletion_votes_against_crowded_niches_and_experienced_weak_rules():
    rules = """00 : 0 fitness=0.98 numerosity=2 action_set_size=10 experience=99
               01 : 0 fitness=0.01 action_set_size=4 experience=99
               10 : 0 fitness=0.01 action_set_size=4 experience=5"""
    votes = learner_of(rules).xcs.population.votes.weights[:3] / VOTE_UNITS
    assert votes == pytest.approx([20, 4 * 0.25 / 0.01, 4], abs=0.1)


@pytest.mark.parametrize(
    ("general", "specific", "absorbed"),
    [
        ("experience=99", "", True),
        ("experience=5", "", False),
        ("experience=99 error=50", "", False),
        ("experience=99", "protected=yes", False),
    ],
)
def test_action_set_subsumption(general, specific, absorbed):
    rules = f"1# : 0 prediction=1 {general}\n11 : 0 numerosity=3 {specific}\n#1 : 0\n11 : 1 prediction=-1"
    learner = learner_of(rules, frozen=False, action_set_subsumption=True)
    learner.act([1, 1], explore=False)
    learner.reward(1)
    assert set(figures(learner)) == {"1# : 0", "#1 : 0", "11 : 1"} | (set() if absorbed else {"11 : 0"})
    assert figures(learner)["1# : 0"]["numerosity"] == (4 if absorbed else 1)


@pytest.mark.parametrize("subsume", [True, False])
def test_ga_subsumption_absorbs_specific_children(subsume):
    eager = {"ga_threshold": 0, "subsumption_threshold": 0, "mutation_rate": 0.3}
    learner = Learner(4, 1, wildcards=1, ga_subsumption=subsume, **eager)
    learner.fit(np.ones((50, 4)), np.zeros((50, 1)))
    assert copies(learner) == 1 + 2 * 50
    assert learner.xcs.size == 1 if subsume else learner.xcs.size > 8


def test_protected_rules_outlast_any_pressure():
    rules = "000000 : 1 protected=yes fitness=0 experience=999\n000001 : 1 fitness=0 experience=999"
    learner = learner_of(rules, frozen=False, population=20).fit(*multiplexer(2, 2000))
    assert [rule.id for rule in learner.rules().rules if rule.id <= 2] == [1]
    full = learner_of("00 : 0 protected=yes\n00 : 1 protected=yes", frozen=False, population=2)
    assert list(figures(full.fit(np.ones((9, 2)), np.ones((9, 2))))) == ["00 : 0", "00 : 1"]


def test_optimism_sets_the_first_prediction():
    learner = Learner(1, 1, wildcards=0, optimism=0.5, discount=0.9)
    learner.act([0])
    learner.reward(3)
    learner.act([1])
    assert learner.predict([1]) == pytest.approx([0.5 * 3 / (1 - 0.9)])
