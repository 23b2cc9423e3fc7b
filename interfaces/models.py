"""Real robots, as the keys that `robot.model` fills in. docs/robots.md gives the sources."""

from typing import Any, Literal

Model = Literal["e-puck", "khepera3", "thymio2", "turtlebot3", "jackal"]


def _robot(radius: float, speed: float, ring: dict[str, Any], wheels: dict[str, Any]) -> dict[str, Any]:
    detectors = [{"kind": "ring", **ring}, {"kind": "body"}]
    return {
        "radius": radius,
        "speed": speed,
        "detectors": detectors,
        "effectors": [{"kind": "wheels", **wheels}],
    }


# The small robots' turn rates are those of both wheels at top speed in opposite directions.
MODELS: dict[str, dict[str, Any]] = {
    "e-puck": _robot(
        radius=0.037,
        speed=0.128,
        ring={
            "angles": [142, 90, 45, 18, -18, -45, -90, -142],
            "range": 0.12,
            "thresholds": [0.08, 0.05, 0.025],
        },
        wheels={"turn": 288},
    ),
    "khepera3": _robot(
        radius=0.064,
        speed=0.405,
        ring={
            "angles": [180, 129, 77, 43, 13, -13, -43, -77, -141],
            "range": 0.25,
            "thresholds": [0.18, 0.12, 0.06],
        },
        wheels={"turn": 504},
    ),
    "thymio2": _robot(
        radius=0.08,
        speed=0.166,
        ring={
            "angles": [180, 40, 20, 0, -20, -40, -180],
            "offsets": [[0, 0.03], *[[0, 0]] * 5, [0, -0.03]],
            "range": 0.14,
            "thresholds": [0.13, 0.09, 0.06],
        },
        wheels={"turn": 202},
    ),
    "turtlebot3": _robot(
        radius=0.105,
        speed=0.22,
        ring={
            "beams": 360,
            "arc": 360,
            "sectors": 12,
            "range": 3.5,
            "thresholds": [0.3, 0.12],
            "noise": 0.01,
        },
        wheels={"turn": 158, "acceleration": [2.5, 180]},
    ),
    "jackal": _robot(
        radius=0.267,
        speed=2.0,
        ring={"beams": 720, "arc": 270, "sectors": 9, "range": 30, "thresholds": [0.8, 0.3]},
        wheels={"turn": 229, "acceleration": [20, 1432]},
    ),
}
