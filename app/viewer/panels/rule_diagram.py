"""A diagram of what a rule looks for: in the sectors round a robot, or among a maze's neighbours."""

import math

from animat.app.viewer.drawing.canvas import Box, Canvas, wedge
from animat.app.viewer.drawing.figures import draw_cell, draw_robot, grid_of
from animat.app.viewer.learners.wording import Interval, Wording
from animat.app.viewer.session.session import Session
from animat.app.viewer.theme import DESK, FAINT, GOLD, INK, INPUT, MUTED, OUTPUT, SOLID, TINY, Colour, tint
from animat.app.viewer.worlds.sensors import sector_angles
from animat.cfs.layout import accepts
from animat.interfaces.arena.detectors.clearance import Clearance
from animat.interfaces.arena.detectors.ring import Ring
from animat.interfaces.tasks.maze import MazeWorld
from animat.sim.maze import DIRECTIONS, FOOD, OBSTACLES, Maze

BANDS = {"1": INPUT, "0": tint(INPUT, 0.22), "#": tint(DESK, 0.8)}
RING_KEY = (("blocked", BANDS["1"]), ("clear", BANDS["0"]), ("any", BANDS["#"]))
RAW_KEY = (("in range", INPUT), ("any", BANDS["#"]))
MAZE_KEY = (("wall", SOLID), ("empty", BANDS["0"]), ("food", GOLD))


def draw_diagram(canvas: Canvas, box: Box, session: Session, words: Wording) -> bool:
    """False if there is none for this robot. Negated conditions are left out."""
    world, area = session.simulation.world, box.above(20)
    ring = next(
        (detector for detector in session.agent.detectors if isinstance(detector, Ring | Clearance)), None
    )
    if ring and words.patterns:
        asked = _asked_of(words, ring.row, ring.port.width)
        _draw_ring(canvas, area, ring, *asked, session.picture.colour(session.focus))
        _draw_key(canvas, box, RAW_KEY if ring.raw else RING_KEY)
    elif isinstance(world, MazeWorld) and words.patterns:
        _draw_neighbours(
            canvas, area, world.maze, _asked_of(words, 0, world.observation.width)[0], words.action
        )
        _draw_key(canvas, box, MAZE_KEY)
    else:
        return False
    return True


def _asked_of(words: Wording, port: int, width: int) -> tuple[str, tuple[Interval, ...]]:
    """What a rule requires of one detector's bits and reals."""
    bits, intervals = "#" * width, tuple[Interval, ...]()
    for pattern in words.patterns:
        if pattern.port == port and not pattern.negated:
            bits, intervals = (
                "".join(a if b == "#" else b for a, b in zip(bits, pattern.bits)),
                pattern.intervals,
            )
    return bits, intervals


def _draw_key(canvas: Canvas, box: Box, key: tuple[tuple[str, Colour], ...]) -> None:
    x = box.centre[0] - 80
    for name, colour in key:
        canvas.rect(Box(x, box.bottom - 15, 10, 10), colour, 2, FAINT if colour == BANDS["#"] else None)
        x += canvas.text(name, (x + 13, box.bottom - 10), TINY, MUTED) + 21


def _draw_ring(
    canvas: Canvas, box: Box, ring: Ring | Clearance, asked: str, ranges: tuple[Interval, ...], colour: Colour
) -> None:
    angles = sector_angles(ring)
    behind = max(0.3, *(-math.cos(edge) for edges in angles for edge in edges))
    reach = min(box.width / 2, box.height / (1 + behind))
    centre, body = (box.centre[0], box.centre[1] + reach * (1 - behind) / 2), reach * 0.22

    def band(sector: int, inner: float, outer: float, shade: Colour) -> None:
        """`inner` and `outer` are shares of the way from the robot's rim."""
        first, last = (edge + math.pi / 2 for edge in angles[sector])
        radii = (body + 3 + share * (reach - body - 3) for share in (inner, outer))
        canvas.polygon(wedge(centre, first, last, *radii), shade)

    levels = len(ring.thresholds)
    for place in range(len(asked)):
        sector, level = divmod(place, levels)  # the furthest threshold comes first
        further, nearer = asked[place - level : place + 1], asked[place : place - level + levels]
        symbol = "1" if "1" in nearer else "0" if "0" in further else "#"  # what is near is also within reach
        band(sector, 1 - (level + 1) / levels + 0.03, 1 - level / levels, BANDS[symbol])
    for sector, bounds in enumerate(ranges if ring.raw else ()):
        band(sector, 0, 1, BANDS["#"])
        low, high = (min(max(bound / ring.port.reals[sector].high, 0), 1) for bound in bounds)
        if (low, high) != (0, 1):
            band(sector, low, high, INPUT)
    draw_robot(canvas, centre, body, math.pi / 2, colour)


def _draw_neighbours(canvas: Canvas, box: Box, maze: Maze, asked: str, move: str) -> None:
    """Each neighbour has a stripe for each thing that may be there, or none if anything may."""
    cells, width = grid_of(box, 3, 3), len(asked) // len(DIRECTIONS)
    for number, (down, across) in enumerate(DIRECTIONS.values()):
        cell, pattern = cells[4 + 3 * down + across], asked[number * width :][:width]
        allowed = [symbol for symbol, code in maze.codes.items() if accepts(pattern, code)]
        draw_cell(canvas, cell, BANDS["#"])
        kinds = dict.fromkeys(GOLD if s in FOOD else SOLID if s in OBSTACLES else BANDS["0"] for s in allowed)
        for place, colour in enumerate(kinds if len(allowed) < len(maze.codes) else ()):
            stripe = (cell.width - 6) / len(kinds)
            canvas.rect(Box(cell.x + 3 + place * stripe, cell.y + 3, stripe, cell.height - 6), colour, 3)
    (x, y), side = cells[4].centre, cells[4].width
    if move in DIRECTIONS:
        down, across = DIRECTIONS[move]
        canvas.arrow([(x, y), (x + across * side * 0.75, y + down * side * 0.75)], OUTPUT, 3)
    canvas.disc((x, y), side * 0.24, INK)
