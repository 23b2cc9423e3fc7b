"""What rules assume of their robot, in words, from what its ports record."""

import textwrap
from typing import Any

from animat.cfs.layout import Layout, Port

_RECKONING = ("motions", "changes", "pending", "box", "spare", "steps", "hold", "squeeze", "horizons")
# Those that are None are tables, which the file has as code.
_PHRASES = {
    "dt": "one decision every {} s",
    "latency": "a command takes effect {} s after sensing",
    "acceleration": "acceleration of at most {} in m/s^2 and, for turning, degrees/s^2",
    "grip": "a grip of {} g",
    "radius": "a robot of radius {} m",
    "outline": "corners at {} m from its axle",
    "offset": "mounted at {} m",
    "at": "mounted at {} m",
    "angles": "at {} degrees",
    "directions": "looking towards {} degrees",
    "cone": "cones {} degrees wide",
    "margin": "{} m to spare",
    "speeds": "commands of {} in m/s and degrees/s",
    "range": "a reach of {} m",
    "axle": "an axle {} m behind its centre",
    "wheel_speed": "wheels of at most {} m/s",
    "track": "wheels {} m apart",
    "commands": "steered as {} in m/s and degrees",
    "steering_rate": "steering at {} degrees/s",
    "straight_after": "each command held for {} s, and then straight on",
    "wheelbase": "a wheelbase of {} m",
} | dict.fromkeys(("firsts", "rims", "spans", *_RECKONING))
_UNSTATED = {"latency": "a command takes effect at once", "acceleration": "its motors change speed at once"}
_MOST_LISTED = 16


def assumptions(layout: Layout) -> list[str]:
    """Lines for a comment."""
    lines = [
        "What the rules assume. Places are (ahead, to the left) of the centre, and angles are to the left."
    ]
    for port in (*layout.inputs, *layout.outputs):
        if facts := _facts(port):
            lines += textwrap.wrap(f"- {port.name}: {'; '.join(facts)}.", 108, subsequent_indent="  ")
    return lines


def _facts(port: Port) -> list[str]:
    recorded = {key: value for key, value in {**port.details, **port.meaning}.items() if value is not None}
    if "outline" in recorded and not recorded.get("radius"):
        recorded.pop("radius", None)
    if "angles" in recorded:
        recorded.pop("directions", None)
    phrases = ((_PHRASES.get(key, "{1} {0}"), key, value) for key, value in recorded.items())
    facts = [phrase.format(_shown(value), key) for phrase, key, value in phrases if phrase and value != []]
    return facts + [words for key, words in _UNSTATED.items() if "dt" in recorded and key not in recorded]


def _shown(value: Any) -> str:
    if not isinstance(value, list):
        return f"{value:.4g}" if isinstance(value, float) else str(value)
    if len(value) > _MOST_LISTED and not isinstance(value[0], list):
        return f"({_shown(value[0])}, {_shown(value[1])}, ..., {_shown(value[-1])})"
    return f"({', '.join(map(_shown, value))})"
