"""Keep the window alive while a run is being built, which means compiling the first time.

It imports nothing that is slow to load, so that the window opens at once.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from ctypes import c_ulong, py_object, pythonapi
from threading import Event, Thread, get_ident
from typing import TypeVar

import pygame

from animat.app.viewer.drawing.canvas import CENTRE, Box, Canvas
from animat.app.viewer.theme import BODY, DESK, INK, INPUT, MUTED, PAPER, TITLE
from animat.jit.progress import now

Result = TypeVar("Result")


def started(work: Callable[[], Result]) -> Future[Result]:
    """Do work in a thread that does not keep the program from ending."""
    future = Future[Result]()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # it is raised again in whichever thread asks for the result
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


def while_waiting(work: Callable[[], Result], interrupt: Event | None = None) -> Result | None:
    """The work's result, or None if the window was closed or `interrupt` was set first."""
    began, before = time.perf_counter(), now()
    _show("", 0, 0)  # now, since the work's imports will hold up this thread
    workers: list[int] = []

    def noted() -> Result:
        workers.append(get_ident())
        return work()

    future = started(noted)
    try:
        while not wait([future], 0.25).done:
            closed = any(event.type == pygame.QUIT for event in pygame.event.get())
            if closed or (interrupt and interrupt.is_set()):
                return None
            compiling, share = ("", 0) if now() is before else now()  # `before` is left from earlier work
            _show(compiling, share, time.perf_counter() - began)
        return future.result()
    finally:
        # Python crashes if it ends while LLVM is at work, so the thread gets a Ctrl-C of its own first.
        while workers and not future.done():
            pythonapi.PyThreadState_SetAsyncExc(c_ulong(workers[0]), py_object(KeyboardInterrupt))
            wait([future], 2)


def _show(compiling: str, share: float, seconds: float) -> None:
    screen = pygame.display.get_surface()
    assert screen is not None
    canvas = Canvas(screen, max(screen.height / 750, 0.5))
    x, y = canvas.box.centre
    screen.fill(DESK)
    canvas.text(compiling or "Getting ready", (x, y - 30), TITLE, INK, CENTRE)
    if compiling:
        canvas.rect(Box(x - 163, y - 7, 326, 14), PAPER, 5)
        canvas.bar(Box(x - 160, y - 4, 320, 8), share, INPUT)
        canvas.text(f"{seconds:.0f} s. This is needed only the first time.", (x, y + 30), BODY, MUTED, CENTRE)
    pygame.display.flip()
