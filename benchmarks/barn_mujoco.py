"""Drive an exported Python controller through BARN's courses in MuJoCo. It imports nothing of Animat.

python benchmarks/barn_mujoco.py SOURCE CONTROLLER.py [--latency SECONDS] [--runs N] [--training]

SOURCE is as for barn_courses.py. The Jackal's sizes, masses and friction are those of Clearpath's URDF, and
its wheel controller's figures those of jackal_control. The gain of the wheels' servos is a guess.
"""

import argparse
import math
import runpy
from collections import Counter
from pathlib import Path

import barn_courses
import mujoco
import numpy as np
from mujoco import rollout

TICK, STEP, TIME_LIMIT = 0.004, 0.1, 100  # seconds
WHEEL_RADIUS, AXLES, SIDES = 0.098, (0.131, -0.131), (0.1878, -0.1878)
TRACK = 1.5 * 0.37559  # the controller makes up for skidding by taking the wheels to be further apart
ACCELERATION = np.array([20, 25])  # m/s^2 and radians/s^2
# Seen from above, the robot's front left quarter is these boxes: each one's centre, and half its size.
CHASSIS, WHEEL = ((0, 0), (0.21, 0.155)), ((AXLES[0], SIDES[0]), (WHEEL_RADIUS, 0.02))
LIDAR_AHEAD, LIDAR_REACH, BEAMS = 0.055, 5.0, np.radians(np.linspace(-135, 135, 720))

WHEELS = [(x, y) for x in AXLES for y in SIDES]
WHEEL_BODY = """<body pos="{0} {1} 0.0345"><joint name="{0} {1}" axis="0 1 0" armature="0.02"/>
<inertial pos="0 0 0" mass="0.477" diaginertia="0.0013 0.0024 0.0013"/>
<geom type="cylinder" size="0.098 0.02" zaxis="0 1 0" friction="0.5" contype="0"/></body>"""
JACKAL = f"""<mujoco><option timestep="{TICK}" integrator="implicitfast" cone="elliptic"/>
<worldbody><geom type="plane" size="0 0 1" friction="0.5"/><body pos="0 0 0.0635"><freejoint/>
<inertial pos="0.012 0.002 0.067" mass="16.523" diaginertia="0.3136 0.3922 0.4485"/>
{"".join(WHEEL_BODY.format(x, y) for x, y in WHEELS)}</body></worldbody>
<actuator>{"".join(f'<velocity joint="{x} {y}" kv="10"/>' for x, y in WHEELS)}</actuator></mujoco>"""


class Jackal:
    """MuJoCo moves it on an empty floor. Any touch ends a run, so the posts need not push back."""

    def __init__(self):
        self.model = mujoco.MjModel.from_xml_string(JACKAL)
        self.data, self.roller = mujoco.MjData(self.model), rollout.Rollout(nthread=0)
        self.mixing = np.array([[1, -math.copysign(TRACK / 2, y)] for _, y in WHEELS]).T / WHEEL_RADIUS

    def place(self, x, y, heading):
        self.state = np.concatenate(
            [[0], self.model.qpos0, np.zeros(self.model.nv)]
        )  # time, places, velocities
        self.state[[1, 2, 4, 7]], self.twist = (
            (x, y, math.cos(heading / 2), math.sin(heading / 2)),
            np.zeros(2),
        )
        self.drive(np.zeros(2), 25)  # It settles on its wheels.

    def drive(self, twist, ticks):
        """Ask for m/s and radians/s. Gives each tick's place and heading, as complex numbers."""
        most = np.outer(np.arange(1, ticks + 1) * TICK, ACCELERATION)
        twists = self.twist + np.clip(twist - self.twist, -most, most)
        states = self.roller.rollout(self.model, self.data, self.state, twists @ self.mixing)[0][0]
        self.state, self.twist = states[-1], twists[-1]
        x, y, _, w, i, j, k = states[:, 1:8].T
        places, headings = x + 1j * y, np.exp(1j * np.arctan2(2 * (w * k + i * j), 1 - 2 * (j * j + k * k)))
        self.place_now, self.heading = places[-1], headings[-1]
        return places, headings

    def scan(self, posts, radius):
        """The lidar's hits, ahead of the robot's centre and to its left."""
        seen = (posts - self.place_now) / self.heading - LIDAR_AHEAD
        seen = seen[abs(seen) < LIDAR_REACH + radius]
        # Only the beams on each side of a post's bearing can meet it.
        halves = np.arcsin(np.minimum(radius / abs(seen), 1))
        firsts, stops = (np.searchsorted(BEAMS, np.angle(seen) + side * halves) for side in (-1, 1))
        counts = stops - firsts
        beams = np.arange(counts.sum()) + np.repeat(stops - counts.cumsum(), counts)
        along = np.repeat(seen, counts) * np.exp(-1j * BEAMS[beams])
        ranges = np.full(len(BEAMS), np.inf)
        np.minimum.at(ranges, beams, along.real - np.sqrt(np.maximum(radius**2 - along.imag**2, 0)))
        hits = ranges[ranges <= LIDAR_REACH] * np.exp(1j * BEAMS[ranges <= LIDAR_REACH]) + LIDAR_AHEAD
        return list(zip(hits.real.tolist(), hits.imag.tolist()))


