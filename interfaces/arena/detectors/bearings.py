"""Names for directions around a robot. Angles are degrees from its heading, positive to the left."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

_PLAIN = {
    "front": 0,
    "front-{}": 30,
    "{}-front": 60,
    "{}-side": 90,
    "{}-back": 120,
    "back-{}": 150,
    "back": 180,
}
_NUMBERED = re.compile(r"(left|right)-([\d.]+(?:e-\d+)?)")
_REPEAT = re.compile(r"-\d+$")


def middle_of(angles: Sequence[float]) -> float:
    """Halfway from the first of some neighbouring angles to the last, from -180 to 180."""
    span = sum(math.remainder(after - before, 360) for before, after in pairwise(angles))
    return round(math.remainder(angles[0] + span / 2, 360), 9)


def names_for(angles: Sequence[float]) -> list[str]:
    """Words such as "front-left" if they tell the angles apart, and otherwise "left-22.5".

    An angle that comes again is numbered: "back", "back-2".
    """
    names = [_plain_name(angle) for angle in angles]
    if len(set(names)) < len({angle % 360 for angle in angles}):
        names = [_plain_name(a) if abs(a) % 180 < 1e-9 else f"{_side(a)}-{abs(a):.4g}" for a in angles]
    seen: Counter[str] = Counter()
    for number, name in enumerate(names):
        seen[name] += 1
        names[number] = name if seen[name] == 1 else f"{name}-{seen[name]}"
    return names


def angle_of(name: str) -> float | None:
    """Roughly the angle that a name was made from."""
    if numbered := _NUMBERED.match(name):
        return float(numbered[2]) * (1 if numbered[1] == "left" else -1)
    angles = (sign * angle for angle in _PLAIN.values() for sign in (1, -1))
    return next((angle for angle in angles if _plain_name(angle) == _REPEAT.sub("", name)), None)


def _plain_name(angle: float) -> str:
    # Diagonals go to the name nearer the front or the back.
    name = min(_PLAIN, key=lambda name: abs(_PLAIN[name] - abs(angle)) - abs(_PLAIN[name] - 90) / 1000)
    return name.format(_side(angle))


def _side(angle: float) -> str:
    return "left" if angle > 0 else "right"
