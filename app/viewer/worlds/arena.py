"""The arena: robots with their sectors and trails, collision marks, food, movers and the heat map."""

import dataclasses
import math
from itertools import pairwise
from typing import cast

import numpy as np

from animat.app.viewer.drawing.camera import Camera
from animat.app.viewer.drawing.canvas import CENTRE, Box, Canvas, towards
from animat.app.viewer.drawing.figures import draw_robot, draw_wheels
from animat.app.viewer.theme import (
    FLOOR,
    GOLD,
    HARM,
    INK,
    INPUT,
    MUTED,
    OUTPUT,
    PAPER,
    STRONG,
    TINY,
    tint,
)
from animat.app.viewer.worlds.ground import Ground, draw_figure, draw_outline
from animat.app.viewer.worlds.heat_map import HeatMap
from animat.app.viewer.worlds.moment import SENSING_ROBOTS, Moment, Outcome, Scenery
from animat.app.viewer.worlds.picture import Picture
from animat.app.viewer.worlds.sensors import draw_scan
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.arena.world.plan import ArenaPlan
from animat.interfaces.metrics import WINDOW
from animat.interfaces.trail import BUMPED, ENDED
from animat.jit.arrays import Floats2D, Ints
from animat.scenarios.runs.simulation import Simulation

TRAIL_STEPS = 480  # shared among the robots
TRAIL_SHADES = 12
MOST_CROSSES = 80  # likewise
SMALLEST_ROBOT = 4.0
LOW = 0.25  # a gauge under this has the colour of harm


