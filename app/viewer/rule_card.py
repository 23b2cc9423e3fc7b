"""The selected rule in full, with a diagram of what it looks for around the robot."""

import math

from animat.app.viewer.arena_picture import draw_robot, sector_angles
from animat.app.viewer.bus_cards import BIT_ROW, bits_height, draw_bits
from animat.app.viewer.canvas import CENTRE, RIGHT, Box, Canvas, Point, towards, wedge
from animat.app.viewer.census import GONE, Census, Wording
from animat.app.viewer.panel import Panel
from animat.app.viewer.task_pictures import draw_cell, grid_of
from animat.app.viewer.theme import (
    BODY,
    DESK,
    FAINT,
    GOLD,
    HEADING,
    INK,
    INPUT,
    MUTED,
    OUTPUT,
    PAPER,
    SMALL,
    SOLID,
    TAGS,
    TINY,
    Colour,
    robot_colour,
    tint,
)
from animat.cfs.holland import notation as holland
from animat.cfs.layout import Layout, Port, accepts
from animat.cfs.xcs import notation as xcs
from animat.interfaces.arena.ring import Ring
from animat.interfaces.tasks.maze import MazeWorld
from animat.sim.maze import DIRECTIONS

BANDS = {"1": INPUT, "0": tint(INPUT, 0.22), "#": tint(DESK, 0.8)}
RING_KEY = (("blocked", BANDS["1"]), ("clear", BANDS["0"]), ("any", BANDS["#"]))
MAZE_KEY = (("wall", SOLID), ("empty", BANDS["0"]), ("food", GOLD))
MOVES = {"forward": 90, "turn left": 150, "turn right": 30}  # degrees, with the robot facing up


class RuleCard(Panel):
    def press(self, point: Point, button: int) -> None:
        self.session.selected = None

    def draw(self, canvas: Canvas) -> None:
        box, rules, rule = canvas.box.inset(8, 4), self.session.rules(), self.session.selected or 0
        canvas.text(f"Rule #{rule}", (box.x, box.y + 12), HEADING)
        canvas.text("Esc closes", (box.right, box.y + 12), TINY, MUTED, RIGHT)
        slot = rules.slot(rule) if rules else None
        flow = self.session.flow()
        words = next((bidder.words for bidder in flow.bidders if bidder.rule == rule), GONE) if flow else GONE
        figures = "It has been removed."  # yet if it is on the bus, it may be the very culprit
        if rules and slot is not None:
            words = words if words.text else rules.words(slot)
            figures = ", ".join(f"{name} {rules.cell(name, slot)}" for name in rules.columns)
        if not (rules and words.text):
            canvas.text("It has been removed.", box.centre, BODY, MUTED, CENTRE)
            return
        body = box.below(28)
        side = min(1.3 * body.height, body.width * 0.42)
        if self._diagram(canvas, Box(body.right - side, body.y, side, body.height), rules, words):
            body = body._replace(width=body.width - side - 10)
        patterns = _patterns(rules.kind, words.text, rules.layout)
        height = sum(bits_height(len(tag + bits), body.width - 34) for _, tag, bits, _ in patterns)
        room = body._replace(height=max(body.height - height - 38, 33))
        body = body.below(canvas.paragraph(words.sentence, room, SMALL) + 5)
        for label, tag, bits, role in patterns:
            row = Box(body.x + 34, body.y, body.width - 34, bits_height(len(tag + bits), body.width - 34))
            canvas.text(label, (body.x, body.y + BIT_ROW / 2 - 1), TINY, MUTED)
            draw_bits(canvas, row, tag, bits, TAGS[role])
            body = body.below(row.height)
        canvas.paragraph(figures, body.below(2), TINY, MUTED)

    def _diagram(self, canvas: Canvas, box: Box, rules: Census, words: Wording) -> bool:
        world = self.session.simulation.world
        ring = next((d for d in self.session.agent.detectors if isinstance(d, Ring)), None)
        area = box._replace(height=box.height - 20)
        if ring:
            asked, ranges = _asked_of(ring.row, rules.kind, words.text, rules.layout)
            _draw_ring(canvas, area, ring, asked, ranges, words.deed)
        elif isinstance(world, MazeWorld):
            asked, _ = _asked_of(0, rules.kind, words.text, rules.layout)
            _draw_neighbours(canvas, area, world.observation, asked, words.deed)
        else:
            return False
        key, x = RING_KEY if ring else MAZE_KEY, box.centre[0] - 80
        for name, colour in (("in range", INPUT), RING_KEY[2]) if ring and ring.raw else key:
            canvas.rect(Box(x, box.bottom - 15, 10, 10), colour, 2, FAINT if colour == BANDS["#"] else None)
            x += canvas.text(name, (x + 13, box.bottom - 10), TINY, MUTED) + 21
        return True


