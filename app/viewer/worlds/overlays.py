"""Answers drawn over the arena: the sectors that decided a step, a ghost of the robot, and the policy map."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pygame

from animat.app.viewer.drawing.camera import Camera
from animat.app.viewer.drawing.canvas import Box, Canvas, towards, wedge
from animat.app.viewer.theme import (
    GOLD,
    GOLD_INK,
    INK,
    PAPER,
    STRONG,
    TINY,
    Colour,
    command_colour,
    tint,
)
from animat.app.viewer.worlds.moment import Pose
from animat.cfs.layout import Real
from animat.cfs.senses import Senses
from animat.interfaces.modules import Detector
from animat.jit.arrays import Ints2D

WIDEST = 18  # degrees on either side of a sector's direction
MAP_OPACITY = 115  # of 255


def draw_sectors(
    canvas: Canvas,
    camera: Camera,
    detectors: Sequence[Detector],
    senses: Senses,
    lit: Mapping[int, Colour],
    pose: Pose,
    radius: float,
) -> None:
    """Light the sectors of some senses, given by their places. A sense with no direction is left out."""
    centre, shapes = camera.to_canvas(*pose[:2]), []
    for place, colour in lit.items():
        sense = senses.all[place]
        detector = detectors[sense.port] if sense.port < len(detectors) else None
        directions = getattr(detector, "directions", ())
        sector = [each for each in senses.all if each.port == sense.port].index(sense)
        if detector and np.ndim(directions) and sector < len(directions):
            half = math.radians(min(WIDEST, 0.47 * np.diff(np.unique(directions)).min(initial=90)))
            limits = detector.port.meaning.get("thresholds")
            reach = sense.part.high if isinstance(sense.part, Real) else max(limits or [radius])
            middle, inner = pose[2] + math.radians(directions[sector]), radius * camera.metre + 2
            outer = max((radius + reach) * camera.metre, inner + 22)
            shapes.append((wedge(centre, middle - half, middle + half, inner, outer), colour, 0.6))
    extent = max((math.dist(centre, outline[0]) for outline, *_ in shapes), default=0)
    canvas.glaze(Box(*centre, 0, 0).inset(-extent - 1), shapes)
    for outline, colour, _ in shapes:
        canvas.line([*outline, outline[0]], GOLD_INK if colour == GOLD else colour)


def draw_policy(canvas: Canvas, area: Box, spots: Ints2D, heading: float, commands: Sequence[str]) -> None:
    """Each spot in its command's colour, with a key. A spot below 0 stays clear."""
    palette = [(*command_colour(n), MAP_OPACITY if n else MAP_OPACITY // 3) for n in range(len(commands))]
    colours = np.array([*palette, (0, 0, 0, 0)], np.uint8)[spots]
    image, pixels = pygame.image.frombytes(colours.tobytes(), spots.shape[::-1], "RGBA"), canvas.pixels(area)
    canvas.surface.blit(pygame.transform.scale(image, pixels.size), pixels)
    names = {n: commands[n] for n in np.unique(spots[spots >= 0]).tolist()}
    title, y = "Facing" if names else "No rule bids yet. Facing", canvas.box.bottom - 12
    width = (
        canvas.measure(title, STRONG) + 44 + sum(canvas.measure(name, TINY) + 24 for name in names.values())
    )
    key = Box(max(canvas.box.centre[0] - width / 2, 0), y - 11, width, 22)
    canvas.rect(key, PAPER, 6, tint(INK, 0.25))
    x = key.x + canvas.text(title, (key.x + 8, y), STRONG) + 22
    canvas.arrow([towards((x, y), -math.radians(heading), reach) for reach in (-8, 9)], INK, 1.2)
    for command, name in names.items():
        canvas.rect(Box(x + 18, y - 5, 10, 10), tint(command_colour(command), palette[command][3] / 200), 2)
        x += canvas.text(name, (x + 31, y), TINY) + 24
