"""The arena under the mouse: zoom and pan it, and move, draw, resize or erase what is in it."""

import math
from functools import partial
from typing import ClassVar, cast

import pygame

from animat.app.viewer.drawing.canvas import Box, Canvas, Point
from animat.app.viewer.drawing.figures import draw_robot
from animat.app.viewer.panels import gestures
from animat.app.viewer.panels.panel import Button
from animat.app.viewer.panels.world import TOOL_HEIGHT, TOOLS_WIDTH, WorldPanel
from animat.app.viewer.session.edit import Edit
from animat.app.viewer.session.playback import Playback
from animat.app.viewer.session.session import Session
from animat.app.viewer.session.what_if import Ghost, PolicyMap
from animat.app.viewer.theme import GOLD, INK, INPUT, PAPER, tint
from animat.app.viewer.worlds.arena import ArenaPicture
from animat.app.viewer.worlds.ground import draw_outline
from animat.app.viewer.worlds.overlays import draw_policy, draw_sectors
from animat.cfs.senses import Senses
from animat.files.errors import InputError
from animat.sim.bodies.obstacles import new_name
from animat.sim.geometry.regions import RegionSettings, holds
from animat.sim.geometry.shapes import ShapeSettings

GHOST = tint(INK, 0.4)
GRIP = 5  # how near a press must be, and how far a drag must go, in units
TURN = 15  # degrees for a notch of the wheel
NEW_SIZE = 40  # units across something that is made by a click


