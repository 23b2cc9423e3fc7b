"""Which picture shows which kind of world."""

from animat.app.viewer.drawing.canvas import CENTRE, Canvas
from animat.app.viewer.theme import BODY, MUTED
from animat.app.viewer.worlds.arena import ArenaPicture
from animat.app.viewer.worlds.gym import GymPicture
from animat.app.viewer.worlds.maze import MazePicture
from animat.app.viewer.worlds.moment import Moment, Outcome
from animat.app.viewer.worlds.picture import Picture
from animat.app.viewer.worlds.tasks import CorridorPicture, FrogPicture, MultiplexerPicture
from animat.scenarios.runs.simulation import Simulation

PICTURES: dict[str, type[Picture]] = {
    "arena": ArenaPicture,
    "maze": MazePicture,
    "corridor": CorridorPicture,
    "multiplexer": MultiplexerPicture,
    "frog": FrogPicture,
    "gymnasium": GymPicture,
}


class NoPicture(Picture):
    def draw(self, canvas: Canvas, moment: Moment, outcome: Outcome | None) -> None:
        canvas.text("This kind of world has no picture.", canvas.box.centre, BODY, MUTED, CENTRE)


def picture_of(simulation: Simulation) -> Picture:
    return PICTURES.get(simulation.scenario.world.kind, NoPicture)(simulation)
