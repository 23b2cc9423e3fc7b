import copy
import pickle
import random
import runpy
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

from animat.interfaces.plugins import Controller, Detector, Effector, Reward, register, registry
from animat.scenarios import InputError, Simulation, check_plugin, load, run

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("name", ["lava", "hopper", "wanderer", "stamina"])
def test_the_example_plugins_pass_the_checker(animat, name):
    outcome = animat("check", EXAMPLES / f"{name}.py")
    assert outcome.code == 0 and "answers properly" in outcome.out


def test_lava_is_learned_only_through_the_third_detector(animat):
    command = ["test", EXAMPLES / "lava.scenario.yaml", "--plugin", EXAMPLES / "lava.py", "--jobs", 1]
    assert animat(*command).code == 0
    assert animat(*command, "--set", "robot.detectors=[ring, body]").code == 1


def test_the_example_effector_and_controller_drive_the_robot(animat):
    hopper = ["--plugin", EXAMPLES / "hopper.py", "--set", "robot.effectors=[{kind: hopper, metres: 0.2}]"]
    start = ["--set", "robot.start=[1, 1, 0]", "--set", "world.obstacles=[]", "--steps", 5, "--json"]
    hopped = animat("run", "avoid", *hopper, "--set", "controller.kind=fixed", *start).json
    assert hopped["agents"][0]["totals"]["distance"] == pytest.approx(1.0)
    wanderer = ["--plugin", EXAMPLES / "wanderer.py", "--set", "controller.kind=wanderer", "--steps", 2000]
    assert animat("run", "avoid", *wanderer, "--json").json["agents"][0]["totals"]["forward"] > 1200


def test_the_scripting_example(capsys):
    assert runpy.run_path(str(EXAMPLES / "scripting.py"))["simulation"].steps == 15_000
    assert "rules matched" in capsys.readouterr().out


def test_the_example_with_no_simulator_learns():
    assert sum(runpy.run_path(str(EXAMPLES / "no_simulator.py"))["right"][-500:]) > 450


def made(base, **members):
    return type("Mine", (base,), {"kind": "mine", "stateless": True} | members)


def count(self, robot):
    self.calls = getattr(self, "calls", 0) + 1
    return [self.calls % 3 == 0]


@pytest.mark.parametrize(
    ("plugin", "words"),
    [
        (made(Detector, bits=["a"]), r"missing its method: def sense\(self, robot\)"),
        (made(Detector, bits=["a"], sense=lambda self: [1]), "wrong arguments"),
        (made(Detector, kind="ring", bits=["a"], sense=lambda s, r: [1]), "built in"),
        (made(Detector, kind=None), "needs a lower-case name"),
        (made(Detector, bits="ab", sense=lambda s, r: [1, 1]), "list of names"),
        (made(Detector, bits=["a", "b"], sense=lambda s, r: [1]), "list of 2"),
        (made(Detector, bits=["a"], sense=lambda s, r: [0.5]), "not True or False"),
        (made(Detector, reals={"heat": (0, 1)}, sense=lambda s, r: [float("nan")]), "nan for 'heat'"),
        (made(Detector, bits=["a"], sense=lambda s, r: [random.random() < 0.5]), "two runs of one seed"),
        (made(Detector, bits=["a"], sense=count), "it is not stateless"),
        (made(Detector, bits=["a"], sense=count, stateless=False), "does not say how to save"),
        (made(Effector, act=lambda s, r, c: None), "should name its commands"),
        (made(Reward, earned=lambda s, r: float("inf")), "reward inf"),
        (made(Controller, decide=lambda s, senses: "forwards"), "did you mean 'forward'"),
    ],
)
def test_the_checker_explains(plugin, words):
    with pytest.raises(InputError, match=words):
        check_plugin(plugin)


def test_a_wide_detector_posts_every_bit():
    pattern = [n % 3 == 0 or n > 190 for n in range(200)]
    register(made(Detector, bits=[f"b{n}" for n in range(200)], sense=lambda s, r: pattern))
    simulation = Simulation(load("avoid", {"robot.detectors.2": "mine"}))
    simulation.step(50)
    assert simulation.agent().bus.messages()[2][3:] == "".join(str(int(bit)) for bit in pattern)


