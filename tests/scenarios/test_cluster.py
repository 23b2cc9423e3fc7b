"""A real scheduler and two worker processes, all on the loopback address."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from sweep_fixtures import TRICKY, draw_of, lines, write_project

from animat.interfaces.plugins import Detector, register
from animat.scenarios import InputError, load, sweep, train
from animat.scenarios.training import search, syllabus

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    card = folder / "scheduler.json"
    # One death is enough to blame a task, which keeps these tests short.
    environment = os.environ | {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            log = stack.enter_context((folder / f"{arguments[0]}.log").open("a"))
            process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
            stack.enter_context(process)
            stack.callback(process.terminate)
            return process

        scheduler = start("scheduler", "--port", "0", "--scheduler-file", str(card))
        while not (card.exists() and card.read_text().endswith("}")):
            assert scheduler.poll() is None, (folder / "scheduler.log").read_text()
            time.sleep(0.05)
        found = json.loads(card.read_text())["address"]
        start("worker", found, "--nworkers", "2", "--nthreads", "2", "--local-directory", str(folder))
        with distributed.Client(found, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield found


def test_maps_rules_and_plugins_travel_with_the_job(address, animat):
    @register
    class East(Detector):
        kind, bits = "east", ("east",)

        def sense(self, robot):
            return [robot.x > 1]

    file = write_project(Path("p"))
    ways = [
        {"controller": {"rules": "p/start.rules"}, "robot": {}},
        {"robot": {"detectors": ["ring", "east"]}},
    ]
    scenario = load(file, {"controller.rules": None, "steps": 200})
    vary = {"robots": [{"a": way} for way in ways]}
    here = sweep(scenario, "0..9", vary, out="here")
    # With the files gone, the workers can have them only from the client.
    there = sweep(
        scenario, "0..9", vary, out="there", dask=address, progress=lambda *_: shutil.rmtree("p", True)
    )
    assert [one.result.digest for one in there] == [one.result.digest for one in here]
    assert Path("there/runs.csv").read_bytes() == Path("here/runs.csv").read_bytes()


def test_a_run_that_kills_workers_is_reported_and_the_rest_go_on(address, animat):
    Path("tricky.py").write_text(TRICKY)
    controller = json.dumps({"kind": "tricky", "options": {"does": "exit", "draw": draw_of(2)}})
    command = ["sweep", "avoid", "--plugin", "tricky.py", "--set", f"controller={controller}"]
    command += ["--set", "steps=5", "--seeds", "0..7", "--json"]
    outcome = animat(*command, "--dask", address, "--out", "out")
    assert outcome.code == 2 and [line["seed"] for line in lines(outcome) if line["error"]] == [2]
    assert lines(outcome) == lines(animat(*command, "--jobs", 1))


def test_workers_of_another_version_are_refused(address, monkeypatch):
    monkeypatch.setattr("animat.scenarios.workers.cluster.product_version", lambda: "9.0")
    with pytest.raises(InputError, match=r"a worker has Animat .*, but this is 9\.0"):
        sweep("avoid", 0, dask=address)


def test_an_address_with_no_scheduler_is_bad_input(animat, monkeypatch):
    monkeypatch.setattr("animat.scenarios.workers.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        outcome = animat("sweep", "avoid", "--dask", f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert outcome.code == 2 and "cannot reach a scheduler" in outcome.err


def test_tls_without_certificates_says_where_they_go(animat):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"tls://127.0.0.1:{server.getsockname()[1]}"
        outcome = animat("sweep", "avoid", "--set", "steps=10", "--dask", address)
    assert outcome.code == 2 and "needs certificates" in outcome.err


def test_train_gives_the_same_rules_as_on_this_machine(address, monkeypatch, tmp_path):
    for name, value in {"SHORTEST_LESSON": 0, "BUDGET": 0, "BUDGET_IN_RUNS": 0.1}.items():
        monkeypatch.setattr(search, name, value)
    monkeypatch.setattr(syllabus, "MOST_WORLDS", 5)
    monkeypatch.chdir(tmp_path)
    Path("corner.yaml").write_text("world: {size: [2, 2]}")
    scenario = load("avoid", {"steps": 1000})
    there, here = (train(scenario, courses=["corner.yaml"], dask=dask) for dask in (address, None))
    assert str(there.rules) == str(here.rules)