class ArenaEditor(WorldPanel):
    tools: ClassVar[dict[str, str]] = {
        "Move": "Drag anything; the wheel turns it. Click an obstacle to get handles that resize it.",
        "What if": "Drag a ghost of the robot about, and see what the rules would bid. The wheel turns it.",
        "Wall": "Drag from one end to the other.",
        "Box": "Click, or drag from corner to corner.",
        "Circle": "Click, or drag from the centre.",
        "Food": "Click to place a piece. A robot senses food only if it has a beacon.",
        "Goal": "Click to place a goal. A robot senses it only if it has a beacon.",
        "Erase": "Click an obstacle, food or a goal.",
    }

    def __init__(self, playback: Playback, session: Session) -> None:
        super().__init__(playback, session)
        self.picture = picture = cast(ArenaPicture, session.picture)
        self.world, self.camera = picture.world, picture.camera
        self.gesture: gestures.Gesture | None = None
        self.selected: str | None = None  # the obstacle that shows its handles
        self._anchor: Point | None = None  # the place by which the floor is being dragged
        self.ghost = Ghost(session.simulation)
        self.policy, self._haunting = PolicyMap(self.ghost), False
        self._obstacle_at(self.camera.centre)  # compiles now, or the window would stall at the first touch

    @property
    def busy(self) -> bool:
        return self.gesture is not None

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        hint = "What the rules would do at each spot (P). With What if, the wheel turns the heading."
        box = Box(4, canvas.box.bottom - TOOL_HEIGHT - 6, TOOLS_WIDTH - 6, TOOL_HEIGHT)
        self.button(
            canvas, box, Button("Map", partial(self.lab.toggle, "shows_map"), hint, self.lab.shows_map)
        )

    def _draw_answers(self, canvas: Canvas) -> None:
        """The policy map, and the ghost or else the sectors that decided the step on show."""
        run, camera, radius = self.run, self.camera, self.world.radii[self.run.focus]
        if self.lab.shows_map:
            try:
                policy = self.policy.of(run.focus, camera.visible, run.replay.made, self.playback.running)
                commands = run.view.layout.outputs[0].commands
                draw_policy(canvas, camera.area(policy.bounds), policy.commands, policy.heading, commands)
            except InputError as error:
                self.lab.shows_map = False
                self.lab.say(f"There is no policy map: {error}", refused=True)
        detectors, what_if = run.agent.detectors, run.what_if
        if what_if and what_if.pose and what_if.outline:
            senses, (x, y, heading) = what_if.senses, what_if.pose
            lit = {
                place: INPUT for place, value in enumerate(what_if.values) if value != senses.at_rest[place]
            }
            draw_sectors(canvas, camera, detectors, senses, lit, what_if.pose, radius)
            draw_outline(canvas, camera, what_if.outline, GHOST)
            draw_robot(canvas, camera.to_canvas(x, y), max(0.6 * radius * camera.metre, 6), heading, GHOST)
        elif run.latest and (not self.playback.running or self.playback.pace <= 10) and (why := run.why()):
            pairs = enumerate(zip(why.sensed, what_if.values if what_if else why.supposed))
            lit = {place: GOLD for place, (sensed, supposed) in pairs if sensed != supposed}
            pose = run.latest.before.poses[run.focus]
            draw_sectors(canvas, camera, detectors, Senses(run.view.layout), lit, pose, radius)

    def draw_over(self, canvas: Canvas) -> None:
        camera, gesture = self.camera, self.gesture
        self._draw_answers(canvas)
        if isinstance(gesture, gestures.MoveRobot) and gesture.moved:
            centre, radius = (
                camera.to_canvas(*gesture.outline().points[0]),
                max(gesture.radius * camera.metre, 6),
            )
            draw_robot(canvas, centre, radius, math.radians(gesture.heading), tint(INPUT, 0.55))
        elif gesture and gesture.moved:
            draw_outline(canvas, camera, gesture.outline(), tint(INPUT, 0.55))
        elif shape := self._selection():
            for handle in gestures.handles_of(shape):
                canvas.rect(Box(*camera.to_canvas(*handle), 0, 0).inset(-4), PAPER, 0, INPUT)

    # The mouse

    def place_of(self, point: Point) -> Point:
        return self.camera.to_world(self.in_picture(point))

    def grab(self, point: Point, mouse_button: int) -> None:
        place = self.place_of(point)
        if not self.area.holds(point):
            return
        if mouse_button == pygame.BUTTON_RIGHT:
            if not self.erase(place):
                self.add("box", place)
        elif mouse_button == pygame.BUTTON_LEFT and self.tool == "Erase":
            self.erase(place)
        elif mouse_button == pygame.BUTTON_LEFT and self.tool == "What if":
            self.playback.pause()
            self.lab.tab, self._haunting = "Why", True
            self.drag(point)
        else:
            self.gesture = self._begin(place) if mouse_button == pygame.BUTTON_LEFT else None
            self._anchor = None if self.gesture else place

    def drag(self, point: Point) -> None:
        if self._haunting:
            self._haunt(self.place_of(point))
        elif gesture := self.gesture:
            place = self._inside(self.place_of(point))
            if gesture.moved or math.dist(place, gesture.start) * self.camera.metre > GRIP:
                gesture.place, gesture.moved = place, True
        elif self._anchor and self.camera.zoom > 1:
            self.camera.following = False
            self.camera.keep_under(self._anchor, self.in_picture(point))

    def _haunt(self, place: Point) -> None:
        """Where the robot would not fit, the ghost stays behind."""
        self.run.what_if = self.ghost.what_if(self.run.focus, place, self.run.why()) or self.run.what_if

    def release(self, point: Point) -> None:
        """Letting go outside the picture drops the change."""
        gesture, self.gesture, self._anchor, self._haunting = self.gesture, None, None, False
        if gesture and (gesture.moved or not gesture.needs_a_drag) and self.area.holds(point):
            self.lab.edit_world(*gesture.edits())

    def scroll(self, point: Point, notches: float) -> None:
        if self.gesture:
            self.gesture.turn, self.gesture.moved = self.gesture.turn + TURN * notches, True
        elif self.tool == "What if":
            self.ghost.heading = (self.ghost.heading + TURN * round(notches)) % 360
            if self.run.what_if and (pose := self.run.what_if.pose):
                self._haunt(pose[:2])
        else:
            self.camera.magnify(1.25**notches, self.in_picture(point))

    # The keys

    def follow(self) -> None:
        camera = self.camera
        camera.following = not camera.following
        if camera.following and camera.zoom == 1:  # close enough to see its sectors
            camera.magnify(
                max(15 / (self.world.radii[self.run.focus] * camera.metre), 1.5), camera.box.centre
            )

    def add(self, kind: str, place: Point) -> None:
        if self._inside(place) == place:
            self.lab.edit_world(*self._drawing(kind, place).edits())

    def erase(self, place: Point) -> bool:
        """False if nothing is there."""
        if piece := self._food_at(place):
            self.lab.edit_world(Edit("remove_food", {"near": gestures.rounded(piece)}, "erase"))
        elif name := self._obstacle_at(place):
            self.lab.edit_world(Edit("remove", {"name": name}, "erase"))
        elif goal := self._goal_at(place):
            self.lab.edit_world(Edit("remove_goal", {"name": goal.name}, "erase"))
        else:
            return False
        return True

    # What a press takes hold of

    def _begin(self, place: Point) -> gestures.Gesture | None:
        if self.tool == "Move":
            return self._pick_up(place)
        place = self._inside(place)
        if self.tool == "Food":
            return gestures.PlaceFood(place, self.world.food_radius)
        if self.tool == "Goal":
            name = new_name("my-goal", [region.name for region in self.world.regions], 1)
            goal = RegionSettings(name=name, at=place, radius=self._new_size() / 2, goal=True)
            return gestures.MoveGoal(place, goal, new=True)
        return self._drawing(self.tool.lower(), place)

    def _drawing(self, kind: str, place: Point) -> gestures.Draw:
        return gestures.Draw(
            place, kind, new_name(f"my-{kind}", self.world.solids.shapes, 1), self._new_size()
        )

    def _pick_up(self, place: Point) -> gestures.Gesture | None:
        run, shape, self.selected = self.run, self._selection(), None
        for number, handle in enumerate(gestures.handles_of(shape) if shape else ()):
            if shape and math.dist(place, handle) * self.camera.metre <= 1.5 * GRIP:
                self.selected = shape.name
                return gestures.Resize(place, shape, number)
        if (robot := self._robot_at(place)) is not None:
            run.inspect(robot)
            return gestures.MoveRobot(place, run.agent.name, run.agent.pose, self.world.radii[robot])
        if piece := self._food_at(place):
            return gestures.PlaceFood(place, self.world.food_radius, piece)
        if name := self._obstacle_at(place):
            self.selected = name
            return gestures.MoveObstacle(place, self.world.solids.now(name))
        goal = self._goal_at(place)
        return gestures.MoveGoal(place, goal) if goal else None

    def _selection(self) -> ShapeSettings | None:
        solids = self.world.solids
        return (
            solids.now(self.selected)
            if self.selected and self.selected in solids.shapes and self.tool == "Move"
            else None
        )

    def _new_size(self) -> float:
        return float(f"{NEW_SIZE / self.camera.metre:.1g}")

    def _inside(self, place: Point) -> Point:
        left, bottom, right, top = self.world.bounds
        return min(max(place[0], left), right), min(max(place[1], bottom), top)

    def _obstacle_at(self, place: Point) -> str | None:
        return self.world.obstacle_at(*place, GRIP / 2 / self.camera.metre)

    def _food_at(self, place: Point) -> Point | None:
        reach = self.world.food_radius + GRIP / self.camera.metre
        return next(((x, y) for x, y in self.world.food.tolist() if math.dist((x, y), place) <= reach), None)

    def _goal_at(self, place: Point) -> RegionSettings | None:
        return next((region for region in self.world.regions if holds(region.patch, *place)), None)

    def _robot_at(self, place: Point) -> int | None:
        poses = self.run.scene()[0].poses
        gap, robot = min(
            (math.dist(place, pose[:2]) - self.world.radii[n], n) for n, pose in enumerate(poses)
        )
        return robot if gap * self.camera.metre <= 2 * GRIP else None
