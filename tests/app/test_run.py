import csv
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from animat.files.documents import read_yaml
from animat.scenarios import load, run
from animat.scenarios.spec.sources import library


def test_json_is_the_python_result(animat):
    printed = animat("run", "avoid", "--seed", 3, "--steps", 2500, "--json").json
    result = run(load("avoid", {"seed": 3, "steps": 2500})).model_dump()
    assert printed | {"seconds": 0} == result | {"seconds": 0}
    (agent,) = printed["agents"]
    assert (agent["name"], len(agent["pose"]), len(agent["windows"])) == ("robot", 3, 2)
    assert {"collisions", "forward", "cells", "distance", "reward"} <= set(agent["windows"][0])


def test_saved_rules_drive_a_frozen_robot_in_another_room(animat):
    assert "Wrote a.rules" in animat("run", "avoid", "--save-rules", "a.rules").out
    options = ["--seed", 99, "--rules", "a.rules", "--freeze", "--steps", 3000, "--save-rules", "b.rules"]
    totals = animat("run", "avoid", *options, "--json").json["agents"][0]["totals"]
    assert totals["collisions"] < 20 and totals["forward"] > 2000
    assert Path("a.rules").read_text() == Path("b.rules").read_text()
    refused = animat("run", "avoid", "--rules", "a.rules", "--set", "robot.detectors=[ring]")
    assert refused.code == 2 and "a.rules" in refused.err and "body" in refused.err


def test_several_robots_save_a_rule_file_each(animat):
    robots = "robots={a: {}, b: {controller: xcs}, c: {controller: random}}"
    animat("run", "avoid", "--steps", 100, "--set", robots, "--save-rules", "x.rules")
    assert sorted(path.name for path in Path().iterdir()) == ["x.a.rules", "x.b.rules"]


def test_the_trace_agrees_with_the_totals(animat):
    agent = animat("run", "avoid", "--steps", 2100, "--trace", "a.csv", "--json").json["agents"][0]
    rows = list(csv.DictReader(Path("a.csv").read_text().splitlines()))
    assert [int(row["step"]) for row in rows] == list(range(1, 2101))
    assert sum(int(row["bumped"]) for row in rows) == agent["totals"]["collisions"]
    assert sum(float(row["reward"]) for row in rows) == agent["totals"]["reward"]
    assert [float(rows[-1][name]) for name in ("x", "y", "heading")] == pytest.approx(agent["pose"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--save-rules", "absent/a.rules"], "cannot be written"),
        (["--checkpoint", "."], "not an ordinary file"),
        (["--trace", "a", "--checkpoint", "a"], "two outputs"),
        (["--trace", "mine.yaml"], "the scenario reads it"),
        (["--save-rules", "a", "--set", "controller.kind=random"], "no rules to save"),
        (["--set", "seed"], "dotted.key=value"),
        (["--seed", "-1"], "seed"),
        (["--plugin", "absent.py"], "absent.py"),
    ],
)
def test_bad_options_are_refused_before_the_run(animat, options, words):
    Path("mine.yaml").write_text("steps: 1000000000000")
    outcome = animat("run", "mine.yaml", *options)
    assert outcome.code == 2 and words in outcome.err


def test_the_starter_passes_and_never_replaces_a_file(animat):
    assert animat("new", "mine").code == 0
    assert animat("test", "mine.scenario.yaml", "--jobs", 1).code == 0
    Path("mine.scenario.yaml").write_text("mine")
    assert animat("new", "mine.scenario.yaml").code == 2
    assert Path("mine.scenario.yaml").read_text() == "mine"


def test_the_schema_accepts_the_library_and_refuses_a_misspelling(animat):
    validator = jsonschema.Draft202012Validator(animat("schema").json)
    for path in library().values():
        validator.validate(read_yaml(path).data)
    assert not validator.is_valid({"world": {"obstacles": [{"kind": "circle", "at": [1, 1], "raduis": 1}]}})


def test_list_names_the_library(animat):
    assert [entry["name"] for entry in animat("list", "--json").json] == list(library())


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-P", "-X", "importtime", "-c", "from animat.app.cli import main; main()"]
    done = subprocess.run([*command, "--help"], capture_output=True, text=True, check=True)
    assert "schema" in done.stdout
    assert not any(f" {name}\n" in done.stderr for name in ("numba", "numpy", "pygame"))
