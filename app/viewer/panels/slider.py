"""A slider with evenly spaced notches."""

from animat.app.viewer.drawing.canvas import Box, Canvas, Point
from animat.app.viewer.theme import FAINT, INK, tint


def draw_slider(canvas: Canvas, track: Box, notch: int, notches: int) -> None:
    y = track.centre[1]
    canvas.rect(Box(track.x, y - 2, track.width, 4), tint(FAINT, 0.7), 2)
    canvas.disc((track.x + track.width * notch / max(notches - 1, 1), y), 7, INK)


def notch_at(track: Box, point: Point, notches: int) -> int:
    return round(min(max((point[0] - track.x) / track.width, 0), 1) * (notches - 1))
