"""The compile cache only saves time, so nothing about it may stop a run."""

import numba
import pytest
from numba.core import caching

from animat.jit.compiler import entry


class Doubler:
    @staticmethod
    def twice(number):
        return 2 * number


def compiled_twice(number):
    return entry(
        Doubler.twice, type("Doubler", (), {"__module__": entry.__module__}), [numba.int64], numba.int64
    )(number)


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    if numba.config.DISABLE_JIT:
        pytest.skip("nothing is compiled")
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(numba.config, "CACHE_LOCATOR_CLASSES", "", raising=False)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_file_that_was_cut_short_is_written_again(tmp_path, suffix, kept):
    compiled_twice(1)
    (file,) = tmp_path.rglob(f"*.{suffix}")
    size = int(kept * file.stat().st_size)
    file.write_bytes(file.read_bytes()[:size])
    assert compiled_twice(21) == 42 and file.stat().st_size > size


def test_it_compiles_with_no_folder_to_write_in(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(caching.os, "makedirs", refuse)
    assert compiled_twice(21) == 42
