"""Draw a simulation's world on any surface, with no display and no widgets."""

import numpy as np
import pygame
from numpy.typing import NDArray

from animat.app.viewer.arena_picture import ArenaPicture
from animat.app.viewer.canvas import CENTRE, Canvas
from animat.app.viewer.gym_picture import GymPicture
from animat.app.viewer.moment import Moment, Outcome, capture
from animat.app.viewer.picture import Picture
from animat.app.viewer.task_pictures import CorridorPicture, FrogPicture, MazePicture, MultiplexerPicture
from animat.app.viewer.theme import BODY, MUTED, PAPER
from animat.interfaces.arena.world import ArenaWorld
from animat.scenarios.runs.simulation import Simulation

UNITS = 440  # across the shorter side of a surface


class NoPicture(Picture):
    def draw(self, canvas: Canvas, moment: Moment, outcome: Outcome | None) -> None:
        canvas.text("This kind of world has no picture.", canvas.box.centre, BODY, MUTED, CENTRE)


_PICTURES: dict[str, type[Picture]] = {
    "maze": MazePicture,
    "corridor": CorridorPicture,
    "multiplexer": MultiplexerPicture,
    "frog": FrogPicture,
    "gymnasium": GymPicture,
}


def picture_of(simulation: Simulation) -> Picture:
    """An arena's picture becomes an observer of the simulation, to mark its collisions."""
    if isinstance(simulation.world, ArenaWorld):
        picture = ArenaPicture(simulation, simulation.world)
        simulation.observers.append(picture.footprints)
        return picture
    return _PICTURES.get(simulation.scenario.world.kind, NoPicture)(simulation)


class Painter:
    """Keep one for each simulation. It only reads, and shows the detectors as they last sensed."""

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
