"""The colours of an arena's figures, for the window and the report alike."""

from collections.abc import Callable
from typing import NamedTuple

from animat.app.viewer.theme import (
    FLOOR,
    GOLD,
    HARM,
    INK,
    INPUT,
    INTERNAL,
    OUTPUT,
    SOLID,
    Colour,
    robot_colour,
    tint,
)
from animat.interfaces.arena.world.figures import Figure
from animat.sim.geometry.shapes import Outline

_THINGS = (GOLD, OUTPUT, INTERNAL, INPUT)
_MARKINGS = (tint(INK, 0.6), *(tint(colour, 0.55) for colour in (HARM, INPUT, OUTPUT, INTERNAL)))


class Look(NamedTuple):
    outline: Outline
    fill: Colour | None
    edge: Colour | None  # only discs have one
    ink: Colour  # of its name
    named_inside: bool  # or else below


def look_of(figure: Figure, colour_of: Callable[[int], Colour] = robot_colour) -> Look:
    role, tone, outline = figure.role, figure.tone, figure.outline
    own = HARM if role == "chaser" or tone < 0 else _THINGS[tone % len(_THINGS)]
    colour = {
        "marking": _MARKINGS[tone % len(_MARKINGS)],
        "region": tint(SOLID, 0.4),
        "goal": GOLD,
        "own goal": colour_of(tone),
        "obstacle": SOLID,
        "mover": tint(INK, 0.8, SOLID),
    }.get(role, own)
    ink = tint(INK, 0.4, colour)
    if role in ("region", "goal", "own goal"):
        return Look(outline, tint(colour, 0.3, FLOOR), None, ink, True)
    if role in ("load", "carried"):  # a parcel is a square
        (x, y), half = outline.points[0], 0.85 * outline.radius
        outline = Outline(((-half, -half), (half, -half), (half, half), (-half, half))).shifted(x, y)
    fill = None if role == "reach" else tint(colour, 0.25, FLOOR) if role == "place" else colour
    edge = {"reach": tint(colour, 0.45, FLOOR), "place": colour, "puck": INK, "lamp": ink}.get(role)
    return Look(outline, fill, edge, ink, False)
