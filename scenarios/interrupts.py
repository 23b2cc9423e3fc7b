"""Ctrl-C, and the signals with which a scheduler, a container or a closing terminal asks for the same."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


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
    """Make them set a flag, so that none lands inside a step or a save. A second Ctrl-C is not held."""
    interrupt = threading.Event()

    def note(number: int) -> None:
        if number == signal.SIGINT and interrupt.is_set():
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