def test_a_plugin_that_cannot_be_saved_is_refused_before_the_run(tmp_path):
    register(made(Reward, stateless=False, earned=lambda s, r: pytest.fail("the run began")))
    with pytest.raises(InputError, match="does not say how to save"):
        run(load("avoid", {"robot.reward.kind": "mine"}), checkpoint=tmp_path / "saved")


def test_an_exception_in_a_plugin_file_names_its_line(animat):
    head = "from animat.interfaces.plugins import Reward\nclass A(Reward):\n  kind = 'a'\n"
    Path("a.py").write_text(head + "  def earned(self, robot):\n    print('hello'); return 1 / 0\n")
    outcome = animat("run", "avoid", "--plugin", "a.py", "--set", "robot.reward.kind=a", "--json")
    assert (outcome.code, outcome.out) == (2, "") and "a.py:5: ZeroDivisionError" in outcome.err


def test_an_entry_point_is_loaded_only_when_a_scenario_names_it(monkeypatch, tmp_path):
    source = "from animat.interfaces.plugins import Reward\nclass Flat(Reward):\n  kind = 'flat'\n"
    (tmp_path / "installed.py").write_text(source + "  def earned(self, robot): return 2\n")
    monkeypatch.syspath_prepend(tmp_path)
    points = [EntryPoint("flat", "installed:Flat", "g"), EntryPoint("other", "absent:Class", "g")]
    monkeypatch.setattr(registry, "_installed", lambda: points)
    assert run(load("avoid", {"steps": 10, "robot.reward.kind": "flat"})).agents[0].totals["reward"] == 20


def test_plugins_share_state_count_and_end_episodes(animat):
    scenario, plugin = EXAMPLES / "stamina.scenario.yaml", ["--plugin", EXAMPLES / "stamina.py"]
    forward = ["--set", "controller.kind=fixed", "--set", "robot.start=[1, 3, 0]", "--steps", 100]
    totals = animat("run", scenario, *plugin, *forward, "--json").json["agents"][0]["totals"]
    assert (totals["collapses"], totals["trials"], totals["success_rate"]) == (2, 2, 0)
    assert animat("check", EXAMPLES / "stamina.py", "--scenario", scenario).code == 0
    assert animat("test", scenario, *plugin, "--jobs", 1).code == 0


def test_a_plugin_reads_the_command_and_the_speeds():
    seen = []

    def sense(self, robot):
        seen.append((robot.command, round(robot.speed, 6), round(robot.turn_rate, 6), robot.episode_steps))
        return [False]

    register(made(Detector, bits=["x"], sense=sense))
    wheels = {"kind": "wheels", "commands": {"curve": [-0.1, 30]}}
    keys = {"robot.detectors": ["mine"], "robot.effectors": [wheels], "controller.kind": "fixed"}
    Simulation(load({}, keys)).step(2)
    assert seen == [(None, 0, 0, 0), ("curve", -0.1, 30, 1)]


def test_all_robots_share_common_state_and_a_copy_has_its_own():
    def earned(self, robot):
        robot.common["turns"] = robot.common.get("turns", 0) + 1
        return robot.common["turns"]

    register(made(Reward, earned=earned))
    simulation = Simulation(load({"robots": {"a": {}, "b": {}}, "robot": {"reward": {"kind": "mine"}}}))
    simulation.step(3)
    for each in (copy.deepcopy(simulation), simulation):
        each.step()
        assert [agent.last_reward for agent in each.agents] == [7, 8]


def test_a_plugin_ends_episodes_and_triggers_events_in_any_world():
    def sense(self, robot):
        robot.count("looks", 0.5)
        if robot.episode_steps == 1:
            robot.end_episode(success=True)
        return [False]

    register(made(Detector, bits=["x"], sense=sense, metrics=["looks"], ends_episodes=True))
    stop = {"when": {"metric": "looks", "above": 9.9}, "do": "stop"}
    result = run(load("corridor", {"robot.detectors": ["mine"], "events": [stop], "expect": []}))
    totals = result.agents[0].totals
    assert (result.steps, totals["looks"], totals["trials"], totals["success_rate"]) == (20, 10, 10, 1)


def test_a_plugins_settings_can_be_pickled():
    registry.load_file(EXAMPLES / "hopper.py")
    (hopper,) = load({"robot": {"effectors": [{"kind": "hopper", "metres": 0.3}]}}).robot.effectors
    assert pickle.loads(pickle.dumps(hopper)) == hopper
