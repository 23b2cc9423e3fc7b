"""What a step costs with things, a load and a battery."""

from table import Row
from timing import seconds

from animat.scenarios import Simulation, load

THINGS = {
    "world.things": [
        {"label": "light", "moves": "wander"},
        {"label": "depot"},
        {"label": "parcel", "carry_to": "depot"},
    ],
    "world.levels": [{"name": "battery", "refill_at": "depot", "on_empty": "continue"}],
    "robot.detectors": ["ring", "body", "level", {"kind": "beacon", "target": "errand"}],
    "robot.reward": {"near": {"light": 1}, "towards": {"errand": 1}},
}


def step_seconds(name, keys=None, steps=20_000):
    """A step of the first 20,000, while the robot learns."""
    scenario = load(name, {"expect": [], **(keys or {})})
    simulations = [Simulation(scenario) for _ in range(5)]
    return seconds(lambda: simulations.pop().step(steps)) / steps


def measure():
    plain, busy = (step_seconds("avoid", keys | {"controller.kind": "reflex"}) for keys in ({}, THINGS))
    work, against = (
        "a wandering light, a load and a battery",
        f"`avoid` with the reflex, {plain * 1e9:.0f} ns",
    )
    yield Row(work, f"{busy * 1e9:.0f} ns a step", against, busy / plain, 2, at_most=True)
