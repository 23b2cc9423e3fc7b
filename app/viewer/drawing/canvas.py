"""Smooth shapes and text in layout units, so that a panel is written once for every size of screen."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pygame

from animat.app.viewer.drawing.text import font_for, rendered, shortened, wrapped
from animat.app.viewer.theme import FAINT, HARM, INK, SMALL, Colour, Type, tint

Point = tuple[float, float]
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
MOST_LINES = 12  # of a paragraph


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def corners(self) -> list[Point]:
        return [(self.x, self.y), (self.right, self.y), (self.right, self.bottom), (self.x, self.bottom)]

    def inset(self, across: float, down: float | None = None) -> "Box":
        down = across if down is None else down
        return Box(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def below(self, height: float) -> "Box":
        """What is left under a strip along the top."""
        return Box(self.x, self.y + height, self.width, self.height - height)

    def above(self, height: float) -> "Box":
        """What is left over a strip along the bottom."""
        return self._replace(height=self.height - height)

    def after(self, width: float) -> "Box":
        """What is left beside a strip down the left side."""
        return Box(self.x + width, self.y, self.width - width, self.height)

    def holds(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom


class Canvas:
    """A surface with `scale` pixels to the unit. It needs no display."""

    def __init__(self, surface: pygame.Surface, scale: float) -> None:
        self.surface, self.scale = surface, scale
        self.box = Box(0, 0, surface.width / scale, surface.height / scale)

    def pixels(self, box: Box) -> pygame.Rect:
        left, top, right, bottom = (round(v * self.scale) for v in (box.x, box.y, box.right, box.bottom))
        return pygame.Rect(left, top, max(right - left, 0), max(bottom - top, 0))

    def rgb_bytes(self) -> bytes:
        return pygame.image.tobytes(self.surface, "RGB")

    def part(self, box: Box, magnified: float = 1.0) -> "Canvas":
        """A canvas on a piece of this one, with its own origin. Nothing spills out of it."""
        area = self.pixels(box).clip(self.surface.get_rect())
        return Canvas(self.surface.subsurface(area if area else (0, 0, 0, 0)), self.scale * magnified)

    def rect(self, box: Box, colour: Colour, radius: float = 0, edge: Colour | None = None) -> None:
        area, corner = self.pixels(box), round(radius * self.scale)
        if edge:
            self._rounded(area, edge, corner)
            thickness = max(1, round(self.scale))
            area, corner = area.inflate(-2 * thickness, -2 * thickness), corner - thickness
        self._rounded(area, colour, corner)

    def _rounded(self, area: pygame.Rect, colour: Colour, corner: int) -> None:
        corner = max(0, min(corner, (min(area.size) - 1) // 2))
        if corner > 1:
            for x in (area.left + corner, area.right - corner - 1):
                for y in (area.top + corner, area.bottom - corner - 1):
                    pygame.draw.aacircle(self.surface, colour, (x, y), corner)
            for x in (area.left, area.right - corner):
                pygame.draw.rect(self.surface, colour, (x, area.y + corner, corner, area.h - 2 * corner))
            area = area.inflate(-2 * corner, 0)
        pygame.draw.rect(self.surface, colour, area)

    def disc(self, centre: Point, radius: float, colour: Colour, hollow: float = 0) -> None:
        """With `hollow`, only a rim that thick."""
        scale = self.scale
        rim = max(1, round(hollow * scale)) if hollow else 0
        at = (centre[0] * scale, centre[1] * scale)
        pygame.draw.aacircle(self.surface, colour, at, max(1, round(radius * scale)), rim)

    def line(self, points: Sequence[Point], colour: Colour, width: float = 1) -> None:
        """A wide one is several thin strands side by side, which keeps its bends smooth."""
        if len(points) < 2:
            return
        spread = width * self.scale - 1
        if spread < 0.6:
            scaled = [(x * self.scale, y * self.scale) for x, y in points]
            pygame.draw.aalines(self.surface, colour, False, scaled)
            return
        if len(points) == 2:
            start, end = ((x * self.scale, y * self.scale) for x, y in points)
            pygame.draw.aaline(self.surface, colour, start, end, round(spread + 1))
            return
        path = np.array(points) @ (self.scale, self.scale * 1j)
        path = path[np.append(True, np.abs(path[1:] - path[:-1]) > 1e-6)]
        if len(path) < 2:
            return
        ahead = (path[1:] - path[:-1]) / np.abs(path[1:] - path[:-1])
        bisectors = np.append(ahead[0], ahead) + np.append(ahead, ahead[-1])
        normals = 2j * bisectors / np.maximum(np.abs(bisectors) ** 2, 1)
        strands = math.ceil(spread / 0.6)
        for strand in range(strands + 1):
            shifted = path + normals * (spread * (strand / strands - 0.5))
            pygame.draw.aalines(self.surface, colour, False, shifted.view(float).reshape(-1, 2).tolist())

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        scaled = [(round(x * self.scale), round(y * self.scale)) for x, y in points]
        pygame.draw.polygon(self.surface, colour, scaled)
        pygame.draw.aalines(self.surface, colour, True, scaled)

    def glaze(self, box: Box, shapes: Sequence[tuple[Sequence[Point], Colour, float]]) -> None:
        """Translucent polygons within a box, each with its opacity. Small ones are drawn large and shrunk."""
        area = self.pixels(box).clip(self.surface.get_rect())
        if not area or not shapes:
            return
        factor = 3 if max(area.size) < 130 else 2 if max(area.size) < 400 else 1
        layer, scale = pygame.Surface((area.w * factor, area.h * factor), pygame.SRCALPHA), self.scale
        layer.fill((*shapes[0][1], 0))
        for points, colour, opacity in shapes:
            corners = [((x * scale - area.x) * factor, (y * scale - area.y) * factor) for x, y in points]
            pygame.draw.polygon(layer, (*colour, round(255 * opacity)), corners)
        self.surface.blit(pygame.transform.smoothscale(layer, area.size), area)

    def bar(self, track: Box, share: float, colour: Colour) -> None:
        """A share of a track, filled from the left. A negative share has the colour of harm."""
        self.rect(track, tint(FAINT, 0.25), 2)
        if length := min(abs(share), 1) * track.width:
            self.rect(track._replace(width=max(length, 1.5)), colour if share > 0 else HARM, 2)

    def arrow(self, points: Sequence[Point], colour: Colour, width: float = 1.5) -> None:
        (x0, y0), tip = points[-2:]
        back, size = math.atan2(y0 - tip[1], x0 - tip[0]), 4 + 2 * width
        self.line([*points[:-1], towards(tip, back, min(size / 2, math.dist((x0, y0), tip)))], colour, width)
        self.polygon([tip, towards(tip, back + 0.45, size), towards(tip, back - 0.45, size)], colour)

    def text(
        self,
        text: str,
        at: Point,
        style: Type = SMALL,
        colour: Colour = INK,
        align: float = LEFT,
        width: float = 4000,
    ) -> float:
        """One line, centred on the height of `at` and cut short to fit. Gives its width."""
        font, scale = font_for(style, self.scale), self.scale
        image = rendered(shortened(text, font, int(width * scale)), font, colour)
        corner = (round(at[0] * scale - align * image.width), round(at[1] * scale - image.height / 2))
        self.surface.blit(image, corner)
        return image.width / scale

    def measure(self, text: str, style: Type = SMALL) -> float:
        return font_for(style, self.scale).size(text)[0] / self.scale

    def wrap(self, text: str, width: float, most: int, style: Type = SMALL) -> tuple[str, ...]:
        return wrapped(text, font_for(style, self.scale), int(width * self.scale), most)

    def height_of(self, text: str, width: float, style: Type = SMALL) -> float:
        """The height that a paragraph needs to be shown whole."""
        return len(self.wrap(text, width, MOST_LINES, style)) * style.leading

    def paragraph(self, text: str, box: Box, style: Type = SMALL, colour: Colour = INK) -> float:
        """As many lines as fit in the box. Gives their height."""
        leading = style.leading
        lines = self.wrap(text, box.width, max(1, int(box.height / leading + 0.1)), style)
        for number, line in enumerate(lines):
            self.text(line, (box.x, box.y + (number + 0.5) * leading), style, colour, width=box.width)
        return len(lines) * leading


def blank_canvas(size: tuple[float, float], scale: float) -> Canvas:
    """Its size is in units."""
    return Canvas(pygame.Surface((size[0] * scale, size[1] * scale)), scale)


def towards(start: Point, radians: float, distance: float) -> Point:
    return start[0] + distance * math.cos(radians), start[1] + distance * math.sin(radians)


def wedge(centre: Point, first: float, last: float, inner: float, outer: float) -> list[Point]:
    """Part of a ring, between two angles in radians that run anticlockwise on the screen."""
    pieces = max(2, int(abs(last - first) / 0.12))
    angles = [-(first + (last - first) * n / pieces) for n in range(pieces + 1)]
    return [towards(centre, a, outer) for a in angles] + [towards(centre, a, inner) for a in angles[::-1]]


def link(left: Point, right: Point) -> list[Point]:
    """An S from one point to another, level at both ends."""
    (x0, y0), (x1, y1) = left, right
    points = []
    for t in (n / 12 for n in range(13)):
        across, down = 1.8 * t * (1 - t) ** 2 + 1.2 * t * t * (1 - t) + t**3, t * t * (3 - 2 * t)
        points.append((x0 + 4 + (x1 - x0 - 8) * across, y0 + (y1 - y0) * down))
    return [left, *points, right]
