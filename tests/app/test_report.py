import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from sweep_fixtures import rows, write_project

from animat.app.report import write_report
from animat.scenarios import load, sweep
from animat.scenarios.sweeps.curves import Course, Mark
from animat.scenarios.sweeps.portrait import portray


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data + " "

    def pictures(self):
        return sum(attributes.get("class") == "world" for _, attributes in self.tags)

    def links(self):
        return [
            v for _, attributes in self.tags for k, v in attributes.items() if k.endswith(("href", "src"))
        ]


def test_a_sweeps_report_has_every_part_and_loads_nothing(animat):
    options = ["--set", "steps=4000", "--set", "events=[{at: 2000, do: swap_wheels}]", "--evaluate", 1]
    animat(
        "sweep", "avoid", "--seeds", "0..4", "--vary", "controller.kind=holland,xcs", *options, "--out", "o"
    )
    page = Page("o/report.html")
    for words in ("swap_wheels  at step 2,000", "less kind=holland", "1 unseen room", "Steps 3,000 to 4,000"):
        assert words in page.text
    assert re.search("if .* then forward", page.text, re.IGNORECASE) and "Animat 0." in page.text
    runs = [row for row in rows("o/runs.csv") if row["variant"] == "kind=holland"]
    runs.sort(key=lambda row: (float(row["final_collisions"]), float(row["final_forward"])))
    assert f"kind=holland, seed {runs[2]['seed']}" in page.text and page.pictures() == 4
    assert all(link.startswith(("#", "data:")) for link in page.links())
    assert "http" not in Path("o/report.html").read_text(encoding="utf-8")


def test_users_text_stays_text(animat):
    nasty = '</title></pre><script>$x^$"&'
    scenario = {
        "name": nasty,
        "description": nasty,
        "steps": 1000,
        "world": {"regions": [{"name": nasty, "at": [3, 3], "radius": 1}]},
        "events": [{"at": 5, "do": "add", "obstacle": {"kind": "scatter", "count": 1, "name": nasty}}],
    }
    write_report(sweep(scenario, 0, {"description": [nasty, "plain"]}), "a.html")
    page = Page("a.html")
    assert "script" not in [tag for tag, _ in page.tags] and f"entered:{nasty}" in page.text


@pytest.mark.parametrize(
    ("arguments", "pictures", "words"),
    [
        (["avoid", "--steps", 2500], 2, "Steps 1,500 to 2,500"),
        (["avoid", "--steps", 7, "--set", "controller.kind=random"], 1, "A curve needs"),
        (["avoid", "--set", "events=[{at: 0, do: stop}]"], 1, "Steps 0 to 0"),
        (["avoid", "--steps", 2000, "--set", "world={kind: maze}"], 2, "steps_to_food"),
        (["avoid", "--steps", 1000, "--set", "world={kind: multiplexer}"], 0, "accuracy"),
        (["race", "--steps", 1000], 1, "Leading rules of xcs"),
        (["p/mapped.yaml"], 2, "Leading rules"),
    ],
)
def test_one_run_has_a_report(animat, arguments, pictures, words):
    write_project(Path("p"))
    digest = animat("run", *arguments, "--report", "a.html", "--json").json["digest"]
    assert digest == animat("run", *arguments, "--json").json["digest"]
    assert Page("a.html").pictures() == pictures and words in Page("a.html").text


def test_a_resumed_run_shows_its_first_steps_after_the_checkpoint(animat):
    animat("run", "avoid", "--steps", 1400, "--checkpoint", "a.npz")
    animat("run", "avoid", "--steps", 3000, "--resume", "a.npz", "--report", "a.html")
    assert "Steps 1,400 to 2,000" in Page("a.html").text


def test_the_reports_path_is_checked_before_the_run(animat):
    outcome = animat("run", "avoid", "--steps", 10**12, "--report", "absent/a.html")
    assert outcome.code == 2 and "absent" in outcome.err


def test_curves_are_quartiles_of_the_runs_that_got_that_far():
    stop = {"when": {"metric": "forward", "above": 1200}, "do": "stop"}
    swept = sweep(load("avoid", {"controller.kind": "random", "events": [stop]}), range(9))
    course = Course(swept.findings.series, swept.folder.records(0))
    runs = [[window["cells"] for window in one.result.agents[0].windows] for one in swept]
    curve = course.curve(0, "cells")
    assert len(set(map(len, runs))) > 1 and len(curve.steps) == max(map(len, runs))
    for window, point in enumerate(zip(curve.low, curve.median, curve.high)):
        reached = [cells[window] for cells in runs if len(cells) > window]
        assert list(point) == np.quantile(reached, (0.25, 0.5, 0.75)).tolist()
    assert course.marks() == [Mark(0, (sorted(one.result.steps for one in swept)[4],))]


def test_strength_is_plotted_arriving_rule_by_rule(animat):
    strengths = portray(load("chain")).strengths
    arrivals = [
        min(step for step, strength in strengths[rule].items() if strength > 50) for rule in range(2, 8)
    ]
    assert arrivals == sorted(set(arrivals), reverse=True)
    plain = animat("run", "chain", "--json").json["digest"]
    assert animat("run", "chain", "--report", "chain.html", "--json").json["digest"] == plain
    assert all(f"rule {rule}<" in Path("chain.html").read_text() for rule in range(1, 9))
    assert not portray(load("compass", {"steps": 10})).strengths
