import json
import math
from pathlib import Path

import numpy as np
import pytest
import yaml

from animat.interfaces.plugins import Controller, register
from animat.scenarios import Simulation, load
from animat.scenarios.hunting import hunter
from animat.scenarios.hunting.hunter import Hunt, Round, bench_for
from animat.scenarios.hunting.search import Search

OPEN = "front-left is clear AND front is clear AND front-right is clear"
SOUND = [
    f"{OPEN} AND left-front is not very near AND right-front is not very near THEN forward",
    "last action is turn left THEN turn left",
    "last action is turn right THEN turn right",
    "front-left is not clear THEN turn right",
    "left-front is very near THEN turn right",
    "anything THEN turn left",
]
BLIND = ["front is clear AND front-right is clear AND right-front is not very near THEN forward", *SOUND[1:]]
UNLATCHED = [SOUND[0], *SOUND[3:]]


def write(path, rules):
    Path(path).write_text("".join(f"IF {rule} strength={10 ** (7 - n)}\n" for n, rule in enumerate(rules)))
    return str(path)


def findings(scenario):
    return Round(math.inf)(Hunt(scenario).scenario).findings


def test_a_flaw_becomes_one_small_test_that_the_sound_rules_pass(animat):
    write("blind.rules", BLIND), write("sound.rules", SOUND)
    hunted = animat("hunt", "avoid", "--rules", "blind.rules", "--out", "found", "--json")
    (found,) = json.loads(hunted.out)["found"]
    assert (hunted.code, found["file"]) == (1, str(Path("found/collision-left.scenario.yaml")))
    text = Path(found["file"]).read_text()
    test = yaml.safe_load(text)
    assert text.startswith("# After") and "to its left" in found["words"] and Path(found["page"]).is_file()
    assert "extends" not in test and test["controller"]["rules"] == "../blind.rules"
    assert (
        test["steps"] <= 30 and len(test["world"]["obstacles"]) <= 3 and test["robot"]["heading_noise"] == 0
    )
    assert all(round(number, 3) == number for number in test["robot"]["start"])
    run = Simulation(load(found["file"]))
    run.step(test["tour"][0]["at"])
    assert run.totals()["collisions"] == 0
    run.step()
    assert run.totals()["collisions"] == 1
    assert animat("test", "found").code == 1
    assert animat("test", "found", "--set", "controller.rules=sound.rules").code == 0


def test_a_seed_repeats_on_any_number_of_workers_and_no_test_is_overwritten(tmp_path):
    scenario, found = load("avoid", {"controller.rules": write(tmp_path / "a.rules", UNLATCHED)}), []
    for seed, jobs in ((1, 1), (1, 2), (2, 2)):
        hunt = Hunt(scenario.with_seed(seed))
        hunt.run(60, jobs)
        found.append(hunt.reported()[0].write(tmp_path).name)
    assert found == ["stuck-dithering.scenario.yaml"] * 2 + ["stuck-dithering-2.scenario.yaml"]


def test_with_nothing_found_it_says_what_it_tried(animat):
    outcome = animat(
        "hunt", "avoid", "--set=world.obstacles=[]", "--set=controller=reflex", "--out=o", "--seconds=0.3"
    )
    assert outcome.code == 0 and outcome.out.startswith("No failure in") and not [*Path("o").iterdir()]


def test_what_was_found_outlasts_ctrl_c(animat, monkeypatch):
    def take_and_interrupt(self, haul, take=Hunt._take):
        take(self, haul)
        raise KeyboardInterrupt

    monkeypatch.setattr(hunter.Hunt, "_take", take_and_interrupt)
    assert animat("hunt", "avoid", "--rules", write("a.rules", BLIND), "--out", "o").code == 130
    assert Path("o/collision-left.scenario.yaml").is_file()


