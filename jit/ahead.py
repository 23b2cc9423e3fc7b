"""Let the other cores compile the kernels that will soon be needed.

Helper processes leave their work in the disk cache. Whoever first makes a kernel's file in a shared folder
compiles it, and writes in that file when it is done.
"""

import importlib
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from animat.jit.progress import report

MAX_HELPERS = 3
KERNELS: dict[str, Any] = {}  # every one that has been defined, by "module-Class.method"

_crew: ContextVar["_Crew | None"] = ContextVar("crew", default=None)


@contextmanager
def compiling_ahead(foresee: Callable[[], Iterable[str]]) -> Iterator[None]:
    """If the block has to compile anything, helpers start on the kernels that `foresee` names."""
    with ExitStack() as stack:
        if not _crew.get():
            stack.callback(_crew.reset, _crew.set(_Crew(foresee, stack)))
        yield


def compiled_by_a_helper(kernel: str) -> bool:
    """Wait for a kernel that the cache lacks. False means that the caller should compile it."""
    crew = _crew.get()
    with suppress(OSError):  # helpers only save time
        return bool(crew and crew.wait_for(kernel))
    return False


class _Crew:
    def __init__(self, foresee: Callable[[], Iterable[str]], stack: ExitStack) -> None:
        self.foresee, self.stack, self.started = foresee, stack, False
        self.helpers: list[subprocess.Popen[bytes]] = []
        self.mine: set[str] = set()

    def start(self) -> None:
        self.started = True
        # A helper imports only our own modules, so it never runs a user's code.
        self.wanted = [name for name in dict.fromkeys(self.foresee()) if name.startswith("animat.")]
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        code = "import sys, animat.jit.ahead as a; a.help_with(sys.argv[1], sys.argv[2:])"
        command = [sys.executable, "-P", "-c", code, str(self.folder), *self.wanted]
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        # A worker's cores are already taken by the other workers.
        for _ in range(0 if multiprocessing.parent_process() else min(cores - 1, MAX_HELPERS)):
            quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            self.helpers.append(helper := self.stack.enter_context(subprocess.Popen(command, **quiet)))  # type: ignore[call-overload]
            self.stack.callback(helper.kill)

    def wait_for(self, kernel: str) -> bool:
        if not self.started:
            self.start()
        if kernel not in self.wanted or self.take(kernel):
            self.mine.add(kernel)
            self.report(kernel)
            return False
        while not (self.folder / kernel).stat().st_size and all(h.poll() in (None, 0) for h in self.helpers):
            self.report(kernel)
            if spare := next(
                (name for name in self.wanted if name not in self.mine and self.take(name)), None
            ):
                KERNELS[spare].compiled  # noqa: B018
            else:
                time.sleep(0.02)
        return True

    def take(self, kernel: str) -> bool:
        if _claim(self.folder / kernel):
            self.mine.add(kernel)
        return kernel in self.mine

    def report(self, kernel: str) -> None:
        begun = self.mine.union(file.name for file in self.folder.iterdir())
        report(kernel, (len(begun) - 1) / (len(begun.union(self.wanted)) + 1))


def _claim(file: Path) -> bool:
    try:
        file.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def help_with(folder: str, kernels: Sequence[str]) -> None:
    for kernel in kernels:
        importlib.import_module(kernel.partition("-")[0])
        if _claim(file := Path(folder, kernel)):
            KERNELS[kernel].compiled  # noqa: B018
            file.write_text("done")
