"""Slips that once made a test pass when it should not have."""

import subprocess
import sys
from pathlib import Path

import pytest

from animat.files import errors
from animat.files.shell import command_line
from animat.scenarios import InputError, load
from animat.scenarios.spec.loading import parse_assignments
from animat.scenarios.testing.suite import Trial

RANDOM = "steps: 200\ncontroller: {kind: random}\n"
FAILING = "expect:\n  - {metric: collisions, below: 0}\n"


def written(text, name="a.yaml"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return name


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("expect: [{metric: forward, above: 1,500}]", "write 1500"),
        ("expect: [{metric: forward, above: 1, 500}]", "write 1500"),
        ("expect: [{metric: forward, above: 0, below:4}]", "as in 'below: 4'"),
        ("expect: [{metric: forward, below=4}]", "use a colon"),
        ("expect: [{metric: forward, above: 0, below: }]", "expect.0.below: has no value"),
        ("expect: [{metric: forward, above: 0, belw}]", "did you mean 'below'"),
        ("expect: [{metric: forward, above: true}]", "should be a number"),
        ("robot: {speed: 0,7}", "write 0.7"),
        ("robot: {sped: null}", "did you mean 'speed'"),
        ("robots: {a: {sped: }}", "did you mean 'speed'"),
        (
            "world: {obstacles: [{kind: circle, at: [1, 1], radius: 1, big}]}",
            "big: unknown key, with no value",
        ),
    ],
)
def test_a_key_with_no_value_is_refused(animat, line, words):
    outcome = animat("run", written(RANDOM + line))
    assert outcome.code == 2 and outcome.err.startswith("a.yaml:3: ") and words in outcome.err


@pytest.mark.parametrize(
    "words",
    [
        ("run", "avoid", "--set", "robot.reward={collision:-1}"),
        ("run", "avoid", "--set", "robot.sped=null"),
        ("sweep", "avoid", "--vary", "robot={speed:0.1},{speed:2}"),
    ],
)
def test_so_is_one_in_an_option(animat, words):
    outcome = animat(*words)
    assert outcome.code == 2 and words[2] in outcome.err and "no value" in outcome.err


def test_null_still_unsets_a_key_that_exists():
    scenario = load({"robot": {"speed": 2, "start": None}, "robots": {"a": None, "b": {"speed": None}}})
    assert [member.robot.speed for member in scenario.robots.values()] == [2, 0.5]
    assert parse_assignments(["robots={a, b:}"]) == {"robots": {"a": None, "b": None}}


PUSHING = "steps: 200\nrobot: {start: [5.5, 3, 0]}\ncontroller: {kind: fixed, action: forward}\n"


@pytest.mark.parametrize(
    ("expectation", "code", "words"),
    [
        ("metric: reward, against: {robot.speed: 1}, at_least: 2", 1, "compare: difference"),
        ("metric: reward, against: {robot.speed: 1}, at_least: 2, over_seeds: median", 1, "not positive"),
        ("metric: forward, last: 50, against: {robot.speed: 1}, at_least: 5", 1, "0 against 0"),
        (
            "metric: forward, against: {robot.speed: 1}, compare: difference, at_least: 4, at_most: 4",
            0,
            "7 against 3",
        ),
        ("metric: forward, against: {robot.speed: 1}, compare: difference, above: 4", 1, "above 4 more than"),
        ("metric: forward, compare: difference, above: 4", 2, "needs a control"),
        ("metric: forward, against: {seed: 5}, at_least: 1", 2, "cannot change `seed`"),
        ("metric: forward, against: {}, at_least: 1", 2, "changes nothing"),
        ("metric: forward, against: fixed, at_least: 1", 2, "changes nothing"),
        ("metric: forward, against: {controller.xcs.population: 99}, at_least: 1", 2, "changes nothing"),
    ],
)
def test_a_control_must_mean_something(animat, expectation, code, words):
    outcome = animat("test", written(f"{PUSHING}expect: [{{{expectation}}}]"), "--jobs", 1)
    assert outcome.code == code and words in outcome.out + outcome.err


@pytest.mark.parametrize(
    "against",
    ["{controller.kind: random, robot.speed: 2}", "{controller: {kind: random}, robot: {speed: 2}}"],
)
def test_a_controls_keys_win_over_a_robots_own(animat, against):
    robots = "robots: {a: {speed: 1, controller: reflex}, b: {robot: {speed: 1}}, c: {}}"
    trial = Trial(written(f"{robots}\nexpect: [{{metric: distance, against: {against}, above: 1}}]"))
    control = trial.variants[trial.control_of[0]]
    assert {(member.robot.speed, member.controller.kind) for member in control.robots.values()} == {
        (2, "random")
    }