def test_it_changes_only_what_the_scenario_leaves_open():
    posts = {"kind": "scatter", "shape": "circle", "count": 5, "size": [0.2, 0.3], "area": [[2, 2], [4, 5]]}
    box = {"kind": "box", "at": [5, 1], "size": [1, 1]}
    keys = {"world.obstacles": [posts, box], "robot.start": [1, 3, 0], "controller.kind": "reflex"}
    player = bench_for(Hunt(load("avoid", keys)).scenario).player
    search = Search(player, None, 0)
    list(search.failures(30_000, math.inf))
    seeds = {draw.seed for draw, _ in search.kept}
    assert len(search.kept) > 2 * len(seeds)  # Most were bred.
    for draw, path in search.kept:
        x, y, size = draw.members[0][:, :3].T
        assert path[0, :3].tolist() == [1, 3, 0]
        assert np.all((x >= 2) & (x <= 4) & (y >= 2) & (y <= 5) & (size >= 0.2) & (size <= 0.3))


def test_a_post_between_two_beams_is_named():
    posts = [{"kind": "scatter", "shape": "circle", "count": 6, "size": [0.04, 0.04]}]
    ring = [{"kind": "ring", "angles": [45, 0, -45]}, "body"]
    scenario = load("avoid", {"world.obstacles": posts, "robot.detectors": ring, "controller.kind": "reflex"})
    words = " ".join(finding.words for finding in findings(scenario))
    assert "a post of 4 cm" in words and "between the front-left and front beams" in words


def test_a_goal_behind_a_wall_is_no_failure_but_a_missed_one_is(tmp_path):
    roams = {"controller.rules": write(tmp_path / "a.rules", SOUND), "world.time_limit": 300}
    roams["world.regions"] = [{"name": "home", "at": [5, 3], "radius": 0.2, "goal": True}]
    wall = {"kind": "wall", "from": [3, 0], "to": [3, 6]}
    assert not findings(load("avoid", roams | {"world.obstacles": [wall], "robot.start": [1, 1]}))
    found = next(f for f in findings(load("avoid", roams)) if f.cause == "missed-goal")
    assert found.data["steps"] <= 100 and found.data["expect"][0]["metric"] == "success_rate"


def test_movers_are_written_where_they_were():
    found = next(
        f for f in findings(load("people", {"controller.kind": "reflex", "robot.detectors": ["ring"]}))
    )
    run = Simulation(load(found.data))
    run.step(found.data["steps"])
    assert (
        "moving" in found.cause and len(found.data["world"]["obstacles"]) == 1 and run.totals()["collisions"]
    )


def test_a_plugin_starts_afresh_in_every_trial_and_a_broken_sensor_stays_broken():
    @register
    class Tiring(Controller):
        kind, steps = "tiring", 0

        def decide(self, senses):
            self.steps += 1
            return "turn left" if self.steps < 20 or senses["front"] != "clear" else "forward"

    events = [{"at": 0, "do": "break_sensor", "sectors": "front"}, {"at": 50, "do": "swap_wheels"}]
    found = findings(load("avoid", {"controller.kind": "tiring", "events": events}))[0]
    assert found.data["events"] == events[:1] and found.data["tour"][0]["at"] >= 19


@pytest.mark.parametrize(
    ("scenario", "words"), [("avoid", "has no rules"), ("woods", "in an arena"), ("race", "one robot")]
)
def test_what_cannot_be_hunted_is_refused(animat, scenario, words):
    outcome = animat("hunt", scenario, "--out", "o")
    assert outcome.code == 2 and words in outcome.err and not Path("o").exists()


def test_what_randomise_leaves_open_is_searched_and_pinned(tmp_path):
    hasty = [rule.replace(" is clear", " is not very near") for rule in SOUND]
    keys = {"controller.rules": write(tmp_path / "a.rules", hasty), "randomise": {"robot.latency": [0, 0.3]}}
    found = findings(load("avoid", keys | {"world.obstacles": []}))[0]
    assert "randomise" not in found.data and 0 < found.data["robot"]["latency"] <= 0.3


@pytest.mark.parametrize("scenario", ["forage", "chase"])
def test_food_and_things_are_written_where_they_were(scenario):
    found = findings(load(scenario, {"controller": {"kind": "fixed"}}))[0]
    world = found.data["world"]
    assert found.size == (100, 3) and all(item["at"] for item in world.get("things") or [world["food"]])
