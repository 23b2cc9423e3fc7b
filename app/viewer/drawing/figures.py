"""Small figures that several pictures share: a robot, and a grid of cells."""

import math

from animat.app.viewer.drawing.canvas import Box, Canvas, Point, towards
from animat.app.viewer.theme import MUTED, PAPER, Colour


def draw_robot(canvas: Canvas, centre: Point, radius: float, heading: float, colour: Colour) -> None:
    canvas.disc(centre, radius, colour)
    if radius > 5:
        corners = ((0, 0.7), (2.35, 0.58), (math.pi, 0.15), (-2.35, 0.58))
        canvas.polygon([towards(centre, turn - heading, reach * radius) for turn, reach in corners], PAPER)


def draw_wheels(canvas: Canvas, centre: Point, radius: float, heading: float) -> None:
    """They show on either side of a robot that is drawn over them."""
    for side in (math.pi / 2, -math.pi / 2):
        hub = towards(centre, side - heading, radius * 1.05)
        ends = [towards(hub, -heading, reach * radius) for reach in (-0.45, 0.45)]
        canvas.line(ends, MUTED, radius * 0.32)


def grid_of(box: Box, columns: int, rows: int, largest: float = 90) -> list[Box]:
    """Square cells, along the rows from the top left, centred in a box."""
    side = min(box.width / columns, box.height / rows, largest)
    left, top = box.centre[0] - side * columns / 2, box.centre[1] - side * rows / 2
    return [
        Box(left + n % columns * side, top + n // columns * side, side, side) for n in range(columns * rows)
    ]


def draw_cell(canvas: Canvas, cell: Box, colour: Colour) -> None:
    roomy = cell.width > 10
    canvas.rect(cell.inset(1.2 * roomy), colour, cell.width / 10 * roomy)
