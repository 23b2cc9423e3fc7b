"""The world's picture and, in an arena, the hand that zooms, pans, carries, adds and deletes."""

import math
from dataclasses import dataclass

import pygame

from animat.app.viewer.arena_picture import ArenaPicture, draw_robot
from animat.app.viewer.canvas import Canvas, Point
from animat.app.viewer.ground import draw_outline
from animat.app.viewer.panel import Panel
from animat.app.viewer.session import Session
from animat.app.viewer.theme import INPUT, robot_colour, tint
from animat.sim.geometry.shapes import ShapeSettings

GRIP = 5  # how near a press must be, in units
TURN = 15  # degrees for a notch of the wheel
NEW_SIZE = 40  # units across a new obstacle


class WorldPanel(Panel):
    def draw(self, canvas: Canvas) -> None:
        self.session.picture.draw(canvas, *self.session.scene())


@dataclass
class Load:
    """What the hand carries. The world changes only when it is put down somewhere else."""

    shape: ShapeSettings | None  # None is the robot
    at: Point
    angle: float
    offset: Point
    moved: bool = False


class ArenaPanel(WorldPanel):
    def __init__(self, session: Session, picture: ArenaPicture) -> None:
        super().__init__(session)
        self.picture, self.world, self.camera = picture, picture.world, picture.camera
        self.load: Load | None = None
        self._anchor: Point | None = None  # the place that is being dragged about
        # Compile now what carrying needs, or the window would stall at the first touch.
        self.world.trackers[0].robot.fits(*self.camera.centre)
        self._obstacle_at((0.0, 0.0))

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        load, robot = self.load, self.session.focus
        if load and load.moved and load.shape:
            draw_outline(
                canvas, self.camera, load.shape.placed(load.at, load.angle).outline(), tint(INPUT, 0.55)
            )
        elif load and load.moved:
            centre, radius = (
                self.camera.to_canvas(*load.at),
                max(self.world.radii[robot] * self.camera.metre, 6),
            )
            draw_robot(canvas, centre, radius, math.radians(load.angle), tint(robot_colour(robot), 0.6))

    def press(self, point: Point, button: int) -> None:
        x, y = place = self.camera.to_world(point)
        name, robot = self._obstacle_at(point), self._robot_at(place)
        if button == pygame.BUTTON_RIGHT:
            return self.delete(point) if name else self.add("box", point)
        if button == pygame.BUTTON_LEFT and robot is not None:
            self.session.inspect(robot)
            at_x, at_y, heading = self.session.agent.pose
            self.load = Load(None, (at_x, at_y), heading, (at_x - x, at_y - y))
        elif button == pygame.BUTTON_LEFT and name:
            shape = self.world.solids.now(name)
            (at_x, at_y), angle = shape.centre, getattr(shape, "angle", 0.0)
            self.load = Load(shape, shape.centre, angle, (at_x - x, at_y - y))
        else:
            self._anchor = place

    def drag(self, point: Point) -> None:
        if load := self.load:
            x, y = self.camera.to_world(point)
            at = (x + load.offset[0], y + load.offset[1])
            if load.moved or math.dist(at, load.at) * self.camera.metre > GRIP:
                load.at, load.moved = at, True
        elif self._anchor and self.camera.zoom > 1:
            self.camera.following = False
            self.camera.keep_under(self._anchor, point)

    def release(self, point: Point) -> None:
        load, self.load, self._anchor = self.load, None, None
        if not load or not load.moved or not self.camera.box.holds(point):
            return
        x, y = (round(metres, 3) for metres in load.at)
        if load.shape:
            turned = load.angle != getattr(load.shape, "angle", 0.0)
            self._do("move", name=load.shape.name, to=(x, y), angle=load.angle if turned else None)
        else:
            self._do("place", robot=self.session.agent.name, to=(x, y, load.angle))

    def scroll(self, point: Point, notches: float) -> None:
        if self.load:
            self.load.angle, self.load.moved = (self.load.angle + TURN * notches) % 360, True
        else:
            self.camera.magnify(1.25**notches, point)

    def follow(self) -> None:
        camera = self.camera
        camera.following = not camera.following
        if camera.following and camera.zoom == 1:  # close enough to see its sectors
            camera.magnify(
                max(15 / (self.world.radii[self.session.focus] * camera.metre), 1.5), camera.box.centre
            )

    def add(self, kind: str, point: Point) -> None:
        x, y = (round(metres, 3) for metres in self.camera.to_world(point))
        left, bottom, right, top = self.world.bounds
        if left <= x <= right and bottom <= y <= top:
            across = float(f"{NEW_SIZE / self.camera.metre:.1g}")
            size = {"size": [across, across]} if kind == "box" else {"radius": across / 2}
            self._do("add", obstacle={"kind": kind, "at": [x, y]} | size)

    def delete(self, point: Point) -> None:
        if name := self._obstacle_at(point):
            self._do("remove", name=name)

    def _do(self, action: str, **keys: object) -> None:
        self.session.simulation.do(action, **keys)
        self.session.mark(action)

    def _obstacle_at(self, point: Point) -> str | None:
        return self.world.obstacle_at(*self.camera.to_world(point), GRIP / 2 / self.camera.metre)

    def _robot_at(self, place: Point) -> int | None:
        poses = self.session.scene()[0].poses
        gap, robot = min(
            (math.dist(place, pose[:2]) - self.world.radii[n], n) for n, pose in enumerate(poses)
        )
        return robot if gap * self.camera.metre <= 2 * GRIP else None
