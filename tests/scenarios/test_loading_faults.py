"""Files that once loaded without a word, and then did something other than what they said."""

import pytest

from animat.cfs.rulefile import parse_rules
from animat.files.errors import InputError
from animat.scenarios import Simulation, load, run
from animat.scenarios.checkpoint import Checkpoint, save_checkpoint
from animat.scenarios.spec.loading import revise


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.rules", "#11#, ~#110 / 00##"), ("a.rules", "01#1 : 10"), ("a.yaml", ""), ("a.yaml", "---\n# later")],
)
def test_an_empty_scenario_or_a_rule_file_is_refused(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=rf"{name}: is .*--rules"):
        load(tmp_path / name)


@pytest.mark.parametrize(("key", "value", "cause"), [("dt", 0.2, "dt 0.1"), ("robot.speed", 1, "speeds")])
def test_rules_for_another_pace_are_refused_but_their_checkpoint_opens(key, value, cause, tmp_path):
    run(load("avoid", {"steps": 100}), save_rules=tmp_path / "a.rules")
    keys = {key: value, "controller.rules": tmp_path / "a.rules"}
    with pytest.raises(InputError, match=f"the rules were made for drive {cause}"):
        Simulation(load("avoid", keys))
    save_checkpoint(Simulation(load("avoid", keys | {"controller.accept_differences": True})), tmp_path / "c")
    assert Checkpoint.read(tmp_path / "c").resume(load("avoid", keys)).steps == 0


@pytest.mark.parametrize("clause", ["at least 30", "at most -1", "20 to 30"])
def test_a_reading_that_the_sensor_never_gives_is_refused(clause):
    keys = {"controller.kind": "xcs", "robot.detectors": [{"kind": "ring", "range": 1, "raw": True}]}
    controller = Simulation(load("avoid", keys)).agents[0].controller
    controller.load(parse_rules("If front is at least 1, then forward"))
    with pytest.raises(InputError, match="can never match: front is always from 0 to 1 m"):
        controller.load(parse_rules(f"If front is {clause}, then forward"))


def test_several_robots_find_the_rules_that_they_saved(tmp_path):
    scenario = load({"steps": 50, "robots": {"a": {}, "b": {}, "c": {"controller": "random"}}})
    run(scenario, save_rules=tmp_path / "x.rules")
    members = revise(scenario, {"controller.rules": tmp_path / "x.rules"}).members.values()
    assert [m.controller.rules for m in members] == [tmp_path / "x.a.rules", tmp_path / "x.b.rules", None]
    (tmp_path / "x.b.rules").unlink()
    with pytest.raises(InputError, match=r"^robots.b.controller.rules: there is no file .*x\.b\.rules"):
        revise(scenario, {"controller.rules": tmp_path / "x.rules"})


def test_an_override_of_steps_leaves_the_plan():
    scenario = load({"steps": 500})
    revised = revise(revise(scenario, {"steps": 70}), {"steps": 9})
    assert [s.planned_steps for s in (scenario, load({"steps": 500}, {"steps": 9}), revised)] == [500] * 3
    assert [load({"steps": steps}).planned_steps for steps in ("500", 5e2)] == [500, 500]
    assert load({}, {"steps": 9}).planned_steps == 20_000
