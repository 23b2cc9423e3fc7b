"""What a worker on this machine does first. It imports little, so as to be deaf to Ctrl-C early."""

import functools
import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing import Pipe
from typing import Any

from animat.scenarios.interrupts import STOP_SIGNALS


@functools.cache
def lifeline() -> tuple[Any, Any]:
    """A pipe that nothing is sent on. It closes however this process ends, and workers see that."""
    return Pipe(duplex=False)


def settle_in(parent: Any, cores: int) -> None:
    """`parent` is the reading end of the parent's lifeline."""
    for number in (
        signal.SIGINT,
        *STOP_SIGNALS,
    ):  # the parent decides what they stop
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # but `kill` still works on one worker
    lifeline()[1].close()  # a fork holds a copy of the parent's end, which would keep the pipe open
    lifeline.cache_clear()
    os.environ["LOKY_MAX_CPU_COUNT"] = str(max(1, cores))  # its share, for Pittsburgh's threads
    # What plug-ins print must stay out of `--json`, and a fork must not share the progress bar's stream.
    os.dup2(2, 1)
    sys.stdout = sys.stderr = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)
    gc.freeze()  # a collection would copy every page that a fork shares
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()


def _die_with(parent: Any) -> None:
    """A parent that is killed cannot stop its workers."""
    with suppress(EOFError, OSError):
        parent.recv_bytes()
    os._exit(1)
