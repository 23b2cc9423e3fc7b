"""Exported controllers decide as the simulator's frozen rules do."""

import math
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from exported import Run, call, frozen, in_c, in_python, learned, recorded, replayed_in_c, replayed_in_python
from sightings import things_in

from animat.app.export.source import export
from animat.cfs.layout import Field, Layout, Port
from animat.cfs.rulefile import Rule, RuleFile, parse_rules, read_rules
from animat.interfaces.arena.tasks.levels import levels_in
from animat.scenarios import Simulation, load
from animat.scenarios.condensing import condense
from animat.scenarios.spec.sources import LIBRARY

needs_gcc = pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")

XCS = {"controller.kind": "xcs"}
RAW = {"robot.detectors": [{"kind": "ring", "raw": True}, "body"]}
WIDE = {"robot.detectors": [{"kind": "ring", "beams": 72, "sectors": 36, "arc": 360}, "body"]}
LEARNED = {
    "holland": ("avoid", {}, 10_000, 10_000),
    "holland with memory": ("corridor", {}, 10_000, 10_000),
    "xcs": ("avoid", XCS, 10_000, 10_000),
    "holland with memory and episodes": ("goal", {"controller.holland.memory": True}, 3000, 2000),
    "holland on wide messages": ("avoid", WIDE, 10_000, 1000),
    "holland with two effectors": ("avoid", {"robot.effectors": ["drive", "compass"]}, 2000, 2000),
    "xcs, hardly taught": ("avoid", XCS, 30, 2000),
    "xcs on reals": ("avoid", XCS | RAW, 1000, 500),
    "xcs with amounts": ("xcs-steer", {}, 1000, 500),
    "xcs with no bits": ("frog", {}, 1000, 500),
}


def check_replays(rules, run, folder):
    expected = np.hstack([run.commands, run.amounts])
    assert len(np.unique(expected, axis=0)) > 1
    np.testing.assert_array_equal(replayed_in_python(rules, run), expected)
    np.testing.assert_array_equal(replayed_in_c(rules, run, folder), expected)


@needs_gcc
@pytest.mark.parametrize("case", LEARNED)
def test_learned_rules_decide_as_in_the_simulator(case, tmp_path):
    source, keys, training, steps = LEARNED[case]
    learned(source, path := tmp_path / "learned.rules", training, keys)
    check_replays(read_rules(path), recorded(frozen(source, path, keys), steps), tmp_path)


@needs_gcc
@pytest.mark.parametrize("name", ["wall-follower", "compass"])
def test_written_programs_decide_as_in_the_simulator(name, tmp_path):
    simulation = frozen(name, path := LIBRARY / "programs" / f"{name}.rules")
    rules = read_rules(path).for_robot("holland", simulation.agents[0].bus.layout)
    check_replays(rules, recorded(simulation, 5000), tmp_path)


def test_only_rules_whose_first_match_wins_become_a_list():
    layout = Simulation(load("avoid")).agents[0].bus.layout

    def exported(strength):
        text = (
            f"IF front is not clear THEN turn left strength={strength}\nIF anything THEN forward strength=10"
        )
        return export(parse_rules(text).for_robot("holland", layout), "python")

    assert "first rule that matches decides" in exported(10)
    assert "first rule that matches decides" not in exported(1)


@needs_gcc
def test_condensed_rules_decide_as_in_the_simulator(tmp_path):
    rules = condense(learned("avoid", tmp_path / "long.rules", 20_000), load("avoid"), quick=True).rules
    rules.save(path := tmp_path / "short.rules")
    assert "first rule that matches decides" in export(rules, "c")
    check_replays(read_rules(path), recorded(frozen("avoid", path), 20_000), tmp_path)


