"""Where the robots went, as SVG. Inside it units are metres or cells, and y is up."""

import base64
import io
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from PIL import Image

from animat.app.report.markup import Content, Markup, css, tag
from animat.app.viewer import theme
from animat.app.viewer.looks import look_of
from animat.interfaces.arena.settings import ArenaSettings
from animat.interfaces.arena.world.figures import Figure
from animat.interfaces.arena.world.plan import CoursePlan
from animat.interfaces.tasks.maze import MazeSettings
from animat.interfaces.trail import BUMPED, COMMAND, ENDED, HEADING, X, Y
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.sweeps.portrait import Scene
from animat.sim.geometry.shapes import Outline, Point
from animat.sim.maps.occupancy import FREE, OccupancyMap
from animat.sim.maze import DIRECTIONS, FOOD, OBSTACLES, Maze

MAX_PIXELS = 1000  # along a map's longer side
SOLID, HARM, GOLD = css(theme.SOLID), css(theme.HARM), css(theme.GOLD)
KEYS = {
    "arena": "Orange dots are collisions. All else is drawn where it stood at the end of each span.",
    "maze": "Spokes are moves out of a cell, exploring or not, as heavy as their use. Orange is blocked.",
}

Trail = list[list[float]]


def pictures(scenario: Scenario, scenes: Sequence[Scene]) -> list[Markup]:
    """One for each scene, in a world that has places."""
    world = scenario.world
    if isinstance(world, ArenaSettings):
        plans = {s.course: world if s.course is None else world.courses[s.course].on(world) for s in scenes}
        arenas = {course: _Arena(plan, scenario) for course, plan in plans.items()}
        return [_frame(*arenas[scene.course].size, arenas[scene.course].draw(scene)) for scene in scenes]
    if isinstance(world, MazeSettings):
        maze = world.maze()
        size = len(maze.rows[0]), len(maze.rows)
        return [_frame(*size, [_cells(maze), _moves(scene.trails[0], *size)]) for scene in scenes]
    return []


def _frame(width: float, height: float, content: Content) -> Markup:
    floor = tag("rect", width=width, height=height, fill=css(theme.FLOOR))
    upright = tag(
        "g", floor, content, transform="scale(1 -1)", stroke_linecap="round", stroke_linejoin="round"
    )
    return tag(
        "svg",
        upright,
        viewBox=f"0 {-height} {width} {height}",
        class_="world",
        role="img",
        style=f"--aspect:{width / height:.4g}",
    )


def _stroke(path: str, colour: str, width: float, **more: str | float) -> Markup:
    return tag("path", d=path, fill="none", stroke=colour, stroke_width=f"{width:.4g}", **more)


def _dots(points: Iterable[Point], colour: str, radius: float) -> Markup:
    return tag("g", (tag("circle", cx=x, cy=y, r=f"{radius:.4g}") for x, y in points), fill=colour)