def touches(places, headings, posts, radius):
    seen = (posts[abs(posts - places[0]) < 1, None] - places) / headings
    return any(
        (
            np.hypot(
                np.maximum(abs(abs(seen.real) - x) - long, 0), np.maximum(abs(abs(seen.imag) - y) - wide, 0)
            )
            <= radius
        ).any()
        for (x, y), (long, wide) in (CHASSIS, WHEEL)
    )


def run(robot, controller, course, latency, heading):
    """How one run ends, and after how many seconds."""
    posts, radius = np.array([complex(x, y) for x, y, _ in course.cylinders]), course.cylinders[0][2]
    steps_late, ticks_late = divmod(round(latency / TICK), ticks := round(STEP / TICK))
    twists = [np.zeros(2)] * (steps_late + 1)
    robot.place(*barn_courses.START, heading)
    controller.reset()
    for step in range(round(TIME_LIMIT / STEP)):
        goal = (complex(*barn_courses.GOAL) - robot.place_now) / robot.heading
        if abs(goal) < 1:
            return "goal", step * STEP
        speed, turn_rate = controller.step(
            clearance_points=robot.scan(posts, radius),
            beacon_bearing=math.degrees(np.angle(goal)),
            beacon_distance=float(abs(goal)),
        )
        twists.append(np.array([speed, math.radians(turn_rate)]))
        for twist, length in ((twists[step], ticks_late), (twists[step + 1], ticks - ticks_late)):
            if length and touches(*robot.drive(twist, length), posts, radius):
                return "collision", step * STEP
    return "timeout", TIME_LIMIT


def check(controller, courses, latency=0.1, runs=1):
    """The shares of goals, collisions and time-outs, and the mean score. Repeats start a little askew."""
    robot, totals, random = Jackal(), Counter(), np.random.default_rng(0)
    for number in range(runs):
        for course in courses:
            heading = math.pi / 2 + random.uniform(-0.05, 0.05) * (number > 0)
            outcome, seconds = run(robot, controller, course, latency, heading)
            totals.update({outcome: 1, "score": course.score(seconds) * (outcome == "goal")})
    return [totals[name] / (runs * len(courses)) for name in ("goal", "collision", "timeout", "score")]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("controller", help="a file from `animat export --to python`")
    parser.add_argument("--latency", type=float, default=0.1, help="seconds")
    parser.add_argument("--runs", type=int, default=1, help="on each course")
    parser.add_argument(
        "--training", action="store_true", help="use 50 training courses, to try out a design"
    )
    given = parser.parse_args()
    numbers = barn_courses.TRAINING[2::5] if given.training else barn_courses.TEST
    exported = runpy.run_path(given.controller)["Controller"]()
    figures = check(exported, barn_courses.read(given.source, numbers), given.latency, given.runs)
    print("success {:.0%}, collision {:.0%}, time-out {:.0%}, score {:.3f}".format(*figures))