@needs_gcc
def test_the_lowest_bids_lose_their_places_on_a_full_list(tmp_path):
    rules = [f"00{'#' * 14} / 10{n:06b}{'0' * 8} strength={n + 1}" for n in range(40)]
    rules += [f"10{n:06b}{'#' * 8} / 11{n % 3:02b}{'0' * 12} strength={500 - 10 * n}" for n in range(5, 12)]
    (path := tmp_path / "crowded.rules").write_text("\n".join(rules))
    simulation = frozen("avoid", path)
    rules, run = (
        read_rules(path).for_robot("holland", simulation.agents[0].bus.layout),
        recorded(simulation, 50),
    )
    check_replays(rules, run, tmp_path)


def test_decide_plays_the_gymnasium_arena(tmp_path):
    gymnasium = pytest.importorskip("gymnasium")
    rules = learned("avoid", path := tmp_path / "learned.rules", 5000)
    environment, controller = (
        gymnasium.make("animat.app.environment:animat/Arena-v0"),
        in_python(rules)["Controller"](),
    )
    observation, _ = environment.reset(seed=7)
    for _ in range(500):
        observation, *_ = environment.step(controller.decide(observation))
    (simulation := frozen("avoid", path)).step(500)
    assert environment.unwrapped.simulation.agents[0].pose == simulation.agents[0].pose


# From measurements

EVERY_SENSE = {
    "world": {
        "obstacles": [
            {"kind": "circle", "at": [2, 3], "radius": 0.4},
            {"kind": "circle", "at": [4, 2], "radius": 0.3},
        ],
        "things": [{"label": "light", "moves": "wander"}],
        "levels": [{"name": "charge", "lasts": 10}],
    },
    "robot": {
        "effectors": ["wheels"],
        "detectors": [
            "ring",
            "body",
            {"kind": "beacon", "target": "light", "bearings": [10, 35, 110], "distances": [1, 2], "range": 3},
            {"kind": "beacon", "target": "light", "sectors": 5},
            "level",
            {"kind": "touch", "targets": ["light"]},
        ],
    },
}


def measurements(simulation):
    agent, (light,) = simulation.agents[0], things_in(simulation.world)
    x, y, heading = agent.pose
    bearing, distance = (
        math.degrees(math.atan2(light.y - y, light.x - x)) - heading,
        math.dist((x, y), (light.x, light.y)),
    )
    bearing = (bearing + 180) % 360 - 180
    return {
        "ring_ranges": [simulation.world.cast(0, angle, 5) for angle in agent.detectors[0].angles],
        "body_bumped": agent.status.bumped,
        "beacon_bearing": bearing,
        "beacon_distance": distance,
        "beacon_2_bearing": bearing,
        "beacon_2_distance": distance,
        "level_share": levels_in(simulation.world, 0)["charge"],
        "touch_values": [int(agent.bus.messages()[5][agent.bus.tag_width])],
    }


@needs_gcc
def test_measurements_become_the_simulators_bits_and_speeds(tmp_path):
    rules = learned(EVERY_SENSE, path := tmp_path / "learned.rules", 5000)
    simulation, controller = frozen(EVERY_SENSE, path), in_python(rules)["Controller"]()
    speeds, rows, expected = rules.layout.outputs[0].meaning["speeds"], [], []
    for _ in range(1000):
        simulation.loop.sense()
        measured, run = measurements(simulation), recorded(simulation, 1)
        if run.beginnings[0]:
            controller.reset()
        assert controller.observe(**measured) == run.observations[0].tolist()
        assert list(controller.step(**measured)) == speeds[run.commands[0, 0]]
        rows.append(np.hstack([run.beginnings, *measured.values()]))
        expected.append([*run.observations[0], *speeds[run.commands[0, 0]]])
    places = [
        f"{name}[{n}]" if isinstance(value, list) else name
        for name, value in measured.items()
        for n in range(np.size(value))
    ]
    caller = f"""
    void replay(int steps, const double *in, double *out) {{
        Controller controller; Measurements measured; Observed observation[OBSERVATION_SIZE];
        controller_start(&controller);
        while (steps--) {{
            if (*in++) controller_reset(&controller);
            {"".join(f"measured.{place} = *in++;" for place in places)}
            controller_observe(&controller, &measured, observation);
            for (int i = 0; i < OBSERVATION_SIZE; i++) *out++ = observation[i];
            controller_step(&controller, &measured);
            *out++ = controller.speed; *out++ = controller.turn_rate;
        }}
    }}"""
    np.testing.assert_array_equal(
        call(in_c(rules, tmp_path, caller).replay, rows, np.zeros_like(expected)), expected
    )


