"""The strip along the top: what is running, how far it has come, and the buttons that move it on."""

import math
from functools import partial

from animat.app.viewer.drawing.canvas import RIGHT, Box, Canvas, Point
from animat.app.viewer.drawing.text import brief
from animat.app.viewer.panels.panel import Button, Panel
from animat.app.viewer.panels.slider import draw_slider, notch_at
from animat.app.viewer.session.playback import PACES, Playback
from animat.app.viewer.theme import DESK, GOLD_INK, HEADING, INK, MUTED, SMALL, TITLE
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.events import MAX_STEPS

SLIDER, PACE_LABEL = 80, 98
BUTTON_HEIGHT = 28


class Toolbar(Panel):
    ground = DESK

    def __init__(self, playback: Playback) -> None:
        super().__init__(playback)
        self.track, self._sliding = Box(0, 0, 0, 0), False
        self.progress = ""  # shown in place of the step

    def grab(self, point: Point, mouse_button: int) -> None:
        self._sliding = self.track.inset(-8, 0).holds(point)
        self.drag(point)

    def drag(self, point: Point) -> None:
        if self._sliding:
            self.playback.pace = PACES[notch_at(self.track, point, len(PACES))]

    def release(self, point: Point) -> None:
        self._sliding = False

    def draw(self, canvas: Canvas) -> None:
        playback, lab, simulation, y = self.playback, self.lab, self.session.simulation, canvas.box.centre[1]
        compare = "Run other settings beside these, in a copy of the world (V)."
        inside = "Look inside: the message list, the bids, the payments and all the rules (I)."
        others = [
            Button("Bus", partial(lab.toggle, "shows_bus"), inside, lab.shows_bus),
            Button(
                "Examples", partial(lab.toggle, "browsing"), "Lessons, and the library (E).", lab.browsing
            ),
            Button("Compare", lab.toggle_comparison, compare, len(lab.sessions) > 1),
            Button(
                "Save",
                lab.save_scenario,
                "Save a scenario that holds your changes as events (W).",
            ),
            Button("Keys ?", partial(setattr, lab, "helping", True), "List the keys."),
        ]
        right = (
            self.button_row(canvas, canvas.box.right, y - BUTTON_HEIGHT / 2, others, BUTTON_HEIGHT)
            - PACE_LABEL
        )
        canvas.text(_pace(playback), (right + 4, y), SMALL, MUTED, width=PACE_LABEL - 6)
        self.track = Box(right - SLIDER - 10, y - BUTTON_HEIGHT / 2, SLIDER, BUTTON_HEIGHT)
        draw_slider(canvas, self.track, playback.notch, len(PACES))
        right = self.button_row(canvas, self.track.x - 16, self.track.y, self._steps(), BUTTON_HEIGHT)
        ended = simulation.finished and not playback.running
        play = Button("Pause" if playback.running else "Go on" if ended else "Play", playback.toggle, "Space")
        self.button(canvas, Box(right - 64, self.track.y, 64, BUTTON_HEIGHT), play)
        right -= 78
        right -= canvas.text(
            self.progress or _progress(simulation), (right, y), HEADING, GOLD_INK if ended else INK, RIGHT
        )
        x = canvas.text(simulation.scenario.name, (0, y), TITLE, width=right - 20)
        canvas.text(cast_of(simulation), (x + 10, y + 1), SMALL, MUTED, width=right - x - 24)

    def _steps(self) -> list[Button]:
        playback = self.playback
        failure = "failure" if self.session.collisions.counter is None else "collision"
        return [
            Button("Back", playback.previous_cycle, "The step before (Up)."),
            Button("Phase", playback.next_phase, "The next phase of the cycle (Right)."),
            Button("Cycle", playback.next_cycle, "The next step (Down)."),
            Button(f"To {failure}", playback.next_failure, f"Run to the next {failure}, and stop on it (C)."),
        ]


def cast_of(simulation: Simulation) -> str:
    """Such as "holland, seed 3"."""
    kinds = dict.fromkeys(member.controller.kind for member in simulation.members)
    return f"{', '.join(kinds)}, seed {simulation.scenario.seed}"


def _progress(simulation: Simulation) -> str:
    if simulation.finished:
        return f"finished at step {simulation.steps:,}"
    last = simulation.scenario.steps
    return f"step {simulation.steps:,}" + f" of {last:,}" * (last < MAX_STEPS)


def _pace(playback: Playback) -> str:
    if playback.search:
        return "running ahead"
    if playback.pace < 1:
        return "phase by phase"
    if playback.pace == math.inf:
        return f"{brief(float(f'{playback.rate:.2g}'))} steps/s" if playback.running else "full speed"
    return f"{brief(playback.pace)} step{'s' * (playback.pace != 1)}/s"
