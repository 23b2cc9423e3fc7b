"""Helper processes compile what will soon be needed, and their failure stops nothing."""

import shutil

import numba
import pytest

from animat.interfaces.tasks.frog import Frog
from animat.jit import ahead, progress
from animat.jit.compiler import entry, name_of
from animat.jit.lowering import StateType, signature_of
from animat.scenarios import load
from animat.scenarios.runs.foresight import _kernels

METHOD = Frog.restart.method if hasattr(Frog.restart, "method") else None


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    if numba.config.DISABLE_JIT:
        pytest.skip("nothing is compiled")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(ahead.os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    numba.config.reload_config()
    yield
    monkeypatch.undo()
    numba.config.reload_config()


@pytest.mark.parametrize("helper_works", [True, False])
def test_a_kernel_that_a_helper_took_is_loaded_or_else_compiled(helper_works, monkeypatch):
    name = name_of(METHOD, Frog)
    with ahead.compiling_ahead(lambda: [name]):
        crew = ahead._crew.get()
        if not helper_works:
            monkeypatch.setattr(ahead.sys, "executable", shutil.which("false"))
        crew.start()
        crew.helpers[0].wait()
        (crew.folder / name).touch()  # one that fails may have claimed it first
        arguments, result = signature_of(METHOD)
        compiled = entry(METHOD, Frog, [StateType(Frog), *arguments], result)
    assert bool(compiled.stats.cache_hits) == helper_works and len(compiled.overloads) == 1
    assert not crew.folder.exists()


def test_the_learner_and_the_loop_are_foreseen():
    names = [name.partition("-")[2] for name in _kernels(load("avoid"))]
    assert {"Loop.run", "Holland.decide", "Ring.sense", "NicheGenetics.breed"} <= set(names)
    assert not {"Cycle.decide", "Steer.act", "Holland.obey"} & set(names)


def test_progress_never_goes_back(monkeypatch):
    monkeypatch.setattr(progress, "_latest", ("", 0.0))
    progress.report("animat.sim.rays-Beams.cast", 0.5)
    progress.report("animat.cfs.holland.cycle-Holland.decide", 0.4)
    assert progress.now() == ("Compiling the learner", 0.5)
