"""Frozen rules in worlds of their own: as a command, as an expectation, and to keep the best."""

import json
import shlex
from pathlib import Path

import pytest

from animat.cfs.rulefile import read_rules
from animat.scenarios import Simulation, evaluate, load, run
from animat.scenarios.runs.episodes import CHOICE_SEEDS, Examiner

# It drives along y = 1 at 0.05 m a step, and is at the goal after 30 steps unless something is in the way.
COURSE = """\
world:
  regions: [{{name: home, at: [2.99, {y}], radius: 0.5, goal: true}}]
  obstacles: {obstacles}
robot: {{start: [1, 1, 0]}}
"""
DRIVING = """\
steps: 100
world: {courses: [train/*.yaml], end_on_collision: true, time_limit: 50}
robot: {heading_noise: 0}
controller: {kind: fixed, action: forward}
"""


@pytest.fixture
def courses(animat):
    for folder in ("train", "test"):
        Path(folder).mkdir()
        Path(folder, "1-open.yaml").write_text(COURSE.format(y=1, obstacles=[]))
        Path(folder, "2-shut.yaml").write_text(
            COURSE.format(y=1, obstacles="[{kind: circle, at: [2, 1], radius: 0.2}]")
        )
        Path(folder, "10-aside.yaml").write_text(COURSE.format(y=5, obstacles=[]))
    Path("s.yaml").write_text(DRIVING)


def test_each_course_in_turn_has_its_outcome(animat, courses):
    found = animat("evaluate", "s.yaml", "--json").json
    episodes = [(Path(e["course"]).stem, e["outcome"], e["seconds"]) for e in found["episodes"]]
    assert episodes == [("1-open", "goal", 3.0), ("2-shut", "collision", 1.4), ("10-aside", "timeout", 5.0)]
    assert found["success_rate"] == 1 / 3 and found["interval"] == pytest.approx([0.0615, 0.7923], abs=1e-4)
    assert len(animat("evaluate", "s.yaml", "--repeats", 2, "--json").json["episodes"]) == 6
    printed = animat("evaluate", "s.yaml").out
    assert "1 of 3 episodes reached the goal" in printed and printed.count("replay: animat watch") == 2


@pytest.mark.parametrize("scenario", ["avoid", "xcs-avoid"])
def test_a_replay_is_the_episode(animat, scenario):
    run(
        load(scenario, {"steps": 3000, "robot.reward": {"forward": 50, "collision": 50}}),
        save_rules="a.rules",
    )
    found = animat("evaluate", scenario, "--rules", "a.rules", "--repeats", 6, "--steps", 280, "--json").json
    failures = [episode for episode in found["episodes"][1:] if not episode["success"]]
    assert failures
    for episode in failures:
        totals = animat("run", *shlex.split(episode["replay"])[2:], "--json").json["agents"][0]["totals"]
        assert totals["reward"] == episode["reward"]
        assert (totals["collisions"] > 0) == (episode["outcome"] == "collision")


def test_a_learner_with_no_rules_is_refused(animat):
    outcome = animat("evaluate", "avoid")
    assert outcome.code == 2 and "no rules to evaluate" in outcome.err


@pytest.mark.parametrize(
    ("keys", "code", "words"),
    [
        (
            "metric: success_rate, held_out: {courses: [test/*.yaml]}, above: 0.33, below: 0.34",
            0,
            "3 held-out",
        ),
        ("metric: success_rate, held_out: {courses: test/2-shut.yaml}, above: 0", 1, "animat evaluate"),
        (
            "metric: collisions, held_out: {courses: [test/*.yaml], repeats: 2}, above: 1, below: 3",
            0,
            "median 2",
        ),
        ("metric: success_rate, held_out: 5, above: 0", 2, "needs `courses` of its own"),
        ("metric: success_rate, held_out: {courses: [test/../train/1*]}, above: 0", 2, "should be unseen"),
        ("metric: success_rate, held_out: {courses: [tset/*]}, above: 0", 2, "no file matches"),
        ("metric: forward, held_out: {courses: [test/*]}, last: 5, above: 0", 2, "only one of"),
    ],
)
def test_an_expectation_on_held_out_courses(animat, courses, keys, code, words):
    Path("s.yaml").write_text(f"{DRIVING}expect: [{{{keys}}}]")
    outcome = animat("test", "s.yaml", "--jobs", 1)
    assert outcome.code == code and words in outcome.out + outcome.err


def test_courses_are_inputs(animat, courses):
    Path("s.yaml").write_text(DRIVING + "expect: [{metric: goals, held_out: {courses: [test/*]}, above: 0}]")
    for folder in ("train", "test"):
        assert "will not be written" in animat("test", "s.yaml", "--junit", f"{folder}/1-open.yaml").err


def test_a_failed_held_out_expectation_gives_the_commands_that_repeat_it(animat):
    expect = "expect=[{metric: success_rate, held_out: {repeats: 8, steps: 200}, above: 1}]"
    failed = animat(
        "test", "avoid", "--set", "steps=500", "--set", "seeds=3", "--set", expect, "--jobs", 1, "--json"
    )
    (verdict,) = json.loads(failed.out)["scenarios"][0]["verdicts"]
    training, evaluating = (shlex.split(command)[1:] for command in verdict["replays"])
    assert animat(*training).code == 0
    assert animat(*evaluating, "--json").json["success_rate"] == float(verdict["faults"]["3"])


# Halfway it is fined for driving, so its last rules are not its best.
SPOILT = {
    "extends": "avoid",
    "steps": 8000,
    "controller": {"holland": {"exploration_steps": 700}},
    "events": [{"at": 4000, "do": "set", "values": {"robot.reward.forward": -50}}],
    "keep_best": {"every": 2000, "repeats": 5, "steps": 300},
}


def test_the_best_rules_are_the_ones_that_are_saved(animat):
    scenario, plain = load(SPOILT), load(SPOILT, {"keep_best": None})
    result = run(scenario, save_rules="best.rules")
    assert result.best.step <= 4000 and result.digest == run(plain, save_rules="last.rules").digest
    then = Simulation(plain)
    then.step(result.best.step)
    assert Path("best.rules").read_text() == str(then.agent().controller.rules())
    episodes = list(Examiner(scenario, scenario.keep_best, CHOICE_SEEDS).run([read_rules("best.rules")]))
    assert sum(episode.success for episode in episodes) / 5 == result.best.success_rate
    best, last = (
        evaluate(load(SPOILT, {"controller.rules": name}), repeats=10, steps=300)
        for name in ("best.rules", "last.rules")
    )
    assert best.metrics["forward"] > 2 * last.metrics["forward"]


def test_the_best_so_far_survive_a_checkpoint(animat):
    run(load(SPOILT, {"steps": 5500}), checkpoint="c")
    resumed = run(load(SPOILT), resume="c", save_rules="resumed.rules")
    assert resumed.best == run(load(SPOILT), save_rules="whole.rules").best
    assert Path("resumed.rules").read_text() == Path("whole.rules").read_text()
