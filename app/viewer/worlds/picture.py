"""What the viewer asks of the picture of a world."""

from animat.app.viewer.drawing.canvas import Canvas
from animat.app.viewer.theme import Colour, robot_colour
from animat.app.viewer.worlds.heat_map import HeatMap
from animat.app.viewer.worlds.moment import Moment, Outcome
from animat.scenarios.runs.simulation import Simulation


class Picture:
    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.focus = 0  # the robot being inspected
        self.first_colour = 0  # the second of two runs has other colours
        self.heat_map: HeatMap | None = None  # it fills only if it is made an observer

    def colour(self, robot: int = 0) -> Colour:
        return robot_colour(self.first_colour + robot)

    def draw(self, canvas: Canvas, moment: Moment, outcome: Outcome | None) -> None:
        """The world at a moment and, if it is given, what the robot then did."""
        raise NotImplementedError