@needs_gcc
def test_clearance_is_worked_out_from_a_lidars_points(tmp_path):
    scenario = {"extends": "avoid", "robot": {"detectors": ["clearance"]}}
    rules = learned(scenario, path := tmp_path / "learned.rules", 3000)
    simulation, controller = (
        frozen(scenario, path, {"controller.kind": "holland"}),
        in_python(rules)["Controller"](),
    )
    angles, scans, expected = np.arange(-180, 180, 0.5), [], []
    for _ in range(40):
        simulation.world.place(0)
        simulation.step(15)
        ranges = (
            np.array([simulation.world.cast(0, angle, 5) for angle in angles]) + simulation.world.radii[0]
        )
        scans.append([ranges * np.cos(np.radians(angles)), ranges * np.sin(np.radians(angles))])
        expected.append(recorded(simulation, 1).observations[0])
    found = [controller.observe(clearance_points=list(zip(*scan))) for scan in scans]
    assert np.mean(expected) > 0.05 and np.mean(np.equal(found, expected)) > 0.995  # beams can miss a corner
    caller = """
    void replay(int scans, const double *in, double *out) {
        for (Observed observation[OBSERVATION_SIZE]; scans--; in += 1440) {
            Measurements measured = {in, in + 720, 720};
            controller_observe(0, &measured, observation);
            for (int i = 0; i < OBSERVATION_SIZE; i++) *out++ = observation[i];
        }
    }"""
    np.testing.assert_array_equal(
        call(in_c(rules, tmp_path, caller).replay, scans, np.zeros_like(expected)), found
    )


@needs_gcc
def test_a_cars_sonars_bumper_and_floor_sensors_are_exported(tmp_path):
    detectors = ["sonar", "bumper", {"kind": "floor", "at": [[0.05, 0]]}]
    keys = {"robot.size": [0.3, 0.2], "robot.detectors": detectors, "robot.effectors": ["ackermann"]}
    keys["world.floor"] = [{"label": "tape", "path": [[1, 1], [2, 1]], "width": 0.02}]
    layout = learned("avoid", tmp_path / "learned.rules", 10, keys).layout
    rules = parse_rules("1 IF front is very near THEN back left\n2 Always forward").for_robot(
        "holland", layout
    )
    controller = in_python(rules)["Controller"]()
    caller = """
    void step(int count, const double *ranges, double *out) {
        Controller car; Measurements measured = {{ranges[0], ranges[1], ranges[2]}, {0}, {0}};
        controller_start(&car); controller_step(&car, &measured);
        out[0] = car.speed; out[1] = car.turn_rate; out[2] = car.steering;
    }"""
    in_library = in_c(rules, tmp_path, caller).step
    backing = (-0.25, math.degrees(-0.25 * math.tan(math.radians(25)) / 0.3), 25)
    for ahead, expected in ((0, (0.5, 0, 0)), (0.05, backing), (-0.01, backing)):  # 0 is no echo.
        speeds = controller.step(sonar_ranges=[1, ahead, 1], bumper_values=[0, 0], floor_values=[0])
        assert (*speeds, controller.steering) == pytest.approx(expected)
        assert call(in_library, [1, ahead, 1], np.zeros(3)) == pytest.approx(expected)


def test_a_clearance_that_sees_only_movers_asks_for_its_bits(tmp_path):
    controller = in_python(learned("people", tmp_path / "learned.rules", 10))["Controller"]()
    measured = controller.from_scan(0, 0.1, [9.0] * 63)
    assert list(measured) == ["ring_ranges"]
    assert controller.observe(**measured, clearance_values=[1] * 27)[14:41] == [1] * 27


