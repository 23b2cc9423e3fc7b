"""Nothing passes by accident."""

import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from animat.scenarios import load, run

# It drives 97 whole steps along y = 1, through the region `line` from step 30, and then pushes at the wall.
DRIVING = """\
steps: 200
world: {regions: [{name: line, at: [2.99, 1], radius: 0.5}]}
robot: {start: [1, 1, 0], heading_noise: 0}
controller: {kind: fixed, action: forward}
seeds: 0..2
"""


def scenario(text, name="a.scenario.yaml"):
    Path(name).write_text(DRIVING + text)
    return name


@pytest.mark.parametrize(
    ("expectation", "code"),
    [
        ("metric: forward, at_least: 97, at_most: 97", 0),
        ("metric: forward, above: 97", 1),
        ("metric: forward, from: 90, to: 110, per: 100, at_least: 35, at_most: 35", 0),
        ("metric: collisions, last: 33, below: 33", 1),
        ("metric: collisions, to: 97, below: 1", 0),
        ("metric: forward, against: random, above: 1.1", 0),
        ("metric: forward, against: {robot.speed: 0.25}, above: 1", 1),
        ("reaches: line, by: 30", 0),
        ("reaches: line, by: 29", 1),
        ("digest: '0123456789abcdef'", 1),
        ("metric: error, below: 1", 1),
        ("metric: forwrd, above: 1", 2),
        ("metric: forward", 2),
        ("metric: forward, last: 201, above: 1", 2),
        ("metric: cells, last: 100, above: 1", 2),
        ("metric: forward, above: 1, robot: ghost", 2),
        ("metric: forward, above: 1, against: reflx", 2),
        ("metric: forward, above: 1, by: 10", 2),
        ("reaches: lien", 2),
    ],
)
def test_exit_code(animat, expectation, code):
    outcome = animat("test", scenario(f"expect: [{{{expectation}}}]"))
    assert outcome.code == code, outcome
    assert code != 2 or "a.scenario.yaml:6: expect.0" in outcome.err


def test_a_pinned_digest(animat):
    digest = run(load(scenario(""), {"seed": 5})).digest
    assert animat("test", scenario(f"expect: [{{digest: '{digest}', seed: 5}}]")).code == 0


@pytest.mark.parametrize(
    ("more", "code", "words"),
    [
        ("events: [{at: 150, do: stop}]", 1, "stopped at step 150"),
        ("events: [{at: 999, do: freeze}]", 1, "never fired"),
        ("events: [{at: 999, do: freeze, optional: true}]", 0, "1 passed"),
        ("events: [{at: 99, do: place, to: [9, 9]}]", 2, "3 of 3 seeds crashed"),
        ("robots: {a: {}, b: {start: [3, 3], controller: {action: left}}}", 1, "b: 0"),
    ],
)
def test_what_goes_wrong_around_an_expectation_fails_it(animat, more, code, words):
    outcome = animat("test", scenario(f"expect: [{{metric: forward, above: 1}}]\n{more}"))
    assert outcome.code == code and words in outcome.out + outcome.err


def test_a_share_of_seeds_and_their_median(animat):
    base = {"steps": 300, "controller.kind": "random", "expect": None}
    values = sorted(
        run(load("avoid", base | {"seed": seed})).agents[0].totals["distance"] for seed in range(5)
    )
    for keys, code in [
        ("", 1),
        ("share_of_seeds: 0.6", 0),
        ("share_of_seeds: 0.61", 1),
        ("over_seeds: median", 0),
    ]:
        expect = f"[{{metric: distance, at_least: {values[2]!r}, {keys}}}]"
        options = ["steps=300", "controller.kind=random", "seeds=0..4", f"expect={expect}"]
        assert animat("test", "avoid", *(f"--set={option}" for option in options)).code == code, keys


def test_nothing_to_test_is_an_error(animat):
    assert "nothing to test" in animat("test", ".").err
    assert "nothing to test" in animat("test", scenario("")).err
    assert animat("test", ".").code == 2
    assert animat("test", "door", "--set", "steps=1000").code == 2
    scenario("slow: true\nexpect: [{metric: forward, above: 1}]")
    assert [animat("test", *paths).code for paths in (["."], [".", "--slow"], ["a.scenario.yaml"])] == [
        2,
        0,
        0,
    ]


def test_a_failure_gives_its_replay_and_junit_keeps_text_as_text(animat):
    scenario("expect: [{metric: forward, above: 1}, {metric: forward, above: 500}]", "a <b> & c.yaml")
    Path("other-tool.yaml").write_text("jobs: !custom {}")
    outcome = animat("test", ".", "--junit", "out.xml", "--set", "robot.speed=0.4")
    replay = shlex.split(outcome.out.split("replay: ")[1].splitlines()[0])
    assert replay == ["animat", "watch", "a <b> & c.yaml", "--set", "robot.speed=0.4", "--seed", "0"]
    suites = ElementTree.parse("out.xml").getroot()
    assert (outcome.code, suites.get("tests"), suites.get("failures")) == (1, "2", "1")
    assert suites[0].get("name") == "a <b> & c.yaml"


def test_pytest_collects_scenarios_and_otherwise_imports_nothing_heavy(tmp_path, monkeypatch):
    def pytest_says():
        return subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True).stdout

    monkeypatch.chdir(tmp_path)
    light = "import sys\ndef test_it():\n    assert not {'numba', 'pydantic', 'pygame'} & set(sys.modules)"
    Path("test_light.py").write_text(light)
    assert "1 passed" in pytest_says()
    Path("test_light.py").unlink()
    scenario("expect: [{metric: forward, above: 1}]")
    scenario("expect: [{metric: forward, above: 500}]", "b.scenario.yaml")
    printed = pytest_says()
    assert "1 failed, 1 passed" in printed and "replay: animat watch" in printed
