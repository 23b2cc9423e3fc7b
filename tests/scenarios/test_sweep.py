import json
import shutil
from pathlib import Path
from statistics import fmean, median

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sweep_fixtures import rows, write_project

from animat.interfaces.plugins import Controller, register
from animat.scenarios import InputError, load, run, sweep
from animat.scenarios.runs.episodes import TEST_SEEDS
from animat.scenarios.sweeps.bootstrap import estimate
from animat.scenarios.sweeps.folder import TABLES
from animat.scenarios.sweeps.grid import as_typed, parse_vary
from animat.scenarios.sweeps.scores import MAX_ROOMS
from animat.scenarios.sweeps.sweeping import Sweep

KINDS = {"controller.kind": ["holland", "random"]}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def short(steps=2000, **more):
    return load("avoid", {"steps": steps} | more)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def test_each_run_names_the_settings_and_seed_that_replay_it():
    runs = list(sweep(short(), [4, 2], KINDS | {"robot.speed": np.array([0.3, 0.6])}))
    assert [(r.settings["controller.kind"], r.settings["robot.speed"], r.seed) for r in runs] == [
        (kind, speed, seed) for kind in ("holland", "random") for speed in (0.3, 0.6) for seed in (2, 4)
    ]
    for one in runs:
        assert run(load("avoid", one.settings | {"seed": one.seed})).digest == one.result.digest


def test_the_tables_do_not_depend_on_the_workers_or_on_how_the_sweep_grew():
    sweep(short(), "0..7", KINDS, evaluate=1, out="whole", jobs=1)
    sweep(short(), "5..7", KINDS, evaluate=1, out="grown", jobs=3)
    sweep(short(), range(6), KINDS, evaluate=1, out="grown", jobs=2)
    assert all(contents("whole")[name] == contents("grown")[name] for name in TABLES)
    assert len(contents("grown")["runs.jsonl"].splitlines()) == 16


def test_final_figures_and_differences_follow_from_the_windows():
    sweep(short(8000), range(5), KINDS, out="out")
    late = [row for row in rows("out/windows.csv") if int(row["step"]) > 6000]
    finals = {}
    for row in rows("out/runs.csv"):
        own = [w for w in late if (w["variant"], w["seed"]) == (row["variant"], row["seed"])]
        for metric in ("collisions", "cells"):
            assert float(row[f"final_{metric}"]) == fmean(float(w[metric]) for w in own)
        finals.setdefault(row["controller.kind"], []).append(float(row["final_cells"]))
    summary = [float(row["median"]) for row in rows("out/summary.csv") if row["metric"] == "cells"]
    assert summary == [median(finals["holland"]), median(finals["random"])]
    (gap,) = (row for row in rows("out/differences.csv") if row["metric"] == "cells")
    assert float(gap["median"]) == median(a - b for a, b in zip(finals["random"], finals["holland"]))


def test_a_run_shorter_than_a_window_still_has_final_figures():
    (one,) = sweep(short(250), 0)
    assert one.final[0]["forward"] == 4 * one.result.agents[0].totals["forward"]
    assert one.final[0]["cells"] is None


def test_in_a_large_grid_one_key_is_changed_at_a_time():
    findings = sweep(short(10), 0, KINDS | {"dt": [0.1, 0.2, 0.3]}).findings
    pairs = [(d.series.variant, d.against.variant) for d in findings.differences]
    assert pairs == [(1, 0), (2, 0), (3, 0), (4, 1), (4, 3), (5, 2), (5, 3)]


@pytest.mark.parametrize("kind", ["holland", "xcs"])
def test_evaluation_is_the_saved_rules_frozen_in_other_rooms(kind):
    events = [{"at": 1500, "do": "swap_wheels"}]
    scenario = short(**{"controller.kind": kind, "world.seed": 5, "events": events})
    (one,) = sweep(scenario, 3, evaluate=2)
    run(scenario.with_seed(3), save_rules="a.rules")
    frozen = short(5000, controller={"kind": kind, "rules": "a.rules", "freeze": True})
    rooms = [run(frozen.with_seed(TEST_SEEDS + 3 * MAX_ROOMS + room)).agents[0] for room in range(2)]
    assert one.unseen[0]["forward"] == sum(agent.totals["forward"] for agent in rooms) / 10
    assert one.unseen[0]["cells"] == fmean(window["cells"] for agent in rooms for window in agent.windows)


