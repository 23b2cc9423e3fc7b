"""Messages and patterns as rows of 0, 1 and #, a cell for each symbol."""

from collections.abc import Container
from functools import lru_cache

import pygame

from animat.app.viewer.drawing.canvas import CENTRE, Box, Canvas, Point
from animat.app.viewer.theme import CODE, FAINT, HARM, INK, MUTED, PAPER, Colour, tint

BIT_ROW = 17  # the height of a row
WIDEST_CELL = 11.0
NARROWEST_DIGIT = 6.5  # narrower cells have no symbols, and so make a bar code


def cell_width(symbols: int, width: float) -> float:
    return min(width / max(symbols, 1), WIDEST_CELL)


def draw_bits(
    canvas: Canvas,
    at: Point,
    pitch: float,
    tag: str,
    payload: str,
    colour: Colour,
    marked: Container[int] = (),
) -> None:
    """The tag on solid colour, then the payload. `marked` symbols, counted from the first, stand out."""
    symbols = tag + payload
    marks = tuple(place for place in range(len(symbols)) if place in marked)
    row = _row(symbols, len(tag), pitch, canvas.scale, colour, marks)
    canvas.surface.blit(row, (round(at[0] * canvas.scale), round(at[1] * canvas.scale)))


def bits_height(symbols: int, width: float) -> float:
    """A message takes a second row rather than lose its digits."""
    return BIT_ROW * (1 if symbols * NARROWEST_DIGIT <= width else 2)


def draw_message(canvas: Canvas, box: Box, tag: str, payload: str, colour: Colour) -> None:
    """On one row or two, as the height of the box allows."""
    rows = max(1, round(box.height / BIT_ROW))
    across = -(-(len(tag) + len(payload)) // rows)
    pitch, split = cell_width(across, box.width), max(across - len(tag), 0)
    draw_bits(canvas, (box.x, box.y), pitch, tag, payload[:split], colour)
    if payload[split:]:
        draw_bits(canvas, (box.x, box.y + BIT_ROW), pitch, "", payload[split:], colour)


@lru_cache(256)
def _row(
    symbols: str, tag: int, pitch: float, scale: float, colour: Colour, marks: tuple[int, ...]
) -> pygame.Surface:
    surface = pygame.Surface((round(len(symbols) * pitch * scale), round((BIT_ROW - 2) * scale)))
    surface.fill(PAPER)
    canvas = Canvas(surface, scale)
    for place, symbol in enumerate(symbols):
        cell = Box(place * pitch, 0, pitch - (pitch > 4), BIT_ROW - 2)
        if place in marks or place < tag:
            ground, ink = HARM if place in marks else colour, PAPER
        else:
            ground = tint(colour, {"1": 0.42, "0": 0.16}.get(symbol, 0.04))
            ink = {"1": INK, "0": MUTED}.get(symbol, FAINT)
        canvas.rect(cell, ground)
        if pitch >= NARROWEST_DIGIT:
            canvas.text(symbol, cell.centre, CODE, ink, CENTRE)
    return surface