def _patterns(kind: str, text: str, layout: Layout) -> list[tuple[str, str, str, str]]:
    """Each part of a rule as its label, tag, bits and role."""
    if kind == "xcs":
        parts = xcs.parse(text)
        sides = (("if", "", parts.condition, "input"), ("then", "", parts.action, "output"))
        return [side for side in sides if side[2]]
    rule, split = holland.parse(text), layout.tag_width
    rows: list[tuple[str, str, str, str]] = []
    labels = ["if", *("not" if condition.negated else "and" for condition in rule.conditions[1:]), "then"]
    for label, pattern in zip(labels, (*(condition.pattern for condition in rule.conditions), rule.action)):
        port = layout.port_of(pattern) or Port("any", "internal")
        rows.append((label, pattern[:split], pattern[split:][: port.width or None], port.role))
    return rows


def _asked_of(detector: int, kind: str, text: str, layout: Layout) -> tuple[str, tuple[xcs.Interval, ...]]:
    """What a rule requires of one detector's bits and reals. Negated conditions are left out."""
    port, earlier = layout.inputs[detector], layout.inputs[:detector]
    if kind == "xcs":
        parts = xcs.parse(text)
        bits, reals = sum(p.width for p in earlier), sum(len(p.reals) for p in earlier)
        return parts.condition[bits:][: port.width], parts.intervals[reals:][: len(port.reals)]
    asked = "#" * port.width
    for condition in holland.parse(text).conditions:
        if not condition.negated and condition.pattern.startswith(layout.tag(detector)):
            asked = "".join(
                a if b == "#" else b for a, b in zip(asked, condition.pattern[layout.tag_width :])
            )
    return asked, ()


def _draw_ring(
    canvas: Canvas, box: Box, ring: Ring, asked: str, ranges: tuple[xcs.Interval, ...], deed: str
) -> None:
    angles = sector_angles(ring)
    behind = max(0.3, *(-math.cos(edge) for edges in angles for edge in edges))
    reach = min(box.width / 2, box.height / (1 + behind))
    centre, body = (box.centre[0], box.centre[1] + reach * (1 - behind) / 2), reach * 0.22

    def band(sector: int, inner: float, outer: float, colour: Colour) -> None:
        """`inner` and `outer` are shares of the way from the robot's rim."""
        first, last = (edge + math.pi / 2 for edge in angles[sector])
        radii = (body + 3 + share * (reach - body - 3) for share in (inner, outer))
        canvas.polygon(wedge(centre, first, last, *radii), colour)

    levels = len(ring.thresholds)
    for place in range(len(asked)):
        sector, level = divmod(place, levels)  # the furthest threshold comes first
        further, nearer = asked[place - level : place + 1], asked[place : place - level + levels]
        symbol = "1" if "1" in nearer else "0" if "0" in further else "#"  # what is near is also within reach
        band(sector, 1 - (level + 1) / levels + 0.03, 1 - level / levels, BANDS[symbol])
    for sector, bounds in enumerate(ranges if ring.raw else ()):
        band(sector, 0, 1, BANDS["#"])
        low, high = (min(max(bound / ring.beams.reach, 0), 1) for bound in bounds)
        if (low, high) != (0, 1):
            band(sector, low, high, INPUT)
    if deed in MOVES:
        shaft = [centre, towards(centre, -math.radians(MOVES[deed]), reach * 0.62)]
        canvas.arrow(shaft, PAPER, 5)
        canvas.arrow([centre, towards(centre, -math.radians(MOVES[deed]), reach * 0.62 - 3)], OUTPUT, 3)
    draw_robot(canvas, centre, body, math.pi / 2, robot_colour(0))


def _draw_neighbours(canvas: Canvas, box: Box, port: Port, asked: str, deed: str) -> None:
    """Each neighbour has a stripe for each thing that may be there, or none if anything may."""
    cells = grid_of(box, 3, 3)
    for (down, across), (field, pattern) in zip(DIRECTIONS.values(), port.split(asked)):
        cell = cells[4 + 3 * down + across]
        allowed = [words for bits, words in field.values if accepts(pattern, bits)]
        draw_cell(canvas, cell, BANDS["#"])
        kinds = dict.fromkeys(
            GOLD if "food" in w else SOLID if "obstacle" in w else BANDS["0"] for w in allowed
        )
        for number, colour in enumerate(kinds if len(allowed) < len(field.values) else ()):
            width = (cell.width - 6) / len(kinds)
            canvas.rect(Box(cell.x + 3 + number * width, cell.y + 3, width, cell.height - 6), colour, 3)
    (x, y), side = cells[4].centre, cells[4].width
    if deed in DIRECTIONS:
        down, across = DIRECTIONS[deed]
        canvas.arrow([(x, y), (x + across * side * 0.75, y + down * side * 0.75)], OUTPUT, 3)
    canvas.disc((x, y), side * 0.24, INK)
