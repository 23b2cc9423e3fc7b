"""What the dashboard asks of a panel."""

from animat.app.viewer.canvas import Box, Canvas, Point
from animat.app.viewer.session import Session


class Panel:
    """It draws a session on white paper, and knows nothing of other panels. Points are in its own units."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def press(self, point: Point, button: int) -> None:
        pass

    def drag(self, point: Point) -> None:
        """The pointer moved after a press here, and may have left the panel."""

    def release(self, point: Point) -> None:
        pass

    def scroll(self, point: Point, notches: float) -> None:
        pass


def found_at(point: Point, boxes: dict[int, Box]) -> int | None:
    return next((key for key, box in boxes.items() if box.holds(point)), None)
