"""The digest depends only on the scenario and the seed."""

import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from animat.scenarios import InputError, Simulation, load, outputs, run
from animat.scenarios.checkpoint import Checkpoint, save_checkpoint
from animat.scenarios.spec.sources import library

BUSY = Path(__file__).with_name("busy.yaml")
ANIMAT = [sys.executable, "-P", "-c", "from animat.app.cli import main; main()"]


def without_time(result):
    return result.model_dump(exclude={"seconds"})


@pytest.fixture(scope="module")
def unbroken():
    return without_time(run(load(BUSY)))


@settings(max_examples=8)
@given(st.lists(st.integers(0, 700), max_size=4), st.booleans())
def test_chunks_records_and_other_runs_change_nothing(unbroken, chunks, recording):
    simulation, other = Simulation(load(BUSY)), Simulation(load(BUSY, {"seed": 9}))
    for agent in simulation.agents:
        agent.controller.recording = recording
    for steps in chunks:
        simulation.step(steps)
        other.step(steps)
        simulation.result()
    simulation.step(simulation.scenario.steps - simulation.steps)
    assert without_time(simulation.result()) == unbroken


def test_seeds_differ(unbroken):
    assert run(load(BUSY, {"seed": 1})).digest != unbroken["digest"]


@pytest.mark.parametrize("step", [1, 400, 1000, 1234, 2600])
def test_resuming_gives_the_unbroken_run(unbroken, step, tmp_path):
    run(load(BUSY, {"steps": step}), checkpoint=tmp_path / "saved")
    assert without_time(run(load(BUSY), resume=tmp_path / "saved")) == unbroken


@pytest.mark.parametrize("name", [n for n in library() if "pittsburgh" not in n])
def test_each_library_scenario_resumes(name, tmp_path):
    scenario = load(name, {"steps": 1500})
    try:
        run(load(name, {"steps": 777}), checkpoint=tmp_path / "saved")
    except InputError:
        assert scenario.world.kind == "gymnasium"  # someone else's state
        return
    assert run(scenario, resume=tmp_path / "saved").digest == run(scenario).digest


def test_changes_made_by_a_script_are_saved(tmp_path):
    simulation = Simulation(load("avoid"))
    simulation.do("add", obstacle={"kind": "circle", "at": [3, 3], "radius": 0.3, "velocity": [0.3, 0.1]})
    simulation.do("set", values={"controller.holland.discount": 0.5})
    simulation.step(300)
    save_checkpoint(simulation, tmp_path / "saved")
    resumed = Checkpoint.read(tmp_path / "saved").resume(load("avoid"))
    simulation.step(900)
    resumed.step(900)
    assert resumed.digest() == simulation.digest()


def test_the_processor_makes_no_difference(unbroken):
    generic = os.environ | {"NUMBA_CPU_NAME": "generic"}
    printed = subprocess.check_output([*ANIMAT, "run", BUSY, "--json"], env=generic)
    assert json.loads(printed)["digest"] == unbroken["digest"]


def test_plain_python_gives_the_compiled_run():
    plain = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.check_output([*ANIMAT, "run", BUSY, "--json", "--steps", "60"], env=plain)
    assert json.loads(printed)["digest"] == run(load(BUSY, {"steps": 60})).digest


def test_the_command_line_remembers_options_and_refuses_conflicts(animat):
    whole = animat("run", "avoid", "--seed", 3, "--set", "dt=0.2", "--json").json
    animat("run", "avoid", "--seed", 3, "--set", "dt=0.2", "--steps", 1500, "--checkpoint", "saved")
    assert animat("run", "avoid", "--resume", "saved", "--json").json["digest"] == whole["digest"]
    for options, words in [
        (["--seed", 4], "seed was 3, and is now 4"),
        (["--set", "controller.kind=xcs"], "controller.kind"),
        (["--freeze"], "controller.freeze"),
        (["--steps", 100], "--steps is the total"),
    ]:
        refused = animat("run", "avoid", "--resume", "saved", *options)
        assert refused.code == 2 and refused.err.startswith("saved: ") and words in refused.err


def test_a_damaged_or_newer_checkpoint_is_refused_by_name(tmp_path):
    path = tmp_path / "saved"
    run(load("avoid", {"steps": 100}), checkpoint=path)
    sound = path.read_bytes()
    with np.load(path) as archive:
        arrays = dict(archive)
    with zipfile.ZipFile(path) as archive:
        largest = max(archive.infolist(), key=lambda member: member.compress_size)
    middle = largest.header_offset + largest.compress_size // 2 + 100
    for content in (
        b"",
        b"hello",
        sound[: len(sound) // 2],
        sound[:middle] + b"\0" * 8 + sound[middle + 8 :],
    ):
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"saved: .*damaged"):
            run(load("avoid"), resume=path)
    with path.open("wb") as file:
        np.savez(file, **arrays | {"windows": arrays["windows"] + 1})
    with pytest.raises(InputError, match="changed since it was saved"):
        run(load("avoid"), resume=path)
    with path.open("wb") as file:
        np.savez(file, **arrays | {"header": np.frombuffer(b'{"format": 99}', np.uint8)})
    with pytest.raises(InputError, match="newer Animat"):
        run(load("avoid"), resume=path)


def test_a_failure_while_saving_leaves_the_previous_file(tmp_path, monkeypatch):
    def fill_the_disk(file, **_):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    run(load("avoid", {"steps": 100}), checkpoint=tmp_path / "saved")
    before = (tmp_path / "saved").read_bytes()
    monkeypatch.setattr(np, "savez_compressed", fill_the_disk)
    with pytest.raises(InputError, match="No space"):
        run(load("avoid", {"steps": 200}), checkpoint=tmp_path / "saved")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_a_checkpoint_is_written_on_the_way(tmp_path, monkeypatch):
    monkeypatch.setattr(outputs, "CHECKPOINT_SECONDS", 0)
    simulation, files = Simulation(load("avoid")), outputs.Outputs(checkpoint=tmp_path / "saved")
    with files.attached(simulation):
        simulation.step(10)
        files.keep_up(simulation)
        assert Checkpoint.read(tmp_path / "saved").resume(load("avoid")).steps == 10


def test_ctrl_c_writes_what_was_asked_for(tmp_path):
    options = [
        "--steps",
        "1000000000",
        "--checkpoint",
        "saved",
        "--save-rules",
        "a.rules",
        "--trace",
        "a.csv",
    ]
    process = subprocess.Popen(
        [*ANIMAT, "run", "avoid", *options, "--json"], cwd=tmp_path, stdout=subprocess.PIPE
    )
    while process.poll() is None and not any(draft.stat().st_size for draft in tmp_path.glob(".draft*")):
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    steps = json.loads(process.communicate()[0])["steps"]
    assert process.returncode == 130
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "a.rules", "saved"]
    assert len((tmp_path / "a.csv").read_text().splitlines()) == steps + 1
    scenario = load("avoid", {"steps": steps + 500})
    assert run(scenario, resume=tmp_path / "saved").digest == run(scenario).digest
