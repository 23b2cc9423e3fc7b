"""The window at full speed: its frame rate, the share of the headless rate that it keeps, and going back.

It opens a real window if there is a display, and otherwise draws every frame on SDL's dummy driver.
"""

import math
import os
import random
import time
from unittest import mock

import pygame
from table import Row

from animat.app.viewer.display import display
from animat.app.viewer.session.lab import Lab
from animat.app.viewer.session.playback import PACES, Playback
from animat.app.viewer.session.session import Session
from animat.app.viewer.window import Window
from animat.scenarios import Simulation, load

SIZE = (1600, 900)
ROUNDS, SECONDS = 5, 1.0
LONG_SECONDS, JUMPS = 10, 40
WARM_STEPS = 20_000  # by when the rule list is full, and a step's cost is steady


def started(name: str, kind: str) -> Simulation:
    simulation = Simulation(load(name, {"controller.kind": kind, "steps": 10**12}))
    simulation.step(WARM_STEPS)
    return simulation


def rates(simulation: Simulation, go_on) -> tuple[float, float]:
    """Calls a second, and steps a second, by the clock on the wall."""
    first, began, calls = simulation.steps, time.perf_counter(), 0
    while (seconds := time.perf_counter() - began) < SECONDS:
        go_on()
        calls += 1
    return calls / seconds, (simulation.steps - first) / seconds


def compare(name: str, kind: str, size: tuple[int, int]) -> list[Row]:
    pygame.display.set_mode(size)
    headless, watched = started(name, kind), started(name, kind)
    window, plain, shown = Window(Playback(Lab(Session(watched)), PACES[-1])), [], []
    for _ in range(ROUNDS):
        plain.append(rates(headless, lambda: headless.step_for(0.1))[1])
        shown.append(rates(watched, window.frame))
    behind, ahead = sorted((headless, watched), key=lambda simulation: simulation.steps)
    behind.step(ahead.steps - behind.steps)
    assert behind.digest() == ahead.digest(), "watching changed the run"
    frames, steps = max(shown, key=lambda pair: pair[1])
    work = f"`watch {name}`, {kind}, {size[0]}x{size[1]}, {pygame.display.get_driver()} driver, full speed"
    return [
        Row(
            f"{work}: steps",
            f"{steps:,.0f} a second",
            f"headless, {max(plain):,.0f}",
            steps / max(plain),
            0.5,
        ),
        Row(f"{work}: frames", f"{frames:.1f} a second", "one a second", frames, 30),
    ]


def going_back(name: str, kind: str) -> list[Row]:
    """The slowest of many jumps to random steps of a long run, each with the frame that shows it."""
    pygame.display.set_mode(SIZE)
    session = Session(Simulation(load(name, {"controller.kind": kind, "steps": 10**12})))
    window, began = Window(Playback(Lab(session), PACES[-1])), time.process_time()
    while time.process_time() - began < LONG_SECONDS:
        session.replay.advance(math.inf)
    last, draws, seconds = session.simulation.steps, random.Random(0), []
    for _ in range(JUMPS):
        began = time.process_time()
        window.playback.go_to(draws.randrange(last))
        window.draw(0)
        seconds.append(time.process_time() - began)
    megabytes = session.replay.keyframes.nbytes / 2**20
    work = f"`watch {name}`, {kind}: the slowest of {JUMPS} jumps within {last:,} steps ({megabytes:.0f} MB)"
    return [Row(work, f"{max(seconds):.3f} s", "0.2 s", 0.2 / max(seconds), 1)]


def measure() -> list[Row]:
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    with mock.patch("animat.app.viewer.display.INVISIBLE", ()), display("benchmark"):
        return compare("avoid", "holland", SIZE) + going_back("avoid", "holland")


if __name__ == "__main__":
    print(*measure(), sep="\n")