def test_a_plugin_controller_is_evaluated_with_what_it_learned():
    class Late(Controller):
        kind, age = "late", 0

        def decide(self, senses):
            return "forward" if self.age >= 10 else "turn left"

        def learn(self, reward, terminated, truncated):
            self.age += 1

    scenario = {"controller": {"kind": register(Late).kind}, "steps": 20}
    with pytest.raises(InputError, match="get_state"):
        sweep(scenario, 0, evaluate=1)
    Late.get_state, Late.set_state = lambda self: self.age, lambda self, age: setattr(self, "age", age)
    (one,) = sweep(scenario, 0, evaluate=1)
    assert one.unseen[0]["forward"] > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"vary": {"controller.kind": ["holland", "xsc"]}}, "controller.kind=xsc.*did you mean 'xcs'"),
        ({"vary": {"robot.start": [[3, 3], [9, 9]]}}, r"robot.start=\[9, 9\].*outside the arena"),
        ({"vary": {"dt": [0.1, 0.1]}}, "same value twice"),
        ({"vary": {"dt": []}}, "no values"),
        ({"vary": {"controller.kind": "xcs"}}, "list of values"),
        ({"vary": {"seed": [1, 2]}}, "--seeds"),
        ({"vary": {"dt": range(1, 200), "steps": range(1, 200)}}, "limit is 10,000"),
        ({"seeds": "0..999999", "vary": KINDS}, "limit is 1,000,000"),
        ({"seeds": "3..1"}, "backwards"),
        ({"evaluate": -1}, "--evaluate"),
        ({"jobs": 0}, "--jobs"),
        ({"dask": " "}, "--dask"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(arguments, cause):
    with pytest.raises(InputError, match=cause):
        sweep(short(), out="out", **arguments)
    assert not Path("out").exists()


def append(path, content):
    with Path(path).open("ab") as file:
        file.write(content)


@pytest.mark.parametrize(
    ("change", "arguments", "cause"),
    [
        (
            lambda: append("p/mapped.yaml", b"planned_steps: 7\n"),
            {},
            "its planned_steps was .*, and is now 7",
        ),
        (lambda: append("p/room.png", b"\0"), {}, "contents of room.png"),
        (lambda: append("p/maps/room.yaml", b"negate: 1\n"), {}, "contents of room.yaml"),
        (lambda: append("p/start.rules", b"; edited\n"), {}, "contents of start.rules"),
        (lambda: None, {"evaluate": 1}, "--evaluate 0, not 1"),
        (lambda: None, {"vary": {"dt": [0.1]}}, "its variants are mapped"),
        (lambda: append("out/sweep.json", b"]"), {}, "damaged"),
        (lambda: Path("out/sweep.json").unlink(), {}, "did not write"),
    ],
)
def test_a_folder_that_holds_another_sweep_is_left_alone(change, arguments, cause):
    sweep(file := write_project(Path("p")), 0, out="out")
    change()
    before = contents("out")
    with pytest.raises(InputError, match=cause):
        sweep(file, "0..1", out="out", **arguments)
    assert contents("out") == before


def test_another_version_is_refused(monkeypatch):
    sweep(short(10), 0, out="out")
    monkeypatch.setattr("animat.scenarios.sweeps.identity.product_version", lambda: "9.0")
    with pytest.raises(InputError, match=r"and this is 9\.0"):
        sweep(short(10), 0, out="out")


def test_a_project_may_move_and_its_comments_change():
    sweep(write_project(Path("p")), 0, out="p/out")
    shutil.move("p", "q")
    append("q/mapped.yaml", b"description: new words  # and a comment\nseeds: 0..1\n")
    assert [one.seed for one in sweep("q/mapped.yaml", out="q/out")] == [0, 1]
    assert len(contents("q/out")["runs.jsonl"].splitlines()) == 2


def test_files_that_change_during_a_sweep_do_not_reach_it():
    file, noises = write_project(Path("p")), {"robot.heading_noise": [0.3, 0.4, 0.5]}
    expected = [one.result.digest for one in sweep(file, "0..3", noises)]
    swept = sweep(file, "0..3", noises, jobs=1, progress=lambda *_: shutil.rmtree("p", ignore_errors=True))
    assert [one.result.digest for one in swept] == expected


def test_torn_and_damaged_lines_are_run_again():
    expected = [one.result.digest for one in sweep(short(), "0..3", out="out", jobs=1)]
    first, _, third, last = contents("out")["runs.jsonl"].splitlines(keepends=True)
    Path("out/runs.jsonl").write_bytes(first + b"\0\xff{\n" + third + last[:-20])
    told = []
    swept = sweep(short(), "0..3", out="out", progress=lambda done, _: told.append(done))
    assert [one.result.digest for one in swept] == expected and told == [2, 3, 4]


def test_one_folder_takes_one_sweep_at_a_time():
    with Sweep(short(), 0, out="out").opened(), pytest.raises(InputError, match="in use"):
        sweep(short(), 0, out="out")


def test_users_text_stays_text_in_a_spreadsheet():
    sweep(
        short(1000, robots={"-a": {}}), 0, {"name": ["=1+1", 'a,"b"\nc'], "robot.reward.turn": [-1]}, out="o"
    )
    for table in ("runs", "windows", "summary"):
        found = rows(f"o/{table}.csv")
        assert {row["name"] for row in found} == {"'=1+1", 'a,"b"\nc'}
        assert {(row["agent"], row["robot.reward.turn"]) for row in found} == {("'-a", "-1")}


def test_varied_values_may_hold_commas():
    assert parse_vary(["a=[1, 2],[3]", " b = {c: 1, d: x}, null,'p,q',1e-1"]) == {
        "a": [[1, 2], [3]],
        "b": [{"c": 1, "d": "x"}, None, "p,q", 0.1],
    }
    for texts in (["a"], ["=1"], ["a=[1"], ["a=1", "a=2"], ["a={b: 1, b: 2}"]):
        with pytest.raises(InputError, match="--vary"):
            parse_vary(texts)


_TEXT = st.text("aT1 ,:#'\"-.{é\n") | st.sampled_from(["null", "True", "1e3", "no"])
_LEAVES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | _TEXT


@given(st.recursive(_LEAVES, lambda inner: st.lists(inner) | st.dictionaries(_TEXT, inner), max_leaves=6))
def test_a_value_in_a_replay_command_reads_back_as_itself(value):
    assert json.dumps(parse_vary([f"key={as_typed(value)}"])["key"]) == json.dumps([value])


@pytest.mark.parametrize("size", [2, 9, 30, 101])
def test_the_interval_is_that_of_resampling_in_full(size):
    random = np.random.default_rng(size)
    values = random.exponential(size=size)
    medians = np.median(random.choice(values, (20_000, size)), axis=1)
    found = estimate(np.append(values, np.nan))
    assert (found.runs, found.median) == (size, pytest.approx(median(values)))
    assert (medians < found.low - 1e-9).mean() < 0.03 and (medians <= found.low + 1e-9).mean() > 0.02
    assert (medians > found.high + 1e-9).mean() < 0.03 and (medians >= found.high - 1e-9).mean() > 0.02


def test_pittsburghs_champion_is_evaluated_without_breeding_again():
    brief = {"generations": 3, "population": 8, "final_worlds": 0, "steps": 100}
    scenario = short(1000, controller={"kind": "pittsburgh", "pittsburgh": brief})
    (one,) = sweep(scenario, 0, evaluate=1)
    assert run(scenario, save_rules="a.rules").digest == one.result.digest
    frozen = run(short(5000, seed=TEST_SEEDS, controller={"rules": "a.rules", "freeze": True}))
    assert one.unseen[0]["reward"] == frozen.agents[0].totals["reward"] / 5
