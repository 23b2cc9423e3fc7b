"""The line along the bottom: notices, hints, and a field to type an answer in."""

from typing import Any

import pygame
import pygame_gui
from pygame_gui.core import BlockingThreadedResourceLoader
from pygame_gui.elements import UITextEntryLine

from animat.app.viewer.display import name_of
from animat.app.viewer.drawing.canvas import RIGHT, Box, Canvas
from animat.app.viewer.drawing.text import font_path
from animat.app.viewer.session.dialogue import Dialogue, Question
from animat.app.viewer.theme import DESK, HARM, HEADING, INK, INPUT, MUTED, PAPER, SMALL, STRONG, Colour, tint

FIELD_HEIGHT = 30
CHOICES = {"y": "yes", "return": "yes", "enter": "yes", "n": "no"}
ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)


class StatusLine:
    """It is made anew for each size of window. A question and a long notice take the timeline's place too."""

    def __init__(self, lab: Dialogue, canvas: Canvas, line: Box, both: Box) -> None:
        self.lab, self.canvas, self.line, self.both = lab, canvas, line, both
        self.hint = ""
        self._question: Question | None = None
        self._field: UITextEntryLine | None = None

    def take(self, event: pygame.Event) -> None:
        """Pass an event to the open question. A refused answer raises InputError, and leaves it open."""
        question, field = self.lab.question, self._open()
        if question and not field and event.type == pygame.KEYDOWN:
            if (key := name_of(event)) in CHOICES:
                question.answer(CHOICES[key])
            self.lab.question = None if key in (*CHOICES, "escape") else question
        elif question and field:
            if event.type == pygame.KEYDOWN and event.key in (*ENTER, pygame.K_ESCAPE):
                self.lab.notice = ""
                if event.key in ENTER:
                    question.answer(field.get_text())
                self.lab.question = None
            else:
                field.ui_manager.process_events(event)

    def _open(self) -> UITextEntryLine | None:
        question = self.lab.question
        if question is not self._question:
            self._question, self._field = question, self._new_field(question) if question else None
        return self._field

    def _new_field(self, question: Question) -> UITextEntryLine | None:
        if question.text is None:
            return None
        box = self.both.after(self.canvas.measure(question.title, STRONG) + 14)._replace(height=FIELD_HEIGHT)
        field = UITextEntryLine(self.canvas.pixels(box), _manager(self.canvas), initial_text=question.text)
        field.focus()
        field.edit_position, field.cursor_has_moved_recently = len(question.text), True
        return field

    def draw(self, elapsed: float) -> pygame.Rect:
        canvas, lab, field = self.canvas, self.lab, self._open()
        text, box = self.hint or lab.notice if not (field or lab.refused) else lab.notice, self.line
        ink = HARM if lab.refused else INK if text == lab.notice else MUTED
        if lab.question or canvas.measure(text) > box.width - 8:
            box = self.both
        canvas.rect(box.inset(-1), DESK)
        if field and lab.question:
            canvas.text(lab.question.title, (box.x + 4, box.y + FIELD_HEIGHT / 2), STRONG)
            field.ui_manager.update(elapsed)
            field.ui_manager.draw_ui(canvas.surface)
            rest = box.below(FIELD_HEIGHT + 1).inset(4, 0)
            if not text:
                canvas.text(
                    "Enter accepts it, and Esc cancels.", (rest.right, rest.y + 10), SMALL, MUTED, RIGHT
                )
            canvas.paragraph(text, rest, SMALL, ink)
        elif lab.question:
            canvas.text(lab.question.title, (box.x + 4, box.y + FIELD_HEIGHT / 2), HEADING, HARM)
            keys = lab.notice or "Y or Enter for yes, N for no, Esc to go back."
            canvas.paragraph(keys, box.below(FIELD_HEIGHT + 1).inset(4, 0))
        else:
            canvas.paragraph(text, box.inset(4, 3), SMALL, ink)
        return canvas.pixels(box.inset(-1))


def _manager(canvas: Canvas) -> pygame_gui.UIManager:
    loader = BlockingThreadedResourceLoader()
    loader.num_loading_threads = 1  # FreeType may not open two fonts at once
    manager = pygame_gui.UIManager(
        canvas.surface.size, _theme(canvas.scale), enable_live_theme_updates=False, resource_loader=loader
    )
    loader.start()
    loader.update()
    return manager


def _theme(scale: float) -> dict[str, Any]:
    shades: dict[str, Colour] = {"dark_bg": PAPER, "normal_border": INPUT, "selected_bg": tint(INPUT, 0.25)}
    shades |= dict.fromkeys(("normal_text", "selected_text", "text_cursor"), INK)
    return {
        "text_entry_line": {
            "colours": {name: "#{:02x}{:02x}{:02x}".format(*colour) for name, colour in shades.items()},
            "font": {
                "name": "plain",
                "size": str(max(1, round(14 * scale))),
                "regular_path": font_path(SMALL.face),
            },
            "misc": {"shadow_width": "0", "border_width": "1", "padding": "6,2"},
        }
    }
