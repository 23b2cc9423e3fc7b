import importlib
import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

os.environ["SDL_VIDEODRIVER"] = "dummy"  # or a developer's desktop would fill with windows
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")

settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_sessionstart(session):
    """Compile each kernel once, on all cores, or else every worker would compile most of them."""
    if session.config.getoption("numprocesses", None) and not hasattr(session.config, "workerinput"):
        for module in (
            "scenarios.runs.simulation",
            "cfs.xcs.learner",
            "scenarios.condensing",
            "interfaces.batch",
        ):
            importlib.import_module(f"animat.{module}")
        from animat.jit.ahead import KERNELS, compiling_ahead

        with compiling_ahead(lambda: reversed(KERNELS)):
            for kernel in KERNELS.values():
                kernel.compiled  # noqa: B018


@pytest.fixture(scope="session")
def public_data():
    """The folder of other people's maps and mazes, which is not part of the repository."""
    folder = Path(os.environ.get("ANIMAT_DATA", Path(__file__).parents[2] / "shared"))
    if not (folder / "maps").is_dir():
        pytest.skip("the public maps and mazes are absent; set ANIMAT_DATA to their folder")
    return folder


@pytest.fixture
def animat(monkeypatch, capsys, tmp_path):
    """Call the command line in this process, from an empty folder."""
    from animat.app.cli import main

    def call(*arguments):
        monkeypatch.setattr("sys.argv", ["animat", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code, *capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    return call


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)