class _Arena:
    """Draws from the lower-left corner, since a browser's precision is too low for a map's coordinates."""

    def __init__(self, settings: CoursePlan, scenario: Scenario) -> None:
        self.robots = [member.robot for member in scenario.members.values()]
        self.strides = [2 * robot.top_speed * scenario.dt + robot.outline.extent for robot in self.robots]
        occupancy = settings.map.read() if settings.map else None
        left, bottom, right, top = occupancy.bounds if occupancy else (0.0, 0.0, *settings.size)
        self.left, self.bottom, self.size = left, bottom, (right - left, top - bottom)
        self.pixel = max(self.size) / 400
        self.ground = self._map(occupancy) if occupancy else None

    def _local(self, points: Iterable[Sequence[float]]) -> list[Point]:
        return [(round(point[X] - self.left, 3), round(point[Y] - self.bottom, 3)) for point in points]

    def _path(self, points: Iterable[Sequence[float]]) -> str:
        return "M" + " ".join(f"{x},{y}" for x, y in self._local(points))

    def _map(self, occupancy: OccupancyMap) -> Markup:
        image = Image.fromarray(np.where(occupancy.pixels == FREE, np.uint8(0), np.uint8(255)))
        width, height = (side * occupancy.resolution for side in image.size)
        image.thumbnail((MAX_PIXELS, MAX_PIXELS), Image.Resampling.BOX)
        image.putpalette([part for n in range(256) for part in theme.tint(theme.SOLID, n / 255, theme.FLOOR)])
        image.save(png := io.BytesIO(), "PNG")
        x, y = occupancy.origin[0] - self.left, occupancy.origin[1] - self.bottom
        placing = (
            f"translate({x} {y}) rotate({math.degrees(occupancy.yaw)}) translate(0 {height}) scale(1 -1)"
        )
        data = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
        return tag(
            "image", href=data, width=width, height=height, transform=placing, preserveAspectRatio="none"
        )

    def _shape(self, outline: Outline, colour: str) -> Markup:
        if len(outline.points) == 1:
            return _dots(self._local(outline.points), colour, max(outline.radius, 2 * self.pixel))
        width = f"{max(2 * outline.radius, self.pixel):.4g}"
        return tag("path", d=f"{self._path(outline.points)}z", fill=colour, stroke=colour, stroke_width=width)

    def _figure(self, figure: Figure) -> Iterator[Content]:
        look = look_of(figure)
        outline, ((x, y),) = look.outline, self._local([figure.outline.centre])
        if look.fill:
            yield self._shape(outline, css(look.fill))
        if look.edge:
            width = f"{self.pixel:.4g}"
            yield tag(
                "circle", cx=x, cy=y, r=outline.radius, fill="none", stroke=css(look.edge), stroke_width=width
            )
        if figure.name:
            y -= 3 * self.pixel if look.named_inside else figure.outline.radius + 12 * self.pixel
            placing = f"translate({x} {y:.3f}) scale({self.pixel:.4g} {-self.pixel:.4g})"
            yield tag(
                "text", figure.name, transform=placing, fill=css(look.ink), font_size=11, text_anchor="middle"
            )

    def draw(self, scene: Scene) -> Iterator[Content]:
        yield self.ground
        yield map(self._figure, scene.figures)
        for number, trail in enumerate(scene.trails):
            colour = css(theme.robot_colour(number))
            path = "".join(map(self._path, _stretches(trail, self.strides[number])))
            yield _stroke(path, colour, 1.4 * self.pixel, opacity=0.85)
            for step in trail[-1:]:
                yield _dots(self._local([step]), colour, 3 * self.pixel)
                yield self._shape(self.robots[number].outline.posed(step[X], step[Y], step[HEADING]), colour)
        bumps = {(step[X], step[Y]) for trail in scene.trails for step in trail if step[BUMPED]}
        yield _dots(self._local(sorted(bumps)), HARM, 3.5 * self.pixel)


def _stretches(trail: Trail, stride: float) -> list[Trail]:
    """A trail, broken wherever the robot was picked up."""
    stretches = [trail[:1]] if trail else []
    for before, step in pairwise(trail):
        if before[ENDED] or math.dist(before[:2], step[:2]) > stride:
            stretches.append([])
        stretches[-1].append(step)
    return stretches


def _cells(maze: Maze) -> Content:
    cells = [(x, y, symbol) for y, row in enumerate(maze.rows[::-1]) for x, symbol in enumerate(row)]
    blocks = "".join(f"M{x},{y}h1v1h-1z" for x, y, symbol in cells if symbol in OBSTACLES)
    food = [(x + 0.5, y + 0.5) for x, y, symbol in cells if symbol in FOOD]
    return [tag("path", d=blocks, fill=SOLID), _dots(food, GOLD, 0.3)]


def _moves(trail: Trail, width: int, height: int) -> Iterator[Content]:
    """Episodes overlap too much for a line, so each cell has a spoke for each move, as heavy as its use."""
    directions = list(DIRECTIONS.values())
    moves: Counter[tuple[float, float, int, int, bool]] = Counter()
    for step in trail:
        if 0 <= step[COMMAND] < len(directions):
            down, across = directions[int(step[COMMAND])]
            moved = not step[BUMPED]
            x, y = (step[X] - across * moved) % width, (step[Y] + down * moved) % height
            moves[x, y, across, -down, moved] += 1
    most = max(moves.values(), default=1)
    for (x, y, dx, dy, moved), count in sorted(moves.items()):
        colour, weight = css(theme.robot_colour(0)) if moved else HARM, math.sqrt(count / most)
        yield _stroke(f"M{x},{y}l{0.42 * dx},{0.42 * dy}", colour, 0.015 + 0.1 * weight)
    yield _dots(sorted({(x, y) for x, y, *_ in moves}), css(theme.robot_colour(0)), 0.1)
