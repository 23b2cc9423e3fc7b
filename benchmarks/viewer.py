"""The window at full speed: its frame rate, and the share of the headless rate that the simulation keeps.

It opens a real window if there is a display, and otherwise draws every frame on SDL's dummy driver.
"""

import os
import time
from unittest import mock

import pygame
from table import Row

from animat.app.viewer.display import display
from animat.app.viewer.playback import PACES
from animat.app.viewer.session import Session
from animat.app.viewer.window import Window
from animat.scenarios import Simulation, load

CASES = (
    ("avoid", "holland", (1600, 900)),
    ("avoid", "xcs", (1600, 900)),
    ("avoid", "holland", (3840, 2160)),
)
ROUNDS, SECONDS = 5, 1.0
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
    window, plain, shown = Window(Session(watched), PACES[-1]), [], []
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


def measure() -> list[Row]:
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    with mock.patch("animat.app.viewer.display.INVISIBLE", ()), display("benchmark"):
        return [row for case in CASES for row in compare(*case)]


if __name__ == "__main__":
    print(*measure(), sep="\n")
