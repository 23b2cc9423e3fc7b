import io
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from animat.app.notebook import animate
from animat.app.viewer.worlds.moment import capture
from animat.cfs.rulefile import parse_rules
from animat.scenarios import InputError, Simulation, load, run, sweep

LAB = Path(__file__).parents[2] / "examples/lab.ipynb"
HOSTILE = "<script>&"


def recorded(scenario, steps=3000):
    simulation = Simulation(load(scenario))
    simulation.step(steps)
    simulation.agent().controller.recording = True
    simulation.step()
    return simulation


@pytest.fixture(scope="module")
def swept():
    return sweep(load("avoid", {"steps": 2000}), range(3), {"world.size": [[6, 6], [8, 8]]}, jobs=1)


@pytest.mark.parametrize(("scenario", "part"), [("avoid", "acted together"), ("multiplexer", "prediction")])
def test_each_display_and_repr_is_short(scenario, part, swept):
    simulation = recorded(scenario)
    controller = simulation.agent().controller
    shown = [
        (simulation, "image/png"),
        (simulation.why(), "bid"),
        (simulation.result(), "image/svg"),
        (controller.rules(), "in words"),
        (controller.record(), part),
        (swept, "[8, 8]"),
    ]
    for thing, expected in shown:
        page = thing._repr_html_()
        assert expected in page
        assert page.count("<tr>") < 80
    others = [simulation.scenario, simulation.result().agents, simulation.snapshot(), next(iter(swept))]
    for thing in [*(thing for thing, _ in shown), *others, swept.findings.series]:
        assert len(repr(thing)) < 1500, type(thing)


def test_users_text_stays_text():
    rules = parse_rules("1# / 01")
    simulation = Simulation(load({"extends": "avoid", "name": HOSTILE, "robots": {"a": None, "b": None}}))
    pages = [simulation._repr_html_(), simulation.result()._repr_html_()]
    assert all("&lt;script&gt;&amp;" in page and HOSTILE not in page for page in pages)
    assert "1 holland rule" in rules._repr_html_()


def test_frames_hold_the_figures(swept):
    pytest.importorskip("pandas")
    result = run(load("race", {"steps": 3000}))
    frame, last = result.to_frame(), result.agents[-1]
    assert len(frame) == 3 * len(result.agents)
    assert frame[frame.agent == last.name].collisions.tolist() == [w["collisions"] for w in last.windows]
    frame = swept.to_frame()
    assert frame.final_forward.tolist() == [one.final[0]["forward"] for one in swept]
    assert frame.groupby("world.size").seed.apply(list).tolist() == [[0, 1, 2]] * 2


def test_pandas_and_ipython_are_optional():
    code = (
        "import sys; sys.modules.update(pandas=None, IPython=None); from animat.scenarios import load, run;"
        "result = run(load('avoid', {'steps': 10})); print(result._repr_html_()); result.to_frame()"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "<table" in done.stdout
    assert "pip install pandas" in done.stderr.splitlines()[-1]


def test_an_animation_films_the_steps_asked_for_and_changes_nothing(tmp_path):
    simulation, twin = (Simulation(load("avoid", {"steps": 100})) for _ in range(2))
    simulation.step(100), twin.step(106)
    film = animate(simulation, steps=6)
    assert Image.open(io.BytesIO(film.gif)).n_frames == 7
    assert (simulation.digest(), simulation.observers) == (twin.digest(), [])
    assert "image/gif" in film._repr_html_()
    assert len(repr(film)) < 80
    film.save(tmp_path / "film.gif")
    assert (tmp_path / "film.gif").read_bytes() == film.gif
    with pytest.raises(InputError, match="cannot film 0"):
        animate(simulation, 0)


def test_the_lab_runs_and_shows_what_it_says(tmp_path, monkeypatch):
    pytest.importorskip("pandas")
    nbformat = pytest.importorskip("nbformat")
    shells = pytest.importorskip("IPython.core.interactiveshell")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # a shell replaces it
    nbformat.validate(book := nbformat.read(LAB, as_version=4))
    shell, pages = shells.InteractiveShell(), []
    shell.display_formatter.active_types = ["text/plain", "text/html"]
    for cell in book.cells:
        if cell.cell_type == "code":
            outcome = shell.run_cell(cell.source)
            outcome.raise_error()
            pages.append(getattr(outcome.result, "_repr_html_", str)())
    assert set(re.findall(r"data:image/(\w+)", "".join(pages))) == {"png", "svg", "gif"}
    wins, history, swept = (shell.user_ns[name] for name in ("wins", "history", "swept"))
    assert wins["0010"] > 2 * wins["0001"] > 0
    assert history[5].is_monotonic_increasing
    collisions = swept.to_frame().groupby("controller.kind").final_collisions.median()
    assert 10 * collisions["holland"] < collisions["random"]
    birth = shell.user_ns["birth"]
    child = "".join(birth.parents[sum(n >= cut for cut in birth.crossover) % 2][1][n] for n in range(6))
    exercises = [cell.source for cell in book.cells if "answer = None" in cell.source]
    for source, right in zip(exercises, (child, 2 ** child.count("#"), 900, 360, 3), strict=True):
        for answer, verdict in ((right, "Right."), (7, "Not yet.")):
            outcome = shell.run_cell(source.replace("answer = None", f"answer = {answer!r}"))
            assert outcome.result.startswith(verdict)


def test_a_robot_that_has_not_sensed_yet_is_not_drawn_as_walled_in():
    simulation = Simulation(load("avoid"))
    assert capture(simulation).scans[0] == []
    simulation.step()
    assert len(capture(simulation).scans[0]) == 1