@pytest.mark.parametrize("language", ["python", "c"])
def test_the_file_says_what_the_rules_assume(language, tmp_path):
    keys = {"robot.detectors": [{"kind": "ring", "offset": [0.03, -0.01]}], "dt": 0.2}
    keys["robot.effectors"] = [{"kind": "wheels", "acceleration": [2, 300]}]
    source = export(learned("avoid", tmp_path / "learned.rules", 10, keys), language)
    comments = " ".join(source.replace("#", "").replace("*", "").split())
    for fact in ("mounted at (0.03, -0.01) m", "every 0.2 s", "at most (2, 300)", "a command takes effect"):
        assert fact in comments


def test_sentences_are_exported_for_the_scenarios_learner(animat):
    lines = [f"IF {sector} is not clear THEN turn left" for sector in ("front", "front-left", "front-right")]
    (path := Path("words.rules").absolute()).write_text("\n".join([*lines, "Always forward"]))
    assert animat("export", path, "--scenario", "xcs-avoid", "--to", "python", "--out", "a.py").code == 0
    controller, run = runpy.run_path("a.py")["Controller"](), recorded(frozen("xcs-avoid", path), 500)
    assert [controller.decide(bits) for bits in run.observations] == run.commands[:, 0].tolist()


# Users' text and mistakes

HOSTILE = '*/ #error /* ??/\n"""\'\nraise SystemExit  # \u202e\x00 {{ é \\'


@needs_gcc
@pytest.mark.parametrize("kind", ["holland", "xcs"])
def test_names_and_comments_stay_text(kind, tmp_path):
    meaning = {"thresholds": [HOSTILE], "speeds": HOSTILE}
    detectors = [
        Port(name, "input", (Field(HOSTILE),), meaning=meaning) for name in (HOSTILE, "int", "int", "level")
    ]
    layout = Layout.joining(
        detectors, [Port.for_commands(HOSTILE, ["a" + HOSTILE, "b" + HOSTILE], meaning=meaning)]
    )
    rule = Rule("0001 / 1011" if kind == "holland" else "1### : 1", comment=HOSTILE)
    rules = RuleFile(kind, (rule,), layout, source=HOSTILE.replace("\0", ""))
    module = in_python(rules)
    assert module["COMMANDS"] == (("a" + HOSTILE, "b" + HOSTILE),)
    assert module["Controller"]().decide([1, 0, 0, 0]) == 1
    run = Run(np.array([[1, 0, 0, 0]]), np.array([[1]]), np.zeros((1, 0)), np.array([True]))
    assert replayed_in_c(rules, run, tmp_path).tolist() == [[1]]


def test_the_command_writes_a_file_that_needs_only_the_standard_library(animat):
    assert (
        animat("export", "wall-follower", "--scenario", "avoid", "--to", "python", "--out", "robot.py").code
        == 0
    )
    program = "import robot; print(robot.Controller().step(ring_ranges=[float('nan')] * 21))"
    printed = subprocess.run(
        [sys.executable, "-S", "-E", "-c", program], capture_output=True, text=True, check=True
    )
    assert printed.stdout == "(0.5, 0.0)\n"


@pytest.mark.parametrize(
    ("keys", "arguments", "cause"),
    [
        ({}, ["compass", "--out", "a.c"], "name its robot with --scenario"),
        ({}, ["saved.rules", "--out", "saved.rules"], "will not be written"),
        ({}, ["saved.rules", "--out", "a.c", "--scenario", "goal"], "the rules were written for"),
        ({}, ["saved.rules", "--out", "a.c", "--robot", "a"], "only with --scenario"),
        ({}, ["saved.rules", "--out", "a.c", "--name", "my robot"], "as a name in C"),
        ({"controller.holland.preset": "textbook"}, ["saved.rules", "--out", "a.c"], "choose by chance"),
    ],
)
def test_what_cannot_be_exported_is_refused(animat, keys, arguments, cause):
    saved = str(learned("avoid", "saved.rules", 100, keys))
    outcome = animat("export", "--to", "c", *arguments)
    assert outcome.code == 2 and cause in outcome.err
    assert Path("saved.rules").read_text() == saved and not Path("a.c").exists()
