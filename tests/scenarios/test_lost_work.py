"""No output replaces an input, and a run that ends badly still writes what it can."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from animat.files.writing import check_writable, whole
from animat.scenarios.checkpoint import Checkpoint

ANIMAT = [sys.executable, "-c", "from animat.app.cli import main; main()"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

RULES = """\
; Written by hand.
@controller holland

; Keep going.
IF anything THEN forward   ; the default
; The end.
"""


@pytest.fixture
def project(animat):
    """A scenario with one input of every kind."""
    files = {
        "base.yaml": "steps: 50",  # none of its keys is left, and it counts all the same
        "s.yaml": "extends: base.yaml\nsteps: 20\nworld: {map: m.yaml}\n"
        "expect: [{metric: forward, at_least: 0}]",
        "m.yaml": "image: m.pgm\nresolution: 1\nfree_thresh: 0.2\noccupied_thresh: 0.6",
        "m.pgm": "P2 2 2 255 255 255 255 255",
        "unused.py": "from animat.interfaces.plugins import Reward\n"
        "class Unused(Reward):\n    kind = 'unused'\n    def earned(self, robot): return 0",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    assert animat("run", "s.yaml", "--save-rules", "a.rules", "--steps", 10).code == 0
    assert animat("run", "s.yaml", "--rules", "a.rules", "--checkpoint", "c", "--steps", 10).code == 0
    return {path: path.read_bytes() for path in Path().iterdir()}


def test_no_output_replaces_an_input(animat, project):
    allowed = {("--save-rules", "a.rules"), ("--checkpoint", "c")}
    run = ["run", "s.yaml", "--plugin", "unused.py", "--resume", "c"]
    test = ["test", "s.yaml", "--plugin", "unused.py", "--set", "controller.rules=a.rules"]
    for path in project:
        options = ("--save-rules", "--checkpoint", "--trace", "--report", "--record")
        commands = [[*run, option] for option in options if (option, path.name) not in allowed]
        for command in commands + [[*test, "--junit"]] * (path.name != "c"):
            outcome = animat(*command, path)
            assert outcome.code == 2 and "will not be written" in outcome.err, (command, path)
    assert {path: path.read_bytes() for path in Path().iterdir()} == project
    assert animat(*run, "--save-rules", "a.rules", "--checkpoint", "c").code == 0


def test_nor_under_another_spelling(animat, project):
    Path("link").symlink_to("a.rules")
    Path("folder").symlink_to(".")
    Path("hard").hardlink_to("a.rules")
    for spelling in (
        "link",
        "folder/a.rules",
        "hard",
        Path("a.rules").absolute(),
        f"../{Path.cwd().name}/a.rules",
    ):
        assert animat("run", "s.yaml", "--rules", "a.rules", "--trace", spelling).code == 2
    assert "two outputs" in animat("run", "s.yaml", "--trace", "new", "--checkpoint", "folder/new").err


def test_saving_rules_over_their_own_file_keeps_its_comments(animat):
    Path("a.rules").write_text(RULES)
    for _ in range(2):
        assert (
            animat("run", "avoid", "--steps", 300, "--rules", "a.rules", "--save-rules", "a.rules").code == 0
        )
        saved = Path("a.rules").read_text()
        assert [saved.count(line[line.index(";") :]) for line in RULES.splitlines() if ";" in line] == [1] * 4


def test_junit_spares_the_files_of_a_scenario_that_cannot_be_loaded(animat, project):
    assert animat("test", "s.yaml", "--set", "stepz=1", "--junit", "m.pgm").code == 2
    assert Path("m.pgm").read_bytes() == project[Path("m.pgm")]


def test_an_error_late_in_a_run_comes_after_every_output(animat):
    world = "world: {obstacles: [{kind: box, at: [1, 1], size: [0.5, 0.5], name: door}]}"
    Path("s.yaml").write_text(f"{world}\nevents: [{{every: 100, do: remove, name: door}}]")
    outcome = animat("run", "s.yaml", "--checkpoint", "c", "--save-rules", "r", "--trace", "t")
    assert outcome.code == 2 and "at step 200" in outcome.err
    assert len(Path("t").read_text().splitlines()) == 201 and Checkpoint.read("c")
    assert animat("run", "s.yaml", "--rules", "r", "--steps", 10).code == 0


@posix_only
def test_a_trace_that_fills_the_disk_costs_only_the_trace(animat):
    import resource

    whole_run = animat("run", "avoid", "--steps", 9000, "--json").json
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, hard))
    try:
        outcome = animat(
            "run", "avoid", "--steps", 9000, "--checkpoint", "c", "--save-rules", "r", "--trace", "t"
        )
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))
    assert outcome.code == 2 and "t: cannot be written" in outcome.err
    assert sorted(path.name for path in Path().iterdir()) == ["c", "r"]
    assert (
        animat("run", "avoid", "--steps", 9000, "--resume", "c", "--json").json["digest"]
        == whole_run["digest"]
    )


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@posix_only
def test_sigterm_saves_as_ctrl_c_does(animat):
    words = [
        "run",
        "avoid",
        "--steps",
        "1000000000",
        "--checkpoint",
        "c",
        "--save-rules",
        "r",
        "--trace",
        "t",
    ]
    with subprocess.Popen([*ANIMAT, *words], stdout=subprocess.DEVNULL) as process:
        wait_for(lambda: any(draft.stat().st_size for draft in Path().glob(".draft-*")))
        process.terminate()
    assert process.returncode == 130 and sorted(path.name for path in Path().iterdir()) == ["c", "r", "t"]


def test_a_killed_runs_draft_is_cleared_and_a_live_one_is_not(tmp_path):
    (tmp_path / ".draft-0123456789ab.csv").write_text("left by a kill")
    (tmp_path / ".draft-of-my-paper").write_text("the user's own")
    with whole(tmp_path / "a") as draft:
        draft.write_text("under way")
        check_writable(tmp_path / "b")
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["the user's own", "under way"]


def test_a_console_that_lacks_a_letter_changes_nothing(animat):
    text = "name: 迷路 é\nsteps: 10\nexpect: [{metric: collisions, at_least: 0}]"
    Path("迷路.yaml").write_text(text, encoding="utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    tested = subprocess.run([*ANIMAT, "test", ".", "--junit", "j.xml"], env=environment, capture_output=True)
    assert tested.returncode == 0 and "迷路" in Path("j.xml").read_text(encoding="utf-8")
    assert animat("run", "迷路.yaml", "--json").out.isascii()


WORKERS = """
import multiprocessing, os, sys, time
from pathlib import Path
from animat.scenarios import load
from animat.scenarios.workers import dispatch, local

def linger(scenario):
    Path(f"{os.getpid()}.pid").touch()
    time.sleep(600)

local._may_fork = lambda parcel: sys.argv[1] == "fork"
local.LocalPool.prepare = lambda *_: None
list(dispatch.run_all(linger, [load({"seed": seed}) for seed in (0, 1)], jobs=2))
"""


@pytest.mark.parametrize("start", ["spawn", *["fork"] * (sys.platform == "linux")])
def test_workers_do_not_outlive_a_killed_parent(animat, start):
    # Each worker holds the pipe, so it closes only when all have gone.
    with subprocess.Popen([sys.executable, "-c", WORKERS, start], stderr=subprocess.PIPE) as parent:
        wait_for(lambda: len(list(Path().glob("*.pid"))) == 2)
        parent.kill()
        parent.communicate(timeout=60)
