import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from sweep_fixtures import TRICKY, draw_of, lines, rows

TRICKED = ["sweep", "avoid", "--plugin", "tricky.py", "--set", "controller.kind=tricky", "--set", "steps=5"]


@pytest.fixture(autouse=True)
def _tricky(tmp_path):
    (tmp_path / "tricky.py").write_text(TRICKY)


def test_json_has_a_line_for_each_run_and_each_replays(animat):
    command = ["sweep", "avoid", "--set", "steps=1200", "--vary", "world.size=[6, 6],[8, 5]", "--json"]
    printed = lines(animat(*command, "--jobs", 1))
    assert printed == lines(animat(*command, "--jobs", 3))
    assert [line["seed"] for line in printed] == 2 * list(range(10))  # the scenario's own
    replayed = animat(*shlex.split(printed[-1]["replay"])[1:], "--json").json
    assert printed[-1]["agents"][0].pop("final")
    assert replayed | {"seconds": 0} == {key: printed[-1][key] for key in replayed}


def test_the_terminal_gets_the_table(animat):
    outcome = animat("sweep", "avoid", "--seeds", "0..4", "--vary", "controller.kind=random,reflex")
    assert outcome.code == 0 and "10 runs" in outcome.out and not list(Path().glob("*.csv"))
    reflex = next(line for line in outcome.out.splitlines() if "kind=reflex" in line).split()
    assert reflex[1:5] == ["0", "0", "to", "0"] and float(reflex[5]) < -50


def test_a_bad_combination_exits_with_2(animat):
    outcome = animat("sweep", "avoid", "--vary", "controller.holland.mutatoin=0,1", "--json")
    assert (outcome.code, outcome.out) == (2, "") and "did you mean 'mutation'" in outcome.err
    outcome = animat("sweep", "avoid", "--out", "tricky.py")
    assert outcome.code == 2 and "tricky.py: cannot be used as a folder" in outcome.err


def test_failed_runs_are_reported_and_the_rest_go_on(animat):
    does = "controller.options.does=nothing,raise,exit_early"
    outcome = animat(*TRICKED, "--vary", does, "--seeds", 0, "--out", "out", "--json")
    errors = [line["error"] for line in lines(outcome)]
    assert outcome.code == 2 and "2 of 3 runs failed" in outcome.err
    assert errors[0] is None and "RuntimeError" in errors[1] and "killed its worker" in errors[2]
    assert [row["error"] for row in rows("out/runs.csv")] == ["", *errors[1:]]
    assert "=&lt;b&gt;broken" in Path("out/report.html").read_text()


def test_a_finished_sweep_runs_nothing_and_an_edited_plugin_is_refused(animat):
    command = [
        *TRICKED,
        "--set",
        "controller.options.log=log",
        "--seeds",
        "0..2",
        "--out",
        "out",
        "--jobs",
        1,
    ]
    assert animat(*command).code == animat(*command).code == 0
    assert len(Path("log").read_text().splitlines()) == 3
    Path("tricky.py").write_text(TRICKY.replace('return "forward"', 'return "turn left"'))
    refused = animat(*command)
    assert refused.code == 2 and "contents of tricky.py" in refused.err


def wait_until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("gave up waiting")


def ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_a_sweep_that_is_stopped_leaves_no_workers_and_resumes(animat, how):
    options = json.dumps({"does": "hang", "draw": draw_of(1), "log": "log"})
    command = [*TRICKED, "--set", f"controller.options={options}", "--seeds", "0..2", "--out", "out"]
    command += ["--jobs", "1", "--json"]
    # A shell starts a background job with Ctrl-C ignored, and the tests may be one.
    listening = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    program = [sys.executable, "-c", f"{listening}; from animat.app.cli import main; main()", *command]
    log, journal, pipe = Path("log"), Path("out/runs.jsonl"), subprocess.PIPE
    with subprocess.Popen(program, stdout=pipe, stderr=pipe, text=True, start_new_session=True) as process:
        try:
            wait_until(lambda: log.exists() and log.read_text().count("\n") == 2 and journal.read_text())
            if how == "ctrl-c":
                os.killpg(process.pid, signal.SIGINT)
                out, err = process.communicate(timeout=60)
                assert process.returncode == 130 and "Traceback" not in err
                assert json.loads(out)["seed"] == 0 and len(rows("out/runs.csv")) == 1
            process.kill()
            wait_until(lambda: ended(int(log.read_text().split()[-1])))
        finally:
            Path("log.go").touch()
    assert [(line["seed"], line["error"]) for line in lines(animat(*command))] == [
        (n, None) for n in range(3)
    ]
    assert [int(draw) for draw in log.read_text().split()[::2]] == [draw_of(seed) for seed in (0, 1, 1, 2)]
