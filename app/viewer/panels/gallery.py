"""The lessons and the library's scenarios, each with its picture. A click opens one."""

from functools import cache, lru_cache, partial
from pathlib import Path

import pygame

from animat.app.viewer.drawing.canvas import Box, Canvas, Point
from animat.app.viewer.panels.panel import TITLE_ROW, Button, Panel
from animat.app.viewer.theme import DESK, HEADING, MUTED, PAPER, RULED, SMALL, STRONG, TINY
from animat.files.documents import read_yaml
from animat.scenarios.spec.sources import library
from animat.scenarios.spec.tour import lessons

PICTURES = Path(__file__).parents[1] / "pictures"  # made by docs/generate_pictures.py
PICTURE, CARD_WIDTH, GAP = 92, 290, 8


class Gallery(Panel):
    top = 0  # the first row on show

    def scroll(self, point: Point, notches: float) -> None:
        self.top = max(0, self.top - round(notches))

    def draw(self, canvas: Canvas) -> None:
        box = canvas.box.inset(8, 4)
        columns, height = int(box.width // CARD_WIDTH), PICTURE + 8
        rows: list[str | list[Path]] = []
        for heading, paths in (("Lessons", [*lessons().values()]), ("The library", [*library().values()])):
            rows += [heading, *(paths[first : first + columns] for first in range(0, len(paths), columns))]
        self.top = min(self.top, max(0, len(rows) - int(box.height // (height + GAP))))
        y, width = box.y, (box.width + GAP) / columns
        for row in rows[self.top :]:
            if isinstance(row, str):
                x = box.x + canvas.text(row, (box.x, y + 12), HEADING)
                canvas.text(
                    "Click one to open it. Scroll for more. Esc goes back.", (x + 10, y + 12), SMALL, MUTED
                )
            for column, path in enumerate([] if isinstance(row, str) else row):
                self._draw_card(canvas, Box(box.x + column * width, y, width - GAP, height), path)
            y += TITLE_ROW if isinstance(row, str) else height + GAP
            if y > box.bottom:
                return

    def _draw_card(self, canvas: Canvas, card: Box, path: Path) -> None:
        (name, description), frame = _about(path), Box(card.x + 4, card.y + 4, PICTURE, PICTURE)
        canvas.rect(card, PAPER, 8, RULED)
        canvas.rect(frame, DESK, 4)
        if picture := _picture(path.stem, canvas.pixels(frame).size):
            canvas.surface.blit(picture, canvas.pixels(frame))
        words = card.after(PICTURE + 12).inset(0, 3)._replace(width=card.width - PICTURE - 16)
        canvas.text(name, (words.x, words.y + 9), STRONG, width=words.width)
        canvas.paragraph(description, words.below(18), TINY, MUTED)
        self.buttons.append((card, Button(path.stem, partial(self.lab.end, path), description)))


@cache
def _about(path: Path) -> tuple[str, str]:
    data = read_yaml(path).data
    return data.get("name", path.stem), " ".join(data.get("description", "").split())


@lru_cache(128)
def _picture(name: str, size: tuple[int, int]) -> pygame.Surface | None:
    path = PICTURES / f"{name}.png"
    return pygame.transform.smoothscale(pygame.image.load(path).convert(24), size) if path.exists() else None
