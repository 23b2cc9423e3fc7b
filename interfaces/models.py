"""Real robots, as the keys that `robot.model` fills in. docs/robots.md gives the sources."""

from typing import Any, Literal

Model = Literal["e-puck", "khepera3", "thymio2", "turtlebot3", "jackal"]


def _robot(ring: dict[str, Any], wheels: dict[str, Any], speed: float, **body: Any) -> dict[str, Any]:
    modules = {
        "detectors": [{"kind": "ring", **ring}, {"kind": "body"}],
        "effectors": [{"kind": "wheels", **wheels}],
    }
    return {"speed": speed, "wheel_speed": speed, **body, **modules}


# About its axle: a square back, and a front that is an arc of 0.08 m.
_THYMIO_LEFT = [[0.0752, 0.0274], [0.0693, 0.04], [0.058, 0.055], [-0.03, 0.055]]

# The small robots' turn rates are those of both wheels at top speed in opposite directions.
MODELS: dict[str, dict[str, Any]] = {
    "e-puck": _robot(
        radius=0.037,
        speed=0.128,
        track=0.0509,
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
        track=0.092,
        ring={
            "angles": [180, 129, 77, 43, 13, -13, -43, -77, -141],
            "range": 0.25,
            "thresholds": [0.18, 0.12, 0.06],
        },
        wheels={"turn": 504},
    ),
    "thymio2": _robot(
        points=[[0.08, 0], *_THYMIO_LEFT, *([x, -y] for x, y in reversed(_THYMIO_LEFT))],
        speed=0.166,
        track=0.094,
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
        track=0.1595,
        latency=0.1,
        ring={
            "beams": 360,
            "arc": 360,
            "sectors": 12,
            "offset": [-0.032, 0],
            "range": 3.5,
            "min_range": 0.12,
            "thresholds": [0.33, 0.15],
            "noise": 0.01,
        },
        wheels={"turn": 158, "acceleration": [2.5, 180]},
    ),
    "jackal": _robot(
        size=[0.458, 0.416],
        speed=2.0,
        track=0.563,
        latency=0.1,
        grip=0.48,
        ring={
            "beams": 720,
            "arc": 270,
            "sectors": 9,
            "offset": [0.055, 0],
            "range": 30,
            "thresholds": [1.2, 0.4],
        },
        wheels={"turn": 229, "acceleration": [20, 450]},
    ),
}
