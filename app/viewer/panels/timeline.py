"""The run from its first step to its last, with collisions and events marked. Drag along it to go back."""

import bisect

import numpy as np

from animat.app.viewer.drawing.canvas import RIGHT, Box, Canvas, Point
from animat.app.viewer.drawing.text import counted, round_up
from animat.app.viewer.learners.cycle import ACT
from animat.app.viewer.panels.panel import Button, Panel
from animat.app.viewer.session.playback import Playback
from animat.app.viewer.theme import CHANCE, DESK, FAINT, GOLD, GOLD_INK, HARM, INK, MUTED, STRONG, TINY, tint
from animat.scenarios.spec.events import MAX_STEPS

COUNT = 128  # the width of the count of collisions
SNAP = 4  # a click this near to a mark goes to the mark's own step
SHOWN_WHOLE = 100_000  # a longer scenario is shown only as far as the run has nearly come


class Timeline(Panel):
    def __init__(self, playback: Playback) -> None:
        super().__init__(playback)
        self.track, self.span = Box(0, 0, 1, 1), 1
        self._wanted: int | None = None  # the pointer moves more often than frames are drawn
        self._held = False

    def x_of(self, step: float) -> float:
        return self.track.x + self.track.width * step / self.span

    def step_at(self, point: Point) -> int:
        return round(min(max((point[0] - self.track.x) / self.track.width, 0), 1) * self.span)

    def grab(self, point: Point, mouse_button: int) -> None:
        if self.track.inset(-8, -20).holds(point):
            session, self._held, mark = self.session, True, self._mark_at(point)
            self.playback.go_to(mark[0] if mark else self.step_at(point))
            if session.latest and session.latest.gained.get("collisions"):
                session.phase = ACT

    def drag(self, point: Point) -> None:
        if self._held:
            self._wanted = self.step_at(point)

    def release(self, point: Point) -> None:
        self.settle()
        self._held = False

    def settle(self) -> None:
        """Go to where the pointer was last dragged."""
        wanted, self._wanted = self._wanted, None
        if wanted is not None:
            self.playback.go_to(wanted)

    def scroll(self, point: Point, notches: float) -> None:
        self.playback.go_to(self.lab.steps + round(notches))

    def hint(self, point: Point) -> str:
        if not self.track.inset(-8, -20).holds(point):
            return super().hint(point)
        mark = self._mark_at(point)
        return (
            f"Step {mark[0]:,}: {mark[1]}."
            if mark
            else f"Step {self.step_at(point):,}. Click or drag to go there."
        )

    def _mark_at(self, point: Point) -> tuple[int, str] | None:
        session = self.session
        collisions, explored = (
            session.collisions.steps[session.focus],
            session.collisions.explored[session.focus],
        )
        after = bisect.bisect(collisions, self.step_at(point))
        marks = [
            *session.marks(),
            *(
                (step, f"a collision{' while exploring' * (step in explored)}")
                for step in collisions[max(after - 1, 0) : after + 1]
            ),
        ]
        near = [mark for mark in marks if abs(self.x_of(mark[0]) - point[0]) <= SNAP]
        return min(near, key=lambda mark: abs(self.x_of(mark[0]) - point[0]), default=None)

    def draw(self, canvas: Canvas) -> None:
        session, lab, box, playback = self.session, self.lab, canvas.box.inset(6, 0), self.playback
        furthest, steps = session.replay.furthest, session.simulation.scenario.steps
        buttons = [
            Button("Undo", lab.undo, "Go back to the latest change, without it (Z).", enabled=lab.can_undo),
            Button("Redo", lab.redo, "Make it again (Y).", enabled=lab.can_redo),
            Button(
                "Restart", lambda: lab.end("restart"), "From step 0, with the same seed and your changes (R)."
            ),
        ]
        right = self.button_row(canvas, box.right, box.centre[1] - 11, buttons) - 12
        if session.collisions.counter is not None:
            count = Button(
                "collisions", playback.previous_collision, "Go back to the last collision (Shift-C)."
            )
            self.buttons.append((Box(right - COUNT, box.y, COUNT, box.height), count))
            words = counted(session.collisions.so_far(session.focus), "collision")
            drawn = session.agent.trail.explored_collisions
            canvas.text(words, (right, box.centre[1] - 7 * bool(drawn)), STRONG, HARM, RIGHT, COUNT)
            if drawn:
                canvas.text(
                    f"{drawn:,} while exploring", (right, box.centre[1] + 8), TINY, CHANCE, RIGHT, COUNT
                )
            right -= COUNT
        if not self._held:
            self.span = _span(furthest, steps)
        track = self.track = Box(box.x + 8, box.bottom - 15, right - box.x - 20, 10)
        canvas.rect(track, DESK, 4)
        for step, colour in ((furthest, tint(FAINT, 0.5)), (lab.steps, FAINT)):
            canvas.rect(track._replace(width=self.x_of(step) - track.x), colour, 4)
        explored = session.collisions.explored[session.focus]
        chosen = [step for step in session.collisions.steps[session.focus] if step not in explored]
        for marked, colour, top in (([*explored], CHANCE, track.y + 4), (chosen, HARM, track.y - 2)):
            for across in np.unique(np.array(marked) * (track.width / self.span) // 2 * 2).tolist():
                canvas.rect(Box(track.x + across - 0.5, top, 1.5, track.bottom + 1 - top), colour)
        self._draw_events(canvas)
        canvas.rect(Box(self.x_of(lab.steps) - 2, track.y - 4, 4, track.height + 8), INK, 1)

    def _draw_events(self, canvas: Canvas) -> None:
        track, clear = self.track, 0.0  # labels begin to the right of this
        for step, word in self.session.marks():
            if step <= self.span:
                x = self.x_of(step)
                canvas.polygon([(x - 4, track.y - 9), (x + 4, track.y - 9), (x, track.y - 1)], GOLD)
                if x > clear:
                    clear = (
                        x
                        + 12
                        + canvas.text(word, (x + 7, track.y - 8), TINY, GOLD_INK, width=track.right - x)
                    )
        if clear < track.right - 70:
            canvas.text(f"{self.span:,}", (track.right, track.y - 8), TINY, MUTED, RIGHT)


def _span(furthest: int, steps: int) -> int:
    """The steps that the track stands for."""
    return max(furthest, min(steps, int(round_up(max(furthest, SHOWN_WHOLE if steps < MAX_STEPS else 1000)))))
