import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xcs_helpers import learner_of

from animat.cfs.layout import accepts
from animat.cfs.xcs.learner import Learner
from animat.cfs.xcs.text.notation import parse

WORKED_EXAMPLE = """
#011 : 01  prediction=43 fitness=99
11## : 00  prediction=32 fitness=9
#0## : 11  prediction=14 fitness=52
001# : 01  prediction=27 fitness=3
#0#1 : 11  prediction=18 fitness=92
1#01 : 10  prediction=24 fitness=15
"""


def test_wilsons_worked_example():
    learner = learner_of(WORKED_EXAMPLE)
    learner.xcs.recording = True
    assert learner.act([0, 0, 1, 1]) == 0b01
    for record in learner.xcs.record(), learner.explain([0, 0, 1, 1]):
        assert [p and round(p, 1) for p in record.prediction_array] == [None, 42.5, None, 16.6]
        assert (record.situation, record.actions[record.action]) == ("0011", "01")
        assert (record.match_set, record.action_set) == ((1, 3, 4, 5), (1, 4))


def test_an_unmatched_input_has_no_prediction():
    learner = learner_of(WORKED_EXAMPLE)
    record = learner.explain([0, 1, 0, 0])
    assert (record.match_set, record.action_set, record.action) == ((), (), None)
    assert np.isnan(learner.predict([0, 1, 0, 0])).all()
    assert {learner.act([0, 1, 0, 0]) for _ in range(50)} == {0, 1, 2, 3}


def slow_prediction(rules, bits, readings, actions):
    """The match set and prediction array, straight from their definitions."""
    matching = [
        (rule, parts)
        for rule, parts in rules
        if accepts(parts.condition, bits)
        and all(low <= x <= high for x, (low, high) in zip(readings, parts.intervals))
    ]
    array = []
    for action in range(actions):
        own = [rule.figures for rule, parts in matching if int(parts.action, 2) == action]
        total = sum(figures["fitness"] for figures in own)
        array.append(sum(f["prediction"] * f["fitness"] for f in own) / total if own else math.nan)
    return {rule.id for rule, _ in matching}, array


@given(
    st.sampled_from([(5, 0), (64, 0), (130, 2), (0, 3)]),
    st.sampled_from([8, 62, 64, 510, 600]),
    st.integers(0, 99),
)
def test_matching_agrees_with_the_definition(shape, population, seed):
    (bits, reals), random = shape, np.random.default_rng(seed)
    settings = {"population": population, "wildcards": 1 - 2 / max(bits, 4), "ga_threshold": 0}
    learner = Learner(bits, 3, readings=[(-1, 1)] * reals, seed=seed, **settings)
    inputs = np.hstack([random.integers(0, 2, (500, bits)), random.uniform(-1.2, 1.2, (500, reals))])
    learner.fit(inputs, random.random((500, 3)))
    rules = [(rule, parse(rule)) for rule in learner.rules().rules]
    for row in inputs[-3:]:
        ids, array = slow_prediction(rules, "".join(str(int(b)) for b in row[:bits]), row[bits:], 3)
        assert set(learner.explain(row).match_set) == ids
        assert learner.predict(row) == pytest.approx(array, nan_ok=True)


def test_a_real_action_is_the_middle_of_what_its_rules_share():
    learner = learner_of(
        "[0, 1] : [-90, 90]\n[0, 0.5] : [30, 50] prediction=9\n[0.2, 0.4] : [20, 38] prediction=9"
    )
    assert learner.act([0.3]).tolist() == [34]
    assert learner.act([0.1]).tolist() == [40]


def test_an_amount_between_the_probes_is_still_advocated():
    learner = learner_of("1 : [34.1] prediction=5\n0 : [-90, 90]")
    assert learner.act([1]).tolist() == [34.1]


def test_ties_go_at_random_unless_frozen():
    learner = learner_of("# : 00 prediction=2\n# : 01 prediction=1\n# : 10 prediction=2\n# : 11 prediction=2")
    assert {learner.act([1]) for _ in range(20)} == {0}  # frozen, it takes the first
    learner.xcs.frozen = False
    counts = np.bincount([learner.act([1], explore=False) for _ in range(3000)]) / 3000
    assert counts == pytest.approx([1 / 3, 0, 1 / 3, 1 / 3], abs=0.03)


def test_frozen_it_prefers_an_unknown_action_to_a_known_bad_one():
    learner = learner_of("1 : 00 prediction=-100\n0 : 00")
    assert {learner.act([1]) for _ in range(50)} == {1, 2, 3}
    assert {learner.act([0]) for _ in range(50)} == {0}
