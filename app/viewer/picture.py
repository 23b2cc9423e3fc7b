"""What the viewer asks of the picture of a world."""

from animat.app.viewer.canvas import Canvas
from animat.app.viewer.moment import Moment, Outcome
from animat.scenarios.runs.simulation import Simulation


class Picture:
    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.focus = 0  # the robot being inspected

    def draw(self, canvas: Canvas, moment: Moment, outcome: Outcome | None) -> None:
        """The world at a moment and, if it is given, what the robot then did."""
        raise NotImplementedError
