"""A run's world, with a column of tools beside it if it can be edited."""

from functools import partial
from typing import ClassVar

from animat.app.viewer.drawing.canvas import Box, Canvas, Point
from animat.app.viewer.panels.panel import BUTTON_GAP, Button, Panel
from animat.app.viewer.session.playback import Playback
from animat.app.viewer.session.session import Session
from animat.app.viewer.theme import INK, MUTED, STRONG

TOOLS_WIDTH = 62
TOOL_HEIGHT = 26
LABEL_HEIGHT = 22


class WorldPanel(Panel):
    """It only shows the world. Its subclasses edit one."""

    tools: ClassVar[dict[str, str]] = {}  # with their hints. The first is in hand to begin with

    def __init__(self, playback: Playback, session: Session) -> None:
        super().__init__(playback)
        self.run, self.tool = session, next(iter(self.tools), "")
        self.area = Box(0, 0, 1, 1)  # of the picture

    @property
    def busy(self) -> bool:
        """Something is being carried or drawn, so the run should wait."""
        return False

    def draw(self, canvas: Canvas) -> None:
        comparing = len(self.lab.sessions) > 1
        self.area = canvas.box.after(TOOLS_WIDTH * bool(self.tools)).below(LABEL_HEIGHT * comparing)
        picture = canvas.part(self.area)
        self.run.picture.draw(picture, *self.run.scene())
        self.draw_over(picture)
        if comparing:
            inspected, x = self.run is self.lab.session, self.area.x + 14
            canvas.disc((x, 12), 4, self.run.picture.colour(self.run.focus))
            label = self.run.label + "  (inspected)" * inspected
            canvas.text(label, (x + 10, 12), STRONG, INK if inspected else MUTED, width=self.area.width - 30)
        for number, (name, hint) in enumerate(self.tools.items()):
            box = Box(4, 8 + number * (TOOL_HEIGHT + BUTTON_GAP), TOOLS_WIDTH - 6, TOOL_HEIGHT)
            self.button(
                canvas, box, Button(name, partial(setattr, self, "tool", name), hint, name == self.tool)
            )

    def draw_over(self, canvas: Canvas) -> None:
        """Whatever is being edited."""

    def press(self, point: Point, mouse_button: int) -> None:
        self.lab.inspect(self.run)
        super().press(point, mouse_button)

    def in_picture(self, point: Point) -> Point:
        return point[0] - self.area.x, point[1] - self.area.y
