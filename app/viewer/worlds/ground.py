"""What stands still in an arena: the floor or map, regions and obstacles. Redrawn only when it changes."""

import math
from collections.abc import Callable
from typing import get_args

import numpy as np
import pygame
from PIL import Image

from animat.app.viewer.drawing.camera import Camera
from animat.app.viewer.drawing.canvas import CENTRE, Box, Canvas, towards
from animat.app.viewer.looks import look_of
from animat.app.viewer.theme import FLOOR, INK, PAPER, SOLID, TINY, Colour, tint
from animat.app.viewer.worlds.moment import Scenery
from animat.interfaces.arena.world.figures import Figure, Loose
from animat.sim.geometry.shapes import Outline
from animat.sim.maps.occupancy import FREE, OCCUPIED, UNKNOWN, OccupancyMap

_SMALLEST = 3.0  # pixels. Food and things are drawn no smaller, or they would be lost on a big map
_SMALL_ROLES = set(get_args(Loose)) - {"mover"}
_SHADES = {FREE: 0, UNKNOWN: 50, OCCUPIED: 255}
_PALETTE = [tint(tint(INK, 0.45, SOLID), shade / 255, FLOOR) for shade in range(256)]


class Ground:
    def __init__(self, colour: Callable[[int], Colour]) -> None:
        """`colour` gives each robot's, for a goal that is not every robot's."""
        self.colour = colour
        self._shown: object = None
        self._scenery: Scenery | None = None
        self._reductions: dict[int, Image.Image] = {}

    def draw(self, canvas: Canvas, camera: Camera, scenery: Scenery) -> None:
        if scenery is not self._scenery:
            if not self._scenery or scenery.map is not self._scenery.map:
                self._reductions = {}
            self._scenery = scenery
            self._extents = np.array([_extent(each.outline) for each in scenery.figures]).reshape(-1, 4)
        view = (canvas.surface.size, canvas.scale, camera.centre, camera.zoom, scenery)
        if view != self._shown:
            self._shown, self._image = view, pygame.Surface(canvas.surface.size)
            self._paint(Canvas(self._image, canvas.scale), camera, scenery)
        canvas.surface.blit(self._image)

    def _paint(self, canvas: Canvas, camera: Camera, scenery: Scenery) -> None:
        room = camera.area(scenery.bounds)
        canvas.surface.fill(PAPER)
        if scenery.map:
            canvas.surface.set_clip(canvas.pixels(room))
            canvas.surface.blit(self._map(scenery.map, canvas, camera))
        else:
            canvas.rect(room.inset(-4), SOLID, 4)
            canvas.rect(room, FLOOR)
            canvas.surface.set_clip(canvas.pixels(room))
            _grid(canvas, camera)
        (left, bottom, right, top), (x0, y0, x1, y1) = camera.visible, self._extents.T
        for number in np.flatnonzero((x1 >= left) & (x0 <= right) & (y1 >= bottom) & (y0 <= top)).tolist():
            draw_figure(canvas, camera, scenery.figures[number], self.colour)
        canvas.surface.set_clip(None)

    def _map(self, occupancy: OccupancyMap, canvas: Canvas, camera: Camera) -> pygame.Surface:
        """Averaged down first when its pixels are smaller than the screen's, so thin walls stay in sight."""
        step = 1 / (camera.metre * canvas.scale * occupancy.resolution)  # map pixels to a screen pixel
        reduction = 2 ** max(0, round(math.log2(step)))
        if reduction not in self._reductions:
            shaded = Image.fromarray(occupancy.pixels).point([_SHADES.get(n, 0) for n in range(256)])
            self._reductions[reduction] = shaded.reduce(reduction)
        cos, sin = math.cos(occupancy.yaw), math.sin(occupancy.yaw)
        x, y = ((a - b) / occupancy.resolution for a, b in zip(camera.to_world((0, 0)), occupancy.origin))
        column, row = x * cos + y * sin, len(occupancy.pixels) + x * sin - y * cos
        matrix = (step * cos, -step * sin, column, step * sin, step * cos, row)
        image = self._reductions[reduction].transform(
            canvas.surface.size,
            Image.Transform.AFFINE,
            [entry / reduction for entry in matrix],
            Image.Resampling.BILINEAR if step > 0.6 else Image.Resampling.NEAREST,
            fillcolor=_SHADES[UNKNOWN],
        )
        surface = pygame.image.frombytes(image.tobytes(), image.size, "P")
        surface.set_palette(_PALETTE)
        return surface


def _extent(outline: Outline) -> tuple[float, float, float, float]:
    (xs, ys), radius = zip(*outline.points), outline.radius
    return min(xs) - radius, min(ys) - radius, max(xs) + radius, max(ys) + radius


def _grid(canvas: Canvas, camera: Camera) -> None:
    spacing = 10 ** math.ceil(math.log10(24 / camera.metre))
    left, bottom, right, top = (math.floor(edge / spacing) for edge in camera.visible)
    colour, hair = tint(SOLID, 0.09, FLOOR), max(1, 1 / canvas.scale)
    for line in range(left, right + 1):
        canvas.rect(Box(camera.to_canvas(line * spacing, 0)[0], 0, hair, canvas.box.height), colour)
    for line in range(bottom, top + 1):
        canvas.rect(Box(0, camera.to_canvas(0, line * spacing)[1], canvas.box.width, hair), colour)


def draw_figure(canvas: Canvas, camera: Camera, figure: Figure, colour_of: Callable[[int], Colour]) -> None:
    look = look_of(figure, colour_of)
    centre, radius = camera.to_canvas(*figure.outline.centre), figure.outline.radius * camera.metre
    if look.fill and figure.role in _SMALL_ROLES and radius < _SMALLEST:
        canvas.disc(centre, _SMALLEST, look.edge or look.fill)
    elif look.fill:
        draw_outline(canvas, camera, look.outline, look.fill)
    if look.edge:
        canvas.disc(centre, radius, look.edge, hollow=2 if look.fill else 1)
    if figure.name:
        below = 0 if look.named_inside else max(radius, _SMALLEST) + 9
        canvas.text(figure.name, (centre[0], centre[1] + below), TINY, look.ink, CENTRE, 120)


def draw_outline(canvas: Canvas, camera: Camera, outline: Outline, colour: Colour) -> None:
    points = [camera.to_canvas(x, y) for x, y in outline.points]
    if len(points) > 2:
        return canvas.polygon(points, colour)
    radius = max(outline.radius * camera.metre, 1.0)
    if len(points) == 1:
        return canvas.disc(points[0], radius, colour)
    (x0, y0), (x1, y1) = points
    along = math.atan2(y1 - y0, x1 - x0)
    turns = [math.pi * (n / 8 - 0.5) for n in range(9)]
    caps = (((x1, y1), along), ((x0, y0), along + math.pi))
    canvas.polygon([towards(end, angle + turn, radius) for end, angle in caps for turn in turns], colour)
