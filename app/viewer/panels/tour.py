"""A scenario's tour: what to notice at the present stop, and a button for each stop."""

from functools import partial

from animat.app.viewer.drawing.canvas import Box, Canvas
from animat.app.viewer.panels.panel import Button, Panel
from animat.app.viewer.theme import BODY, TINY

MOST_BUTTONS = 7


class TourPanel(Panel):
    def draw(self, canvas: Canvas) -> None:
        tour, now, box = self.session.simulation.scenario.tour, self.lab.stop, canvas.box.inset(8, 0)
        first = max(0, min(now - MOST_BUTTONS // 2, len(tour) - MOST_BUTTONS))
        buttons = [
            Button(str(number + 1), partial(self.playback.visit, number), stop.note[:150], number == now)
            for number, stop in [*enumerate(tour)][first:][:MOST_BUTTONS]
        ]
        onward = partial(self.playback.visit, now + 1)
        buttons.append(Button("Next", onward, "The next stop (Page Down).", enabled=now + 1 < len(tour)))
        width = self.button_row(canvas, box.right, box.centre[1] - 14, buttons, 28) - box.x - 12
        note = " ".join(tour[now].note.split())
        style = BODY if canvas.height_of(note, width, BODY) <= box.height else TINY
        height = min(canvas.height_of(note, width, style), box.height)
        canvas.paragraph(note, Box(box.x, box.centre[1] - height / 2, width, height), style)
