"""One referee for every episode, and one way to reset."""

import signal
from pathlib import Path

import pytest

from animat.cfs.rulefile import read_rules
from animat.scenarios import Simulation, evaluate, load, run
from animat.scenarios.headless import finish
from animat.scenarios.outputs import Outputs
from animat.scenarios.runs import episodes
from animat.scenarios.runs.stage import Stage

FORWARD = {"kind": "fixed", "action": "forward"}
SPINNING = {"kind": "fixed", "action": "turn right"}
HOME = {"name": "home", "at": [3, 3], "radius": 0.5, "goal": True}
STRAIGHT = {"start": [1, 3, 0], "heading_noise": 0}


def outcomes(source, overrides=None, **keys):
    found = evaluate(load(source, overrides), **({"repeats": 3} | keys))
    return {(episode.outcome, episode.success, episode.cause) for episode in found.episodes}


def test_an_episode_that_is_cut_off_is_a_failure_in_every_metric():
    found = evaluate(load({"world": {"regions": [HOME]}, "controller": FORWARD}), repeats=40, steps=300)
    arrivals = [episode.steps for episode in found.episodes if episode.success]
    assert 0 < len(arrivals) < 15
    assert found.metrics["steps_to_goal"] == (sum(arrivals) + 300 * (40 - len(arrivals))) / 40
    assert 0.8 * found.success_rate < found.metrics["path_efficiency"] <= found.success_rate


@pytest.mark.parametrize(("more", "trials"), [(199, 1), (200, 2), (6000, 2)])
def test_at_a_runs_end_only_an_episode_without_a_fair_time_is_left_out(more, trials):
    simulation = Simulation(load({"world": {"regions": [HOME]}, "robot": STRAIGHT, "controller": FORWARD}))
    while not simulation.totals()["goals"]:
        simulation.step()
    first = simulation.steps
    simulation.do("place", to=[1, 1, 180])
    simulation.step(more)
    totals = simulation.totals()
    assert (totals["trials"], totals["success_rate"]) == (trials, 1 / trials)
    assert totals["steps_to_goal"] == (first + more * (trials - 1)) / trials


@pytest.mark.parametrize("scenario", ["avoid", "forage", "deliver", "goal"])
def test_a_robot_that_spins_is_stuck(scenario):
    assert outcomes(scenario, {"controller": SPINNING}) == {("stuck", False, "stuck, turning on the spot")}


@pytest.mark.parametrize(("speed", "turn"), [(0.05, 30), (0.3, 60), (1, 76)])
def test_a_robot_that_circles_is_stuck_at_any_speed(speed, turn):
    wheels = {"kind": "wheels", "commands": {"forward": [speed, turn]}}
    robot = {"start": [10, 10], "effectors": [wheels], "heading_noise": 0}
    scenario = {"world": {"size": [20, 20]}, "robot": robot, "controller": FORWARD}
    assert outcomes(scenario, steps=2000) == {("stuck", False, "stuck, circling")}


@pytest.mark.parametrize(
    "keys", [{}, {"robot.speed": 0.01}, {"dt": 0.01}, {"world": {"size": [2, 2], "obstacles": []}}]
)
def test_a_robot_that_drives_is_not_stuck_however_slowly(keys):
    assert outcomes("avoid", keys | {"controller.kind": "reflex"}) == {("timeout", True, None)}


def test_a_robot_whose_job_is_to_stay_put_is_not_stuck():
    assert outcomes("avoid", {"controller": SPINNING, "robot.reward.forward": 0}) == {("timeout", True, None)}
    robot = STRAIGHT | {"reward": {"near": {"fire": 2}}}
    warming = {
        "world": {"things": [{"label": "fire", "at": [1, 3.5]}]},
        "robot": robot,
        "controller": SPINNING,
    }
    assert outcomes(warming) == {("timeout", True, None)}


def test_doing_none_of_the_job_is_a_failure():
    scenario = {"world": {"food": {"at": [[5, 5]]}}, "robot": STRAIGHT, "controller": FORWARD}
    assert outcomes(scenario, steps=60) == {("timeout", False, "ran out of time with no food")}
    assert outcomes(scenario, {"world.food.at": [[2, 3]]}, steps=60) == {("timeout", True, None)}


def test_a_failure_says_where_it_was_and_what_was_hit(animat):
    Path("s.yaml").write_text(
        "world: {obstacles: [{kind: box, name: sofa, at: [3.5, 3], size: [1, 1]}]}\n"
        "robot: {start: [1.1, 3.1, 0], heading_noise: 0}\ncontroller: {kind: fixed, action: forward}"
    )
    found = animat("evaluate", "s.yaml", "--repeats", 30, "--steps", 1500, "--json").json
    episode = found["episodes"][0]
    assert episode["at"] == pytest.approx([2.88, 3.1], abs=0.01) and episode["hit"] == "sofa"
    assert episode["cells"] == found["metrics"]["cells"] == 4 and found["causes"] == {
        "collided with sofa": 30
    }
    printed = animat("evaluate", "s.yaml", "--repeats", 30, "--steps", 100).out
    assert episode["contacts"] == 1
    assert "30 collided with sofa" in printed and printed.count("replay:") == 2
    assert "Only the noise differs" in printed


def test_only_robots_with_the_task_count(animat):
    Path("s.yaml").write_text(
        "world: {regions: [{name: home, at: [3, 3], radius: 0.3}], time_limit: 200}\nsteps: 500\nrobots:\n"
        "  me: {goal: home, start: [1, 3, 0], heading_noise: 0, controller: {kind: fixed, action: forward}}\n"
        "  passer: {start: [1, 1, 270], controller: {kind: fixed, action: turn left}}\n"
        "expect: [{metric: success_rate, at_least: 1}, {metric: success_rate, held_out: 2, at_least: 1}]"
    )
    found = animat("evaluate", "s.yaml", "--repeats", 2, "--json").json
    assert found["success_rate"] == 1 and [episode["robot"] for episode in found["episodes"]] == ["me", "me"]
    assert animat("test", "s.yaml", "--jobs", 1).code == 0


