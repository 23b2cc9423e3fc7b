"""Colours and type. The hues, from Okabe and Ito and from Paul Tol, suit colour-blind viewers."""

from typing import NamedTuple

Colour = tuple[int, int, int]

DESK = (238, 237, 232)
PAPER = (255, 255, 255)
FLOOR = (250, 249, 245)
RULED = (226, 226, 222)
FAINT = (176, 181, 189)
MUTED = (104, 112, 124)
INK = (32, 39, 51)
SOLID = (112, 123, 140)  # walls and obstacles

INPUT = (0, 114, 178)
INTERNAL = (176, 84, 150)
OUTPUT = (0, 140, 102)
HARM = (213, 94, 0)
CHANCE = (124, 112, 190)  # exploring, and what comes of it
GOLD = (230, 159, 0)  # food, rewards and payments
GOLD_INK = (150, 100, 0)

TAGS = {"input": INPUT, "internal": INTERNAL, "output": OUTPUT}
_ROBOTS = ((44, 52, 84), (204, 102, 119), (68, 170, 153), (153, 153, 51), (136, 34, 85), (102, 170, 221))
_COMMANDS = (OUTPUT, (221, 170, 51), (204, 102, 119), (51, 34, 136), (136, 204, 238), (153, 153, 51))


class Type(NamedTuple):
    face: str  # a font that ships with pygame_gui
    size: float

    @property
    def leading(self) -> float:
        """From one line to the next."""
        return self.size * 1.32


TITLE = Type("NotoSans-Bold", 18)
HEADING = Type("NotoSans-Bold", 14)
BODY = Type("NotoSans-Regular", 14)
SMALL = Type("NotoSans-Regular", 12.5)
STRONG = Type("NotoSans-Bold", 12.5)
TINY = Type("NotoSans-Regular", 11.5)
CODE = Type("FiraCode-Regular", 12)


def robot_colour(robot: int) -> Colour:
    return _ROBOTS[robot % len(_ROBOTS)]


def command_colour(command: int) -> Colour:
    return _COMMANDS[command % len(_COMMANDS)]


def tint(colour: Colour, strength: float, ground: Colour = PAPER) -> Colour:
    """The colour at strength 1, fading to the ground at 0."""
    red, green, blue = (round(b + (a - b) * strength) for a, b in zip(colour, ground))
    return red, green, blue
