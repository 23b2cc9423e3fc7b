"""Record a run with no display: its beginning and its end at a watchable pace, and the middle hurried."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

from animat.app.recording.formats import AddFrame, writer_for
from animat.app.recording.poster import SIZE, Poster
from animat.app.viewer.drawing.canvas import Canvas, blank_canvas
from animat.scenarios.runs.simulation import Simulation

OPENING, HURRIED, CLOSING = 40, 105, 75  # frames
FRAMES = OPENING + HURRIED + CLOSING
ARENA_STRIDE = 4  # steps a frame, where the eye should follow the robot


def frame_steps(first: int, last: int, stride: int) -> list[int]:
    """The steps at which frames are taken. The hurry begins gently, because most is learned early."""
    if last - first <= FRAMES * stride:
        return [*range(first, last, max(1, math.ceil((last - first) / FRAMES))), last]
    start, stop = first + OPENING * stride, last - CLOSING * stride
    shares = np.linspace(0, 1, HURRIED, endpoint=False).tolist()
    spare = stop - start - HURRIED * stride
    middle = [start + n * stride + int(spare * share**3) for n, share in enumerate(shares)]
    return [*range(first, start, stride), *middle, *range(stop, last + 1, stride)]


class Film:
    def __init__(
        self, simulation: Simulation, canvas: Canvas, add: AddFrame, moving: bool, last: int
    ) -> None:
        self.simulation, self.canvas, self.add, self.poster = simulation, canvas, add, Poster(simulation)
        self.stride = ARENA_STRIDE if simulation.scenario.world.kind == "arena" else 1
        self.due = deque(frame_steps(simulation.steps, last, self.stride))
        self.moving, self.taken = moving, -1  # the step of the latest frame

    def steps_to_frame(self) -> float:
        return self.due[0] - self.simulation.steps if self.due else math.inf

    def keep_up(self) -> None:
        training = self.simulation.training
        while self.steps_to_frame() <= 0 and not (training and not training.finished):
            self.due.popleft()
            if self.moving:  # a still keeps the same pauses, which give its curves their detail
                self.take()

    def take(self) -> None:
        steps, surface = self.simulation.steps, self.canvas.surface
        if steps != self.taken:
            self.poster.draw(self.canvas, hurried=self.taken >= 0 and steps - self.taken > 2 * self.stride)
            self.add(Image.frombytes("RGB", surface.size, self.canvas.rgb_bytes()))
            self.taken = steps


@contextmanager
def filming(simulation: Simulation, path: Path, last: int) -> Iterator[Film]:
    """The last frame is the run as it stands when the block ends."""
    suffix = path.suffix.lower()
    scale = 1.0 if suffix == ".gif" else 1.5
    canvas = blank_canvas(SIZE, scale)
    with writer_for(path, canvas.surface.size) as add:
        film = Film(simulation, canvas, add, moving=suffix != ".png", last=last)
        simulation.observers.append(film.poster.history)
        try:
            film.keep_up()
            yield film
        finally:
            simulation.observers.remove(film.poster.history)
        film.take()
