"""A failed test shows itself."""

import base64
import csv
import io
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from animat.scenarios import Simulation, load, run
from animat.scenarios.spec.expectations import Expectation
from animat.scenarios.testing.postmortem import Postmortem

# It takes 97 whole steps, and meets the wall on the next.
DRIVING = """\
name: <b>mine</b>
steps: 200
robot: {start: [1, 1, 0], heading_noise: 0}
controller: {rules: a.rules, freeze: true}
"""


@pytest.fixture
def scenario(animat):
    Path("a.rules").write_text("IF anything THEN forward  strength=10")
    Path("a.scenario.yaml").write_text(
        DRIVING + "expect: [{metric: forward, above: 1}, {metric: collisions, below: 7}]"
    )
    return "a.scenario.yaml"


def test_a_failed_expectation_leaves_a_page_that_junit_points_to(animat, scenario):
    outcome = animat("test", scenario, "--artifacts", "out", "--junit", "out/j.xml", "--jobs", 1)
    (path,) = Path("out").glob("*.html")
    page = path.read_text(encoding="utf-8")
    assert outcome.code == 1 and f"page: {path}" in outcome.out
    assert f"[[ATTACHMENT|{path}]]" in [*ElementTree.parse("out/j.xml").iter("system-out")][1].text
    for words in (
        "animat watch a.scenario.yaml --seed 0 --from 98",
        "expected below 7",
        "IF anything THEN forward",
        "Goes forward, and no small change",
    ):
        assert words in page
    assert "<b>mine" not in page and "<script" not in page and "http" not in re.sub('base64,[^"]*', "", page)
    gif = Image.open(io.BytesIO(base64.b64decode(re.search('gif;base64,([^"]*)', page)[1])))
    assert gif.n_frames == 30


@pytest.mark.parametrize(
    ("keys", "step"),
    [
        ({"metric": "collisions", "from": 150, "below": 1}, 151),
        ({"metric": "forward", "at_most": 40}, 41),
        ({"metric": "forward", "per": 100, "below": 20}, 40),
        ({"metric": "distance", "above": 9}, 98),
    ],
)
def test_the_first_bad_moment(scenario, keys, step):
    expectation = Expectation(**keys)
    postmortem = Postmortem(load(scenario), None, expectation.span(200))
    assert postmortem.first_bad_moment(expectation, expectation.bounds).step == step


def test_a_page_never_replaces_an_input(animat, scenario):
    Path("a.rules").rename("a.scenario-1.html")
    outcome = animat(
        "test", scenario, "--set", "controller.rules=a.scenario-1.html", "--artifacts", ".", "--jobs", 1
    )
    assert outcome.code == 1 and "will not be written" in outcome.err
    assert Path("a.scenario-1.html").read_text().startswith("IF")


def test_pytest_leaves_the_same_page(scenario):
    code = pytest.main(
        ["-q", "-p", "no:cacheprovider", "--animat-artifacts=out", "--junitxml=j.xml", scenario]
    )
    (attached,) = ElementTree.parse("j.xml").iter("property")
    assert code == 1 and "--from 98" in Path(attached.get("value")).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["avoid", "xcs-avoid"])
def test_a_trace_can_hold_the_message_list_and_the_active_rules(animat, name):
    scenario = load(name, {"steps": 60, "world.time_limit": 7})
    assert run(scenario, trace="t.csv", trace_messages=True).digest == run(scenario).digest
    simulation = Simulation(scenario)
    agent = simulation.agent()
    agent.controller.recording = True
    for row in csv.DictReader(Path("t.csv").read_text().splitlines()):
        simulation.loop.sense()
        sensed = agent.bus.messages()
        simulation.step()
        messages = row["messages"].split()
        assert messages[:2] == sensed and len(row["bids"].split()) == len(messages)
        assert any(row["command"] in " ".join(agent.bus.layout.words(bits)) for bits in messages[2:])
        assert tuple(map(int, row["active_rules"].split())) == agent.controller.record().active
    assert simulation.steps == 60
