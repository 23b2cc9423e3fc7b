"""What a worker on this machine does first. It imports little, so as to be deaf to Ctrl-C early."""

import gc
import os
import signal
import sys
import threading
import time


def settle_in(parent: int, cores: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C stops
    os.environ["LOKY_MAX_CPU_COUNT"] = str(max(1, cores))  # its share, for Pittsburgh's threads
    # What plug-ins print must stay out of `--json`, and a fork must not share the progress bar's stream.
    os.dup2(2, 1)
    sys.stdout = sys.stderr = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)
    gc.freeze()  # a collection would copy every page that a fork shares
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()


def _die_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers."""
    while os.getppid() == parent or sys.platform == "win32":
        time.sleep(0.2)
    os._exit(1)
