"""What the dashboard asks of a panel, and the buttons that any panel can draw."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import pygame

from animat.app.viewer.drawing.canvas import CENTRE, Box, Canvas, Point
from animat.app.viewer.session.playback import Playback
from animat.app.viewer.session.session import Session
from animat.app.viewer.theme import DESK, FAINT, INK, MUTED, PAPER, RULED, SMALL, STRONG, Colour

BUTTON_HEIGHT = 22
BUTTON_GAP = 4
TITLE_ROW = 28  # the height of a panel's heading


class Button(NamedTuple):
    label: str
    act: Callable[[], object]
    hint: str = ""  # shown while the pointer is over it
    on: bool = False
    enabled: bool = True


class Widget:
    """Something that is drawn in a box, and may have buttons. Points are in its own units."""

    ground = PAPER

    def __init__(self) -> None:
        self.buttons: list[tuple[Box, Button]] = []  # as last drawn

    def paint(self, canvas: Canvas) -> None:
        self.buttons = []
        self.draw(canvas)

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def press(self, point: Point, mouse_button: int) -> None:
        button = self._button_at(point)
        if button is None:
            self.grab(point, mouse_button)
        elif button.enabled and mouse_button == pygame.BUTTON_LEFT:
            button.act()

    def grab(self, point: Point, mouse_button: int) -> None:
        """A press that is on none of its buttons."""

    def drag(self, point: Point) -> None:
        """The pointer moved after a press here, and may have left the panel."""

    def release(self, point: Point) -> None:
        pass

    def scroll(self, point: Point, notches: float) -> None:
        pass

    def hint(self, point: Point) -> str:
        button = self._button_at(point)
        return button.hint if button else ""

    def _button_at(self, point: Point) -> Button | None:
        return next((button for box, button in reversed(self.buttons) if box.holds(point)), None)

    # For drawing

    def button(self, canvas: Canvas, box: Box, button: Button) -> None:
        area = canvas.pixels(box)
        canvas.surface.blit(
            _face(button.label, button.on, button.enabled, area.size, canvas.scale, self.ground), area
        )
        self.buttons.append((box, button))

    def button_row(
        self, canvas: Canvas, right: float, y: float, buttons: Sequence[Button], height: float = BUTTON_HEIGHT
    ) -> float:
        """Buttons that end at `right`. Gives where they begin."""
        for button in reversed(buttons):
            width = canvas.measure(button.label) + height * 0.75
            self.button(canvas, Box(right - width, y, width, height), button)
            right -= width + BUTTON_GAP
        return right


class Panel(Widget):
    """It shows a part of the run, and knows nothing of other panels."""

    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self.playback, self.lab = playback, playback.lab

    @property
    def session(self) -> Session:
        return self.lab.session

    @property
    def whose(self) -> str:
        """Which run and robot it shows, where there are several."""
        session = self.session
        names = (
            session.label[:1] * (len(self.lab.sessions) > 1),
            session.agent.name * (len(session.simulation.agents) > 1),
        )
        return ", ".join(filter(None, (names[0] and f"run {names[0]}", names[1])))

    def selects(self, canvas: Canvas, box: Box, rule: int) -> None:
        """Make a click in a box show a rule in full."""
        session = self.session

        def select() -> None:
            session.selected = None if rule == session.selected else rule

        if rule == session.selected:
            canvas.line([*box.corners, box.corners[0]], INK)
        self.buttons.append(
            (box, Button(f"rule {rule}", select, "Click a rule to see it in full, or to edit it."))
        )


class Tab(Panel):
    """One of the panels that share a place in the window."""

    title = ""
    titles: Sequence[str] = ()  # of them all

    def draw_tabs(self, canvas: Canvas) -> float:
        """Gives where they end."""
        x = 2.0
        for title in self.titles:
            box, shown = Box(x, 3, canvas.measure(title, STRONG) + 16, 24), title == self.title
            if shown:
                canvas.rect(box, DESK, 6)
            canvas.text(title, box.centre, STRONG, INK if shown else MUTED, CENTRE)
            self.buttons.append((box, Button(title, partial(setattr, self.lab, "tab", title))))
            x = box.right + 2
        if self.whose:
            colour = self.session.picture.colour(self.session.focus)
            x += canvas.text(self.whose, (x + 8, 15), STRONG, colour, width=110) + 8
        return x + 8


@lru_cache(128)
def _face(
    label: str, on: bool, enabled: bool, size: tuple[int, int], scale: float, ground: Colour
) -> pygame.Surface:
    canvas = Canvas(pygame.Surface(size), scale)
    canvas.surface.fill(ground)
    canvas.rect(canvas.box, INK if on else PAPER, 6, INK if on else FAINT if enabled else RULED)
    canvas.text(label, canvas.box.centre, SMALL, PAPER if on else INK if enabled else FAINT, CENTRE)
    return canvas.surface
