"""The strip along the top: what is running, how far it has come, and the buttons."""

import math
from typing import Any

import pygame
import pygame_gui
from pygame_gui.core import BlockingThreadedResourceLoader
from pygame_gui.elements import UIButton, UIHorizontalSlider

from animat.app.viewer.canvas import RIGHT, Box, Canvas
from animat.app.viewer.dashboard import GUTTER, HEADER
from animat.app.viewer.lettering import brief, font_path
from animat.app.viewer.playback import PACES, Playback
from animat.app.viewer.poster import cast_of
from animat.app.viewer.theme import (
    DESK,
    FAINT,
    GOLD_INK,
    HEADING,
    INK,
    MUTED,
    PAPER,
    RULED,
    SMALL,
    TITLE,
    Colour,
    tint,
)
from animat.scenarios.spec.events import MAX_STEPS

PACE_LABEL = 112


class Toolbar:
    """It is made anew for each size of window. Each button stands for a key."""

    def __init__(self, canvas: Canvas, arena: bool) -> None:
        self.canvas = canvas
        self.manager = _manager(canvas)
        hunt = "To collision" if arena else "To mistake"
        buttons = (("Pause", "space", 72), ("Phase", "right", 64), ("Cycle", "down", 60), (hunt, "c", 100))
        self.left = x = canvas.box.right - GUTTER - sum(w + 6 for *_, w in buttons) - 136 - PACE_LABEL - 64
        self.keys: dict[UIButton, str] = {}
        for label, key, width in buttons:
            self.keys[UIButton(self._area(x, width), label, self.manager)] = key
            x += width + 6
        track = canvas.pixels(Box(x + 6, HEADER / 2 - 9, 130, 18))
        self.slider = UIHorizontalSlider(track, 0, (0, len(PACES) - 1), self.manager)
        self.pace_at = (x + 144, HEADER / 2)
        self.keys[UIButton(self._area(canvas.box.right - GUTTER - 64, 64), "Keys ?", self.manager)] = "?"
        self._play, self._notch = next(iter(self.keys)), -1

    def _area(self, x: float, width: float) -> pygame.Rect:
        return self.canvas.pixels(Box(x, HEADER / 2 - 15, width, 30))

    def draw(self, playback: Playback, progress: str, elapsed: float) -> pygame.Rect:
        canvas, simulation = self.canvas, playback.session.simulation
        strip, y = Box(0, 0, canvas.box.width, HEADER), HEADER / 2
        canvas.rect(strip, DESK)
        ended = simulation.finished and not playback.running
        right = self.left - 14
        right -= canvas.text(
            progress or _progress(playback), (right, y), HEADING, GOLD_INK if ended else INK, RIGHT
        )
        x = GUTTER + 4 + canvas.text(simulation.scenario.name, (GUTTER + 4, y), TITLE, width=right - 40)
        canvas.text(cast_of(simulation), (x + 10, y + 1), SMALL, MUTED, width=right - x - 24)
        canvas.text(_pace(playback), self.pace_at, SMALL, MUTED, width=PACE_LABEL - 10)
        label = "Pause" if playback.running else "Go on" if ended else "Play"
        if label != self._play.text:
            self._play.set_text(label)
        if self._notch != playback.notch and not self.slider.grabbed_slider:
            self._notch = playback.notch
            self.slider.set_current_value(self._notch)
        self.manager.update(elapsed)
        self.manager.draw_ui(canvas.surface)
        return canvas.pixels(strip)


def _manager(canvas: Canvas) -> pygame_gui.UIManager:
    loader = BlockingThreadedResourceLoader()
    loader.num_loading_threads = 1  # FreeType may not open two fonts at once
    manager = pygame_gui.UIManager(
        canvas.surface.size, _theme(canvas.scale), enable_live_theme_updates=False, resource_loader=loader
    )
    loader.start()
    loader.update()
    return manager


def _progress(playback: Playback) -> str:
    simulation = playback.session.simulation
    if simulation.finished:
        return f"finished at step {simulation.steps:,}"
    return f"step {simulation.steps:,}" + f" of {simulation.scenario.steps:,}" * (
        simulation.scenario.steps < MAX_STEPS
    )


def _pace(playback: Playback) -> str:
    if playback.scout:
        return "searching"
    if playback.pace < 1:
        return "phase by phase"
    if playback.pace == math.inf:
        return f"{brief(float(f'{playback.rate:.2g}'))} steps/s" if playback.running else "full speed"
    return f"{brief(playback.pace)} step{'s' * (playback.pace != 1)}/s"


def _theme(scale: float) -> dict[str, Any]:
    def colours(**named: Colour) -> dict[str, str]:
        return {name: "#{:02x}{:02x}{:02x}".format(*colour) for name, colour in named.items()}

    def states(part: str, *shades: Colour) -> dict[str, str]:
        names = (f"{state}_{part}" for state in ("normal", "hovered", "active", "selected"))
        return colours(**dict(zip(names, (*shades, shades[0]))))

    def shape(radius: float, border: float) -> dict[str, str]:
        pixels = {"shape_corner_radius": radius * scale, "border_width": border and max(1, border * scale)}
        return {"shape": "rounded_rectangle", "shadow_width": "0"} | {
            k: str(round(v)) for k, v in pixels.items()
        }

    font = {"name": "plain", "size": str(round(13 * scale)), "regular_path": font_path(SMALL.face)}
    button = states("bg", PAPER, tint(DESK, 0.5), RULED) | states("text", INK, INK, INK)
    return {
        "button": {
            "colours": button | states("border", FAINT, MUTED, INK),
            "font": font,
            "misc": shape(7, 1),
        },
        "horizontal_slider": {
            "colours": colours(dark_bg=tint(FAINT, 0.45, DESK)),
            "misc": shape(8, 0)
            | {"enable_arrow_buttons": "0", "sliding_button_width": str(round(22 * scale))},
        },
        "horizontal_slider.#sliding_button": {
            "colours": states("bg", INK, MUTED, MUTED),
            "misc": shape(8, 0),
        },
    }
