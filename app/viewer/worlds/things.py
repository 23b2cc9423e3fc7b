"""Labelled things, the loads that robots carry, and the gauges of their levels."""

from collections.abc import Mapping, Sequence

from animat.app.viewer.drawing.camera import Camera
from animat.app.viewer.drawing.canvas import CENTRE, Box, Canvas, Point
from animat.app.viewer.theme import FLOOR, GOLD, HARM, INK, INPUT, INTERNAL, OUTPUT, PAPER, TINY, Colour, tint
from animat.interfaces.arena.errands.errands import Sighting

SMALLEST_THING = 3.0
LOW = 0.25  # a gauge under this has the colour of harm
_COLOURS = (GOLD, OUTPUT, INTERNAL, INPUT)


def draw_things(canvas: Canvas, camera: Camera, things: Sequence[Sighting]) -> None:
    """Those on the floor. The first of each label is named, and a moving one shows what counts as near."""
    colours, named = _colours(things), set()
    for thing in things:
        if thing.carrier is not None:
            continue
        settings, centre = thing.settings, camera.to_canvas(thing.x, thing.y)
        colour, radius = colours[settings.label], max(settings.radius * camera.metre, SMALLEST_THING)
        if thing.moves != "stand" and settings.total <= 3:
            canvas.disc(centre, settings.near * camera.metre, tint(colour, 0.45, FLOOR), hollow=1)
        if settings.carry_to:
            _box(canvas, centre, radius, colour)
        elif thing.moves == "stand":
            canvas.disc(centre, radius, tint(colour, 0.25, FLOOR))
            canvas.disc(centre, radius, colour, hollow=2)
        else:
            canvas.disc(centre, radius, colour)
        if settings.label not in named:
            named.add(settings.label)
            canvas.text(
                settings.label, (centre[0], centre[1] + radius + 9), TINY, tint(INK, 0.4, colour), CENTRE
            )


def draw_burdens(
    canvas: Canvas,
    centre: Point,
    radius: float,
    robot: int,
    things: Sequence[Sighting],
    levels: Mapping[str, float],
) -> None:
    """A robot's load on its back, and a gauge above it for each level."""
    for thing in things:
        if thing.carrier == robot:
            _box(canvas, centre, max(0.55 * radius, SMALLEST_THING), _colours(things)[thing.settings.label])
    for row, level in enumerate(levels.values()):
        track = Box(centre[0] - 14, centre[1] - radius - 10 - 7 * row, 28, 5)
        canvas.rect(track.inset(-1), PAPER, 3)
        canvas.bar(track, level, HARM if level < LOW else OUTPUT)


def _box(canvas: Canvas, centre: Point, radius: float, colour: Colour) -> None:
    canvas.rect(Box(*centre, 0, 0).inset(-0.85 * radius), colour, 2, tint(INK, 0.4, colour))


def _colours(things: Sequence[Sighting]) -> dict[str, Colour]:
    """Chasers have the colour of harm, and the other labels take the rest in turn."""
    chasing = {thing.settings.label: thing.moves == "chase" for thing in things}
    others = [label for label, chases in chasing.items() if not chases]
    return dict.fromkeys(chasing, HARM) | {
        label: _COLOURS[n % len(_COLOURS)] for n, label in enumerate(others)
    }
