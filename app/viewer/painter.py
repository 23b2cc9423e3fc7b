"""Draw a simulation's world on any surface, with no display and no widgets."""

import numpy as np
import pygame
from numpy.typing import NDArray

from animat.app.viewer.drawing.canvas import Canvas
from animat.app.viewer.theme import PAPER
from animat.app.viewer.worlds.moment import capture
from animat.app.viewer.worlds.pictures import picture_of
from animat.scenarios.runs.simulation import Simulation

UNITS = 440  # across the shorter side of a surface


class Painter:
    """It only reads the simulation, and shows the detectors as they last sensed."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self.picture = simulation, picture_of(simulation)

    def draw(self, surface: pygame.Surface) -> None:
        surface.fill(PAPER)
        self.picture.draw(Canvas(surface, min(surface.size) / UNITS), capture(self.simulation), None)

    def rgb_array(self, size: tuple[int, int] = (512, 512)) -> NDArray[np.uint8]:
        """A picture of this width and height, as [row, column, colour]."""
        surface = pygame.Surface(size)
        self.draw(surface)
        return np.ascontiguousarray(pygame.surfarray.array3d(surface).swapaxes(0, 1), np.uint8)
