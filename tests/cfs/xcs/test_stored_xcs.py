"""XCS copied, restored, frozen and edited."""

import copy
import pickle

import numpy as np
import pytest
from xcs_helpers import figures, learner_of, multiplexer

from animat.cfs.language.rule import parse_rule
from animat.cfs.xcs.learner import Learner
from animat.cfs.xcs.population.classifiers import VACANT
from animat.files.errors import InputError
from animat.jit.snapshot import restore, snapshot
from animat.scenarios import Simulation, load


def trained(**settings):
    inputs, payoffs = multiplexer(2, 500)
    return Learner(6, 2, population=100, mistakes=8, **settings).fit(inputs, payoffs - 0.5)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda learner: pickle.loads(pickle.dumps(learner))])
def test_a_copy_goes_on_as_the_learner_does(duplicate):
    learner = trained()
    learner.act([1] * 6)
    twin = duplicate(learner)
    for each in (learner, twin):
        each.reward(1)
        each.fit(*multiplexer(2, 300, seed=1))
    assert str(twin.rules()) == str(learner.rules())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("population.command", 2),
        ("population.numerosity", 0),
        ("population.numerosity", 100),
        ("population.id", 1),
        ("population.id", VACANT),
        ("population.fitness", -1),
        ("population.conditions.care", -1),
        ("population.votes.weights", 0),
        ("acting.members", 10**6),
        ("mistakes.actions", -1),
    ],
)
def test_nonsense_in_a_saved_array_is_refused(name, value):
    xcs = trained().xcs
    values = snapshot(xcs)
    values[name][...] = value
    with pytest.raises(ValueError, match=name.split(".")[0]):
        restore(xcs, values)


@pytest.mark.parametrize("name", ["xcs-avoid", "xcs-steer", "xcs-maze"])
def test_saved_rules_take_the_frozen_originals_path_whatever_the_reward(tmp_path, name):
    """Half trained, so that it often has to guess."""
    original, other = Simulation(load(name)), Simulation(load(name))
    original.step(1500)
    controller = original.agents[0].controller
    controller.rules().save(tmp_path / "a.rules")
    other.restore(original.snapshot())
    loaded = (
        Simulation(load(name, {"seed": 5, "controller.rules": tmp_path / "a.rules"})).agents[0].controller
    )
    restore(other.agents[0].controller, snapshot(loaded))
    for simulation, bonus in ((original, 0), (other, -50)):
        simulation.agents[0].controller.frozen = True
        for _ in range(100):
            simulation.agents[0].bonus = bonus
            simulation.step(9)
    assert np.array_equal(original.recent(0, 1500, 2400)[:, :4], other.recent(0, 1500, 2400)[:, :4])
    assert str(controller.rules()) == (tmp_path / "a.rules").read_text()
    assert controller.figures()["fired"].sum() > sum(
        r.figures.get("uses", 0) for r in controller.rules().rules
    )


def test_rehearsals_leave_the_clock_alone():
    learner = trained(rehearsals=5)
    assert learner.xcs.mistakes.count
    assert learner.xcs.time == 500


@pytest.mark.parametrize("explore_by", ["step", "episode"])
def test_patience_works_when_exploring_alternates(explore_by):
    learner, explored = Learner(1, 2, explore_by=explore_by, patience=3), []
    learner.xcs.recording = True
    for reward in (0, 0, 0, 0, 0, 0, 0, 1, 1, 1):
        learner.act([0])
        explored.append(learner.xcs.record().at_random)
        learner.reward(reward)
    assert explored == [True, False, True, False, True, True, True, True, False, True]


def test_a_preset_fills_in_the_keys_that_are_not_given():
    settings = load("xcs-avoid", {"controller.xcs": {"preset": "Maze", "discount": 0.5}}).controller.xcs
    assert (settings.population, settings.discount, settings.mistakes) == (3000, 0.5, 0)
    with pytest.raises(InputError, match="did you mean 'arena'"):
        Learner(1, 2, preset="arna")


@pytest.mark.parametrize("sectors", [12, 36])
def test_the_arena_preset_learns_from_sectors_all_round(sectors):
    ring = {"kind": "ring", "arc": 360, "beams": sectors, "sectors": sectors}
    scenario, figures = load("xcs-avoid", {"robot.detectors": [ring, "body"]}), []
    for seed in range(27 if sectors == 36 else 9):  # with so many sectors, seeds differ widely
        simulation = Simulation(scenario.with_seed(seed))
        simulation.step(20_000)
        figures.append(np.mean([(w["collisions"], w["forward"]) for w in simulation.windows()[-5:]], axis=0))
    collisions, forward = np.median(figures, axis=0)
    assert collisions <= 4
    assert forward >= 750


def test_a_rule_can_be_put_in_changed_and_removed():
    learner = learner_of("0# : 0 numerosity=3\n1# : 1 protected=yes", population=4)
    assert learner.xcs.put_rule(parse_rule("11 : 0 => 5")) == 3
    assert learner.xcs.put_rule(parse_rule("10 : 0 => 7"), replacing=3) == 3
    assert (learner.predict([1, 0])[0], figures(learner)["0# : 0"]["numerosity"]) == pytest.approx((7, 2))
    learner.xcs.remove_rule(1)
    restore(learner.xcs, snapshot(learner.xcs))
    assert set(figures(learner)) == {"1# : 1", "10 : 0"}
    with pytest.raises(InputError, match="no rule 1"):
        learner.xcs.remove_rule(1)


def test_a_birth_is_its_parents_crossed_and_mutated():
    learner, crossed = trained(ga_threshold=0, mutation_rate=0.2), 0
    learner.xcs.recording = True
    for bits in multiplexer(2, 100)[0]:
        learner.act(bits, explore=True)
        learner.reward(bits[0])
        record = learner.xcs.record()
        assert tuple(death.rule for death in record.died) == record.deaths
        for birth in (birth for birth in record.born if birth.parents):
            crossed += bool(birth.crossover)
            for position in range(6):
                _, parent = birth.parents[sum(cut <= position for cut in birth.crossover) % 2]
                assert (birth.text[position] != parent[position]) == (position in birth.mutated)
    assert crossed > 10