def test_events_that_build_the_world_apply_and_the_rest_are_named():
    wall = {"kind": "wall", "from": [2, 0], "to": [2, 6], "name": "screen"}
    events = [{"at": 0, "do": "add", "obstacle": wall}, {"at": 5, "do": "remove", "name": "screen"}]
    scenario = {"world": {"regions": [HOME]}, "robot": STRAIGHT, "controller": FORWARD, "events": events}
    assert outcomes(scenario, steps=400) == {("stuck", False, "stuck, jammed against screen")}
    assert "Left out: event 1 (remove)." in evaluate(load(scenario), repeats=1, steps=5).caveats


def test_the_training_room_is_not_an_unseen_world(animat):
    Path("s.yaml").write_text(
        "extends: u-trap\nsteps: 10\nexpect: [{metric: goals, held_out: 2, at_least: 0}]"
    )
    refused = animat("test", "s.yaml", "--jobs", 1)
    assert refused.code == 2 and "leave out `robot.start`" in refused.out + refused.err
    assert animat("test", "s.yaml", "--jobs", 1, "--set", "robot.start=null", "--set", "seeds=0").code == 0


def test_a_held_out_sum_is_given_in_all_and_for_an_episode(animat):
    worlds = "held_out: {repeats: 4, steps: 25}"
    Path("s.yaml").write_text(
        "robot: {start: [1.1, 3.1, 0], heading_noise: 0}\ncontroller: {kind: fixed, action: forward}\n"
        "steps: 1\n"
        f"expect: [{{metric: forward, {worlds}, at_least: 100}}, {{metric: cells, {worlds}, at_most: 3}}]"
    )
    total, cells = animat("test", "s.yaml", "--jobs", 1, "--json").json["scenarios"][0]["verdicts"]
    assert "summed" in total["subject"] and "100 in all, 25 an episode" in total["measured"]
    assert "runs of one world" in total["subject"]
    assert "mean episode" in cells["subject"] and "median 3;" in cells["measured"]


UPSETS = [
    {"at": 0, "do": "add", "obstacle": {"kind": "scatter", "count": 2, "name": "more"}},
    {"at": 0, "do": "swap_wheels"},
    {"at": 100, "do": "break_sensor", "sectors": "left"},
]
RESETS = [(name, {}) for name in ("forage", "errand", "deliver", "chase", "recharge", "traffic", "clutter")]
RESETS += [("xcs-maze", {}), ("corridor", {}), ("multiplexer", {}), ("avoid", {"events": UPSETS})]


@pytest.mark.parametrize(("name", "keys"), RESETS)
def test_a_reset_in_place_gives_what_the_seed_builds(name, keys):
    scenario = load(name, keys)
    again, fresh = Simulation(scenario), Simulation(scenario.with_seed(7))
    again.mark()
    again.step(1300)
    assert again.reset(7)
    for simulation in (again, fresh):
        simulation.step(1500)
    assert (again.digest(), again.totals(), again.windows()) == (
        fresh.digest(),
        fresh.totals(),
        fresh.windows(),
    )


@pytest.mark.parametrize("name", ["avoid", "xcs-avoid", "corridor"])
def test_frozen_rules_remember_nothing_of_the_last_episode(name):
    trained = Simulation(load(name))
    trained.step(5000)
    scenario, rules = load(name, {"controller.freeze": True}), [trained.agent().controller.rules()]
    again = Stage(scenario, rules)
    again.mark()
    for seed in range(1, 5):
        fresh = Stage(scenario.with_seed(seed), rules)
        assert again.reset(seed)
        for stage in (again, fresh):
            stage.step(203)
        assert again.agent().trail.digest == fresh.agent().trail.digest


def test_a_reset_builds_afresh_what_it_cannot_undo():
    scenario = load("avoid", {"events": [{"at": 5, "do": "set", "values": {"robot.reward.forward": 9}}]})
    again, fresh = Stage(scenario), Stage(scenario.with_seed(7))
    again.mark()
    again.step(10)
    assert not again.reset(7)
    for stage in (again, fresh):
        stage.step(50)
    assert again.totals() == fresh.totals()


# It is fined for driving, so whatever it learns is worse than the rules that it starts with.
SPOILING = {
    "extends": "avoid",
    "steps": 3000,
    "controller": {"rules": "a.rules"},
    "events": [{"at": 1, "do": "set", "values": {"robot.reward.forward": -50}}],
    "keep_best": {"every": 1500, "repeats": 5, "steps": 500},
}


def test_the_rules_that_a_run_starts_with_compete(animat):
    run(load("avoid"), save_rules="a.rules")
    good = read_rules("a.rules").rules
    assert run(load(SPOILING), save_rules="a.rules").best.step == 0
    assert read_rules("a.rules").rules == good


def test_ctrl_c_stops_the_judging_and_saves(animat, monkeypatch):
    run(load("avoid"), save_rules="a.rules")
    played, play = [], episodes.play

    def interrupted(*arguments):
        played.append(signal.raise_signal(signal.SIGINT))
        signal.raise_signal(signal.SIGINT)
        return play(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(episodes, "play", interrupted)
        assert not finish(Simulation(load(SPOILING)), Outputs(Path("b.rules"), Path("c")))
    assert len(played) == 1 and read_rules("b.rules").rules == read_rules("a.rules").rules
    assert run(load(SPOILING), resume="c").best == run(load(SPOILING)).best