class ArenaPicture(Picture):
    def __init__(self, simulation: Simulation) -> None:
        super().__init__(simulation)
        self.world = world = cast(ArenaWorld, simulation.world)
        self.camera, self.ground = Camera(world.bounds), Ground(self.colour)
        plan = cast(ArenaPlan, simulation.scenario.world)
        self.renews = bool(plan.renew or plan.courses)
        self.heat_map, self.shows_heat = HeatMap(simulation, world.bounds), False

    def draw(self, canvas: Canvas, moment: Moment, outcome: Outcome | None) -> None:
        """An outcome is given for a step that ended an episode, since the world has then moved on."""
        camera, scenery = self.camera, cast(Scenery, moment.scenery)
        if outcome:
            moment = _after(moment, self.focus, outcome)
        if camera.bounds != scenery.bounds:  # a new course may have another size
            camera.bounds = scenery.bounds
            camera.reset()
        camera.frame(canvas.box)
        if camera.following:
            camera.look_at(*moment.poses[self.focus][:2])
        self.ground.draw(canvas, camera, scenery)
        if self.heat_map and self.shows_heat:
            self.heat_map.draw(canvas, camera)
        paths = {robot: self._path(robot, moment.steps) for robot in moment.scans}
        for robot, (steps, breaks) in paths.items():
            self._trail(canvas, robot, steps, breaks)
        for figure in moment.figures:
            draw_figure(canvas, camera, figure, self.colour)
        for robot, (steps, _) in paths.items():
            self._crosses(canvas, robot, steps)
        for robot, scans in moment.scans.items():
            for scan in scans:
                draw_scan(
                    canvas, camera, scan, moment.poses[robot], self.world.trackers[robot].robot.hull.outline
                )
        for robot in range(len(moment.poses)):
            self._robot(canvas, robot, moment)
        for figure in (figure for figure in moment.figures if figure.role == "carried"):
            draw_figure(canvas, camera, figure, self.colour)
        if scenery.map or camera.zoom > 1:
            self._scale_bar(canvas)
        if self.renews and scenery.course:
            label = Box(4, 4, min(canvas.measure(scenery.course, TINY) + 12, canvas.box.width - 8), 18)
            canvas.rect(label, PAPER, 5)
            canvas.text(scenery.course, label.centre, TINY, MUTED, CENTRE, label.width)

    def _path(self, robot: int, until: int) -> tuple[Floats2D, Ints]:
        """A robot's recent steps in this course, and the rows at which it was put down somewhere new."""
        steps = self.simulation.recent(robot, min(max(self.simulation.steps - WINDOW, 0), until), until)
        strides = np.hypot(*np.diff(steps[:, :2], axis=0).T)
        usual = np.sort(strides)[len(strides) * 9 // 10] if len(strides) else 0
        ends = steps[:, ENDED] > 0
        ends[:-1] |= strides > 2 * usual + self.world.radii[robot]
        breaks = np.flatnonzero(ends) + 1
        return (steps[breaks[-1] :], breaks[:0]) if self.renews and len(breaks) else (steps, breaks)

    def _trail(self, canvas: Canvas, robot: int, steps: Floats2D, breaks: Ints) -> None:
        length = max(TRAIL_STEPS // min(len(self.world.radii), SENSING_ROBOTS), 36)
        skipped = max(len(steps) - length, 0)
        points = self.camera.path(steps[skipped:, :2]).tolist()
        gaps = {*(breaks[breaks > skipped] - skipped).tolist()}
        cuts = sorted({*range(len(points), 0, -length // TRAIL_SHADES), 0, *gaps})
        for start, stop in pairwise(cuts):
            freshness = 1 - (len(points) - stop) / length
            colour = tint(self.colour(robot), 0.1 + 0.6 * freshness**2, FLOOR)
            canvas.line(points[start : stop + (stop not in gaps)], colour, 1.6 if freshness > 0.8 else 0)

    def _crosses(self, canvas: Canvas, robot: int, steps: Floats2D) -> None:
        """A cross for each recent collision, which fades with age."""
        most = MOST_CROSSES // min(len(self.world.radii), 8)
        for row in np.flatnonzero(steps[:, BUMPED])[-most:].tolist():
            x, y, heading = steps[row, :3].tolist()
            freshness = 1 - (len(steps) - 1 - row) / WINDOW
            across, down = self.camera.to_canvas(*towards((x, y), heading, self.world.radii[robot] / 2))
            colour, size = tint(HARM, 0.2 + 0.8 * round(freshness, 1), FLOOR), 3.5
            for side in (size, -size):
                canvas.line([(across - size, down - side), (across + size, down + side)], colour, 2)

    def _robot(self, canvas: Canvas, robot: int, moment: Moment) -> None:
        x, y, heading = moment.poses[robot]
        centre, colour = self.camera.to_canvas(x, y), self.colour(robot)
        radius = max(self.world.radii[robot] * self.camera.metre, SMALLEST_ROBOT)
        tracker, camera = self.world.trackers[robot], self.camera
        outline, size = (
            tracker.robot.hull.outline,
            max(tracker.robot.half_width * camera.metre, SMALLEST_ROBOT),
        )
        shaped = not tracker.robot.hull.centred and radius > SMALLEST_ROBOT
        if moment.bumped[robot] and shaped and len(outline.points) > 1:
            draw_outline(canvas, camera, outline.inset(-3.5 / camera.metre).posed(x, y, heading), HARM)
        elif moment.bumped[robot]:
            canvas.disc(centre, radius + 3.5, HARM)
        elif radius == SMALLEST_ROBOT and robot in moment.scans:
            canvas.disc(centre, 10, colour, hollow=1)  # or it would be lost on a big map
        if size > 8 and (wheels := tracker.settings.wheels):
            for ahead in {0.0, getattr(wheels, "wheelbase", 0.0)}:
                draw_wheels(canvas, towards(centre, -heading, ahead * camera.metre), size, heading)
        if shaped:
            draw_outline(canvas, camera, outline.posed(x, y, heading), colour)
        middle = towards(centre, -heading, outline.centre[0] * camera.metre * shaped)
        draw_robot(
            canvas,
            middle,
            min(size, tracker.robot.hull.inner * camera.metre * 1.6) if shaped else size,
            heading,
            colour,
        )
        for (ahead, left), is_set in moment.feelers.get(robot, ()) if size > 5 else ():
            place = towards(
                towards(centre, -heading, ahead * camera.metre), -heading - math.pi / 2, left * camera.metre
            )
            canvas.disc(place, min(3.0, size / 4), GOLD if is_set else tint(INPUT, 0.5))
        for row, level in enumerate(moment.levels.get(robot, {}).values()):
            track = Box(centre[0] - 14, centre[1] - radius - 10 - 7 * row, 28, 5)
            canvas.rect(track.inset(-1), PAPER, 3)
            canvas.bar(track, level, HARM if level < LOW else OUTPUT)
        if len(moment.poses) > 1 and (robot == self.focus or len(moment.poses) <= 6):
            name, style = self.simulation.agents[robot].name, STRONG if robot == self.focus else TINY
            width = canvas.measure(name, style) + 10
            label = Box(centre[0] - width / 2, centre[1] + radius + 5, width, 16)
            canvas.rect(label, PAPER, 8, tint(colour, 0.9 if robot == self.focus else 0.25))
            canvas.text(name, label.centre, style, tint(INK, 0.3, colour), CENTRE)

    def _scale_bar(self, canvas: Canvas) -> None:
        metres = 10.0 ** math.floor(math.log10(110 / self.camera.metre))
        metres *= max(n for n in (1, 2, 5) if n * metres * self.camera.metre <= 110.1)
        label, length, y = f"{metres:g} m", metres * self.camera.metre, canvas.box.bottom - 14
        canvas.rect(Box(4, y - 10, length + canvas.measure(label, TINY) + 22, 20), PAPER, 5)
        canvas.rect(Box(12, y - 1, length, 2), MUTED)
        canvas.text(label, (18 + length, y), TINY, MUTED)


def _after(moment: Moment, robot: int, outcome: Outcome) -> Moment:
    """The moment, with one robot where its step left it."""
    poses, bumped = [*moment.poses], [*moment.bumped]
    poses[robot], bumped[robot] = (*outcome.place, poses[robot][2]), outcome.bumped
    return dataclasses.replace(moment, poses=poses, bumped=bumped)