def test_a_control_can_unset_a_key_and_names_files_from_its_scenarios_folder(animat):
    written("", "sub/b.rules")
    against = "{robot.speed: null, controller.rules: b.rules}"
    trial = Trial(
        written(
            f"robot: {{speed: 1}}\nexpect: [{{metric: forward, against: {against}, above: 1}}]", "sub/a.yaml"
        )
    )
    control = trial.variants[trial.control_of[0]]
    assert (control.robot.speed, control.controller.rules) == (0.5, Path("sub/b.rules").absolute())


@pytest.mark.parametrize(
    "text",
    [
        RANDOM + FAILING.replace("expect", "Expect"),
        RANDOM + FAILING.replace("expect", "expects"),
        RANDOM + FAILING.replace("expect", "checks"),
        "world:\n  size: [6, 6]\n  expect:\n    - {reaches: door}\n",
        RANDOM + FAILING.replace("}", ""),
        RANDOM + "expect:\n",
        "steps: 100\nworld: [\n",
        "Extends: avoid\n",
        "extends: avoyd\n",
        (RANDOM + FAILING).encode("utf-16"),
        ("# é\n" + RANDOM + FAILING).encode("cp1252"),
    ],
)
def test_a_file_that_looks_like_a_scenario_is_never_passed_over(animat, text):
    outcome = animat("test", Path(written(text, "tests/b.yaml")).parent)
    assert outcome.code == 2 and outcome.err.startswith(str(Path("tests/b.yaml")))


def test_every_other_yaml_file_is_listed(animat):
    others = {
        "base.yaml": RANDOM + "events:\n  - {when: {metric: forward, above: 5}, do: stop}",
        "compose.yml": "services:\n  web:\n    extends: {file: x.yml}",
        "map.yaml": "image: a.pgm\nresolution: 1",
        "workflow.yaml": "name: ci\nsteps:\n  - run: {{ broken",
    }
    for name, text in others.items():
        written(text, name)
    written(RANDOM + "expect: [{metric: collisions, at_least: 0}]")
    outcome = animat("test", ".", "--json", "--jobs", 1)
    assert outcome.json["passed_over"] == list(others) and ", ".join(others) in outcome.err


def test_links_in_a_folder_are_followed_once_and_a_dangling_one_is_named(animat):
    written(RANDOM + FAILING, "elsewhere/a.yaml")
    Path("tests").mkdir()
    Path("tests/linked").symlink_to("../elsewhere")
    Path("tests/loop").symlink_to(".")
    assert "0 passed, 1 failed" in animat("test", "tests", "--jobs", 1).out
    Path("tests/gone.yaml").symlink_to("nowhere.yaml")
    outcome = animat("test", "tests", "--jobs", 1)
    assert outcome.code == 2 and "gone.yaml is a link to nowhere.yaml" in outcome.err


def test_a_bug_does_not_exit_as_a_failed_expectation(animat, monkeypatch):
    monkeypatch.setattr(Trial, "run", lambda *_: 1 / 0)
    assert animat("test", "avoid").code == 3


def test_a_closed_pipe_does_not_either():
    command = [sys.executable, "-c", "from animat.app.cli import main; main()", "list"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_tabs_are_read_wherever_yaml_allows_them(animat):
    scenario = load(written("steps:\t5\t# five\n\t\n\t# a note\nevents:\n  -\t{at: 1,\tdo: stop}\t\n"))
    assert (scenario.steps, scenario.events[0].at) == (5, 1)


def test_only_the_mistakes_that_are_shown_search_for_the_nearest_name(monkeypatch):
    searches = []
    monkeypatch.setattr(errors, "nearest", lambda name, _: searches.append(name) or "a hint")
    robots = {f"robot{n}": {} for n in range(20)}
    with pytest.raises(InputError, match="and 1950 more"):
        load(
            {
                "robots": robots,
                "events": [{"at": 1, "do": "freeze", "robot": f"robt{n}"} for n in range(2000)],
            }
        )
    assert len(searches) == errors.MAX_REPORTED


@pytest.mark.parametrize(
    ("platform", "shell", "word", "quoted"),
    [
        ("linux", "bash", "a b's", "'a b'\"'\"'s'"),
        ("win32", "cmd", "steps=5", "steps=5"),
        ("win32", "cmd", r"C:\My work\a&b.yaml", r'"C:\My work\a&b.yaml"'),
        ("win32", "pwsh", "size=[1, 2]", '"size=[1, 2]"'),
        ("win32", "pwsh", "$it's", "'$it''s'"),
        ("win32", "cmd", "50%", '"50"^%""'),
        ("win32", "cmd", 'a "b" \\', '"a ""b"" \\\\"'),
        ("win32", "bash", "$a", "'$a'"),
    ],
)
def test_a_command_is_quoted_for_the_shell(monkeypatch, platform, shell, word, quoted):
    monkeypatch.setattr("animat.files.shell._windows_shell", lambda: shell)
    monkeypatch.setattr(sys, "platform", platform)
    assert command_line(["animat", word]) == f"animat {quoted}"
