"""The simulator alone: against Box2D and ir-sim, and against itself as the world grows."""

import contextlib
import functools
import io
import math
import random
import tempfile
from pathlib import Path

import numpy as np
import willow
from box2d_robot import COMMANDS, DT, RADIUS, SPEED, TURN, Box2DRobot
from PIL import Image, ImageDraw
from table import Row
from timing import seconds

from animat.files.documents import to_yaml
from animat.scenarios import Simulation, load

SEEDS = range(3)
REACH = 3.0
LIDAR = {"detectors": [{"kind": "ring", "beams": 8, "sectors": 8, "arc": 360, "range": REACH, "raw": True}]}


def simulation(world, seed=0, controller="reflex", **keys):
    scenario = {"world": world, "seed": seed, "steps": 10**9, "controller": {"kind": controller}, **keys}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bench.yaml")
        path.write_text(to_yaml(scenario))
        return Simulation(load(path))


def step_cost(sim, steps=20_000):
    return seconds(lambda: sim.loop.run(steps)) / steps


def circles(count, side=10.0):
    """A square room, 5% covered."""
    diameter = 2 * math.sqrt(0.05 * side * side / count / math.pi)
    scatter = {"kind": "scatter", "shape": "circle", "count": count, "size": [diameter, diameter]}
    return {"size": [side, side], "obstacles": [scatter]}


def boxes(scale):
    """The reference room's density of boxes, in `scale` times its area."""
    side = 6 * math.sqrt(scale)
    return {"size": [side, side], "obstacles": [{"kind": "scatter", "count": 12 * scale}]}


class Box2DPeer(Box2DRobot):
    name, target, steps = "Box2D", 20, 1000

    def __init__(self, shapes, pose, angles):
        super().__init__(10, shapes, pose, angles, REACH)


class IrSimPeer:
    name, target, steps = "ir-sim", 500, 15

    def __init__(self, shapes, pose, angles):
        with contextlib.redirect_stdout(io.StringIO()):  # it lists the window systems that it cannot find
            import irsim

        lidar = {"name": "lidar2d", "number": 8, "angle_range": 1.75 * math.pi, "range_max": RADIUS + REACH}
        robot = {
            "kinematics": {"name": "diff"},
            "shape": {"name": "circle", "radius": RADIUS},
            "state": list(pose),
            "vel_max": [SPEED, TURN],
            "vel_min": [-SPEED, -TURN],
            "sensors": [lidar | {"offset": [0, 0, (angles[0] + angles[-1]) / 2]}],
        }
        walls = {"name": "linestring", "vertices": [[0, 0], [10, 0], [10, 10], [0, 10], [0, 0]]}
        obstacles = [{"shape": {"name": "circle", "radius": s.radius}, "state": [*s.at, 0]} for s in shapes]
        room = {"width": 10, "height": 10, "step_time": DT}
        scene = {
            "world": room,
            "robot": [robot],
            "obstacle": [*obstacles, {"shape": walls, "state": [0] * 3}],
        }
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "scene.yaml").write_text(to_yaml(scene))
            self.env = irsim.make(f"{folder}/scene.yaml", headless=True, log_level="CRITICAL")

    def step(self, speed, turn):
        self.env.step(np.array([[speed], [turn]]))
        return self.env.get_lidar_scan()["ranges"][::-1] - RADIUS


def peer_cost(kind, sim):
    """First check that the peer turns, drives and sees as we do, from the same start."""
    world, status, angles = sim.world, sim.world.statuses[0], sim.agents[0].detectors[0].angles.tolist()
    world.place(0, None)
    peer = kind(world.obstacles(), (status.x, status.y, status.heading), [math.radians(a) for a in angles])
    errors = []
    for speed, turn in COMMANDS + COMMANDS[:2]:
        world.turn(0, math.degrees(turn * DT))
        world.forward(0, speed * DT)
        errors.extend(np.abs(np.subtract(peer.step(speed, turn), [world.cast(0, a, REACH) for a in angles])))
    # ir-sim's circles are polygons, so a beam that grazes one can differ.
    assert np.quantile(errors, 0.9) < 0.01, f"{kind.name} sees another world"
    commands = random.Random(0).choices(COMMANDS, k=kind.steps)
    return seconds(lambda: [peer.step(*command) for command in commands], 3) / kind.steps


def against(kind, count):
    sims = [simulation(circles(count), seed, "random", robot=LIDAR) for seed in SEEDS]
    theirs, ours = np.median([(peer_cost(kind, sim), step_cost(sim)) for sim in sims], axis=0)
    work, peer = f"simulator, {count:,} circles, 8 beams", f"{kind.name}, {theirs * 1e6:,.0f} µs"
    return Row(work, f"{ours * 1e9:.0f} ns a step", peer, theirs / ours, kind.target)


def growth(work, small, large, robots=(1, 1), target=1.5):
    """A step's cost for each robot in a large world, over that in a small one."""
    costs = [
        [step_cost(build(seed), 20_000 // count) / count for build, count in zip((small, large), robots)]
        for seed in SEEDS
    ]
    before, after = np.mean(costs, axis=0)
    return Row(
        work, f"{after * 1e9:.0f} ns a step", f"{before * 1e9:.0f} ns", after / before, target, at_most=True
    )


def draw_map(path, scale):
    """Round and square blocks, one to every 3 square metres, on `scale` times 200 by 200 pixels of 5 cm."""
    side, rng = round(200 * math.sqrt(scale)), random.Random(scale)
    image = Image.new("L", (side, side), 255)
    pen = ImageDraw.Draw(image)
    for number in range(33 * scale):
        x, y, size = rng.uniform(0, side), rng.uniform(0, side), rng.uniform(3, 8)
        (pen.ellipse if number % 2 else pen.rectangle)((x - size, y - size, x + size, y + size), 0)
    image.save(path)
    return lambda seed: simulation({"map": {"file": str(path), "resolution": 0.05}}, seed)


def crowd(count):
    robots = {f"r{number}": {} for number in range(count)}
    return lambda seed: simulation(boxes(count), seed, robots=robots)


def wanderers(count):
    """Discs that bounce about a room of 100 m, so that few are near the robot."""
    discs = {"kind": "scatter", "shape": "circle", "count": count, "size": [0.4, 0.4], "speed": 0.3}
    return lambda seed: simulation({"size": [100, 100], "obstacles": [discs]}, seed)


def against_itself():
    rooms = [lambda seed, scale=scale: simulation(boxes(scale), seed) for scale in (1, 100)]
    yield growth("100 times the obstacles: 1,200 boxes", *rooms)
    with tempfile.TemporaryDirectory() as folder:
        maps = [draw_map(Path(folder, f"{scale}.png"), scale) for scale in (1, 100)]
        yield growth("100 times the map pixels: 4 million", *maps)
    yield growth("10 times the robots, each: 1,000", crowd(100), crowd(1000), (100, 1000), 1.3)
    yield growth("100 times the movers: 1,000", wanderers(10), wanderers(1000), target=15)
    paid = functools.partial(simulation, boxes(1) | {"food": 5}, robot={"reward": {"progress": 1}})
    yield growth("`progress` to 5 pieces of food, against `avoid` with the reflex", rooms[0], paid, target=2)


def headlines():
    return [against(Box2DPeer, 100), against(IrSimPeer, 100)]


def measure():
    yield from (against(Box2DPeer, 10), *headlines(), *against_itself(), *willow.measure())


if __name__ == "__main__":
    print(*measure(), sep="\n")
