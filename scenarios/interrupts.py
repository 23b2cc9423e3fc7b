"""Ctrl-C, and the signals with which a scheduler, a container or a closing terminal asks for the same."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
GRACE = 3.0  # seconds in which to stop and save, before another Ctrl-C stops the program at once


@contextmanager
def stop_signals_interrupt() -> Iterator[None]:
    """Make the first stop signal raise KeyboardInterrupt. `timeout` sends two, so the rest do nothing."""
    interrupted = threading.Event()

    def interrupt(_: int) -> None:
        if not interrupted.is_set():
            interrupted.set()
            raise KeyboardInterrupt

    with _handled(STOP_SIGNALS, interrupt):
        yield


@contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """Make them set a flag, so that none lands inside a step or a save. A later Ctrl-C is not held."""
    interrupt, times = threading.Event(), list[float]()

    def note(number: int) -> None:
        times.append(time.monotonic())
        if number == signal.SIGINT and times[-1] - times[0] > GRACE:
            raise KeyboardInterrupt
        interrupt.set()

    with _handled([signal.SIGINT, *STOP_SIGNALS], note):
        yield interrupt


@contextmanager
def _handled(numbers: list[signal.Signals], handler: Callable[[int], None]) -> Iterator[None]:
    """Only the main thread can handle signals. Under `nohup`, a closing terminal is still ignored."""
    if threading.current_thread() is not threading.main_thread():
        numbers = []
    numbers = [n for n in numbers if n.name != "SIGHUP" or signal.getsignal(n) != signal.SIG_IGN]
    previous = {number: signal.signal(number, lambda number, _: handler(number)) for number in numbers}
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier or signal.SIG_DFL)
