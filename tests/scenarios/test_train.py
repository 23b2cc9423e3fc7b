"""`animat train`."""

import signal
from dataclasses import replace
from pathlib import Path

import pytest

from animat.cfs.rulefile import read_rules
from animat.scenarios import evaluate, load, run, train
from animat.scenarios.runs.stage import Stage
from animat.scenarios.spec.held_out import HeldOut
from animat.scenarios.training import search, syllabus, trainer
from animat.scenarios.training.drills import Drill
from animat.scenarios.training.lessons import Exam

ROOM = "world: {seed: 4, obstacles: [{kind: scatter, count: 12}]}\nrobot: {start: [3, 3, 0]}\n"


@pytest.fixture(autouse=True)
def small(monkeypatch):
    """One short round, or two if the first leaves steps over."""
    for name, value in {"SHORTEST_LESSON": 0, "REFLEX_WORLDS": 8, "BUDGET": 0}.items():
        monkeypatch.setattr(search, name, value)
    monkeypatch.setattr(search, "BUDGET_IN_RUNS", 1)
    monkeypatch.setattr(syllabus, "MOST_WORLDS", 16)
    monkeypatch.setattr(trainer, "ACCOUNT_WORLDS", 20)
    monkeypatch.setattr(trainer, "HURRIED_WORLDS", 4)


def test_the_account_is_what_evaluate_finds(animat):
    Path("s.yaml").write_text(ROOM)
    account = animat("train", "s.yaml", "--out", "a.rules", "--json").json
    found = animat(
        "evaluate", "s.yaml", "--rules", "a.rules", "--repeats", 20, "--steps", 1000, "--json"
    ).json
    assert account["fit"] and account["success_rate"] == found["success_rate"] >= 0.9
    assert account["metrics"] == found["metrics"] and account["control"]["kind"] == "reflex"


def test_the_rules_follow_from_the_seed_and_not_from_the_cores(monkeypatch):
    monkeypatch.setattr(search, "FLAWLESS", -1)
    monkeypatch.setattr(search, "BUDGET", 3e6)
    one, three, other = (
        train(load("avoid", {"steps": 3000, "seed": seed}), jobs=jobs)
        for seed, jobs in ((1, 1), (1, 3), (2, 3))
    )
    assert one.runs > 4 and str(one.rules) == str(three.rules) != str(other.rules)


def test_the_rules_that_it_is_given_compete(animat):
    run(load("avoid"), save_rules="a.rules")
    good = read_rules("a.rules").rules
    train(load("avoid", {"steps": 1, "controller.rules": "a.rules"}), out="a.rules")
    assert len(read_rules("a.rules").rules) >= len(good)
    assert evaluate(load("avoid", {"controller.rules": "a.rules"}), repeats=10, steps=500).success_rate > 0.7


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (
            "robot: {detectors: [{kind: ring, angles: [180]}, body], reward: {collision: 0, reversal: 0}}",
            "blind",
        ),
        ("robot: {detectors: [body], reward: {headway: false}}", "Circling pays"),
        (
            "world: {obstacles: [{kind: wall, from: [3, 0], to: [3, 6]}], time_limit: 50,\n"
            "  regions: [{name: home, at: [5, 3], radius: 0.2, goal: true}]}\nrobot: {start: [1, 3]}",
            "never found",
        ),
    ],
)
def test_poor_rules_are_called_poor_with_the_reason(animat, text, why):
    Path("s.yaml").write_text(text)
    outcome = animat("train", "s.yaml", "--out", "a.rules")
    assert outcome.code == 1 and "The rules are poor" in outcome.out and why in outcome.out
    assert read_rules("a.rules").rules


@pytest.mark.parametrize("interrupted", [False, True])
def test_it_stops_with_its_best_so_far(animat, interrupted):
    def progress(label, *_):
        if interrupted and label.startswith("After run 1,"):
            signal.raise_signal(signal.SIGINT)

    seconds = None if interrupted else 1e-3
    trained = train(load("avoid", {"steps": 2000}), out="a.rules", seconds=seconds, jobs=1, progress=progress)
    assert (trained.runs, trained.interrupted) == (int(interrupted), interrupted)
    assert Path("a.rules").read_text() == str(trained.rules)


def test_further_courses_are_taught_beside_its_own_worlds(animat):
    Path("found").mkdir()
    Path("found/corner.scenario.yaml").write_text("world: {size: [2, 2]}\nrobot: {start: [0.4, 0.4, 225]}")
    account = animat("train", "avoid", "--out", "a.rules", "--courses", "found", "--json").json
    assert account["further_courses"] == {"episodes": 3, "successes": 3} and account["metrics"]["cells"] > 40
    assert (
        "will not be written"
        in animat("train", "avoid", "--out", "found/corner.scenario.yaml", "--courses", "found").err
    )


def test_of_many_courses_some_are_kept_for_the_account(animat):
    for number in range(10):
        Path(f"c{number}.yaml").write_text(f"world: {{size: [{4 + number / 10}, 4]}}")
    trained = train(load({"world": {"courses": ["c*.yaml"]}, "steps": 2000}))
    assert {episode.course.name for episode in trained.evaluation.episodes} == {"c4.yaml", "c9.yaml"}


def test_it_serves_xcs_and_several_robots(animat):
    assert train(load("multiplexer", {"steps": 10_000})).evaluation.success_rate == 1
    animat("train", "race", "--set", "steps=500", "--out", "r.rules")
    swarm = {"steps": 500, "robot": {"count": 3}, "controller": {"shared_rules": True}}
    assert len(train(load(swarm)).save("s.rules")) == 3
    assert [read_rules(f"r.{kind}.rules").kind for kind in ("holland", "xcs")] == ["holland", "xcs"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--set", "controller.kind=reflex"], "needs a controller that learns"),
        (["--seconds", 0], "should be more than 0"),
        (["--courses", "nowhere/*"], "no file matches"),
    ],
)
def test_bad_input_is_refused_before_any_training(animat, arguments, words):
    outcome = animat("train", "avoid", "--out", "a.rules", *arguments)
    assert outcome.code == 2 and words in outcome.err and not Path("a.rules").exists()


def test_a_drill_frees_rules_that_only_spin(animat):
    robot = {"detectors": [{"kind": "ring", "angles": [45, 0, -45]}, "body"]}
    Path("spin.rules").write_text(
        "Always turn left   strength=1\n"
        "IF front is clear AND front-left is clear AND front-right is clear AND last action is forward "
        "THEN forward   strength=100\n"
    )
    scenario = load({"robot": robot, "controller": {"rules": "spin.rules"}})
    stage = Stage(scenario)
    rules = (stage.agent().controller.rules(),)
    exam = Exam(HeldOut(repeats=10, steps=1000), 0, fewest_cells=20)
    assert not any(episode.success for episode in replace(exam, rules=rules)(scenario))
    taught = Drill(1, 400_000, {"controller.freeze": True}, rules, exam, 1000)(scenario)
    assert sum(episode.success for episode in taught.episodes) >= 9
    assert taught.rules[0].rules[: len(rules[0].rules)] == rules[0].rules
