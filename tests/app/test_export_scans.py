"""`from_scan` and `from_goal` take what real lidars and odometry give, the same in both languages."""

import math
import re
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest
from exported import call, in_c, in_python, learned
from hypothesis import given
from hypothesis import strategies as st

from animat.cfs.rulefile import parse_rules

pytestmark = pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")

CALLER = """
void observe(int count, const double *ranges, const double *given, double *out) {
    Controller controller; static Measurements measured; Observed observation[OBSERVATION_SIZE];
    float scan[2000];
    for (int i = 0; i < count; i++) scan[i] = ranges[i];
    controller_start(&controller);
    controller_from_scan(&measured, given[0], given[1], scan, count);
    %s
    controller_observe(&controller, &measured, observation);
    for (int i = 0; i < OBSERVATION_SIZE; i++) out[i] = observation[i];
}"""
GOAL = """controller_from_goal(&measured, given[2], given[3], given[4], given[5], given[6]);
    if (given[7]) measured.beacon_distance = given[7];"""


class Both:
    """One robot's export in both languages, which must agree on every observation."""

    def __init__(self, source, folder, keys=None):
        self.rules = rules = learned(source, folder / "learned.rules", 10, keys)
        self.has_goal = any(port.name == "beacon" for port in rules.layout.inputs)
        self.python, self.c = (
            in_python(rules)["Controller"](),
            in_c(rules, folder, CALLER % (GOAL * self.has_goal)),
        )

    def observe(self, first, increment, ranges, goal=(1, 0, 0, 0, 0), distance=0):
        ranges = np.array(ranges, np.float32)
        measured = self.python.from_scan(first, increment, ranges)
        if self.has_goal:
            measured |= self.python.from_goal(*goal) | ({"beacon_distance": distance} if distance else {})
        bits = self.python.observe(**measured)
        assert (
            call(self.c.observe, ranges, [first, increment, *goal, distance], np.zeros(len(bits))).tolist()
            == bits
        )
        return bits

    def words(self, *scan, port=0, **goal):
        ports = self.rules.layout.inputs
        bits = "".join(map(str, self.observe(*scan, **goal)))[sum(p.width for p in ports[:port]) :]
        return [words for words in ports[port].words(bits) if not words.endswith("clear")]


@pytest.fixture(scope="module")
def turtlebot(tmp_path_factory):
    return Both("turtlebot", tmp_path_factory.mktemp("turtlebot"))


@pytest.fixture(scope="module")
def seeker(tmp_path_factory):
    keys = {"robot.detectors": ["clearance", {"kind": "beacon", "bearings": [10, 35], "distances": [2]}]}
    return Both("goal", tmp_path_factory.mktemp("seeker"), keys)


SCANS = {  # the first angle and the increment in degrees, and the number of readings
    "from ahead": (0, 1, 360),
    "from behind": (-180, 0.25, 1440),
    "with both ends": (-180, 1, 361),
    "clockwise": (180, -0.9, 400),
    "partial": (-135, 270 / 719, 720),
    "partial and clockwise": (120, -2, 121),
    "coarse": (5, 10, 36),
}


@pytest.mark.parametrize("scan", SCANS.values(), ids=SCANS)
def test_a_post_is_seen_where_it_stands(turtlebot, scan):
    first, increment, count = scan
    angles = first + increment * np.arange(count)
    for bearing, sector in ((0, "front"), (30, "front-left"), (-90, "right-side"), (180, "back")):
        ranges = np.where(abs((angles - bearing + 180) % 360 - 180) <= 5, 0.3, np.inf)
        seen = [f"{sector} is near"] if ranges.min() < 1 else []
        assert turtlebot.words(math.radians(first), math.radians(increment), ranges) == seen


@pytest.mark.parametrize(("first", "count"), [(0, 360), (-math.pi, 360), (0.1, 503)])
def test_every_reading_is_read(turtlebot, first, count):
    increment = float(np.float32(math.tau / count))
    for ranges in np.where(np.eye(count), 0.15, 3.0)[:: 1 if first == 0 else 7]:
        assert 1 <= len(turtlebot.words(first, increment, ranges)) <= 2


@pytest.mark.parametrize("robot", ["turtlebot", "seeker"])
def test_too_close_is_touching_and_no_echo_is_clear(robot, request):
    both = request.getfixturevalue(robot)
    for nothing in (math.inf, math.nan, 0, -1):
        assert both.words(-0.1, 0.01, [nothing] * 21) == []
    assert both.words(0, 0.01, []) == []
    touching = both.observe(-0.1, 0.01, [-math.inf] * 21)
    assert sum(touching) > 1 and any(
        words.startswith("front is") for words in both.words(0, 0.01, [-math.inf])
    )
    with pytest.raises(ValueError, match="angle_increment"):
        both.python.from_scan(0, 0, [1.0])


@given(st.integers(0, 1000), st.floats(-7, 7), st.sampled_from([-0.3, -0.02, 0.005, 0.05]))
def test_both_languages_read_any_scan_alike(turtlebot, seeker, seed, first, increment):
    random = np.random.default_rng(seed)
    ranges = random.choice([*random.uniform(0.1, 4, 40), np.inf, np.nan, 0], random.integers(1, 200))
    turtlebot.observe(first, increment, ranges)
    seeker.observe(first, increment, ranges, random.uniform(-7, 7, 5).tolist())


def test_a_goal_is_a_point_seen_from_the_robots_odometry(seeker):
    def words(*goal, **more):
        return seeker.words(0, 0.1, [9], port=1, goal=goal, **more)

    assert words(5, 9, 5, 1, math.pi / 2) == ["target is ahead", "target distance is far"]
    assert words(-1, -0.5, 0, 0, math.pi + 4 * math.tau) == [
        "target is left 10 to 35",
        "target distance is within 2 m",
    ]
    assert words(0, -3, 0, 0, 0)[0] == "target is right past 35"
    for unseen in (-1, math.nan):
        assert words(1, 0, 0, 0, 0, distance=unseen) == ["target is out of range", "target distance is far"]


def test_the_manuals_ros_node_answers_a_scan_with_a_twist(turtlebot, monkeypatch):
    """ROS itself is not installed, so this checks the node only against stand-ins."""
    rules = parse_rules("1 IF front is not clear THEN turn left\n2 Always forward")
    ros, module = MagicMock(), in_python(rules.for_robot("holland", turtlebot.rules.layout))
    for name in (
        "rclpy",
        "rclpy.qos",
        "geometry_msgs",
        "geometry_msgs.msg",
        "sensor_msgs",
        "sensor_msgs.msg",
    ):
        monkeypatch.setitem(sys.modules, name, ros)
    monkeypatch.setitem(sys.modules, "controller", SimpleNamespace(**module))
    manual = (Path(__file__).parents[2] / "docs/export.md").read_text()
    exec(re.search(r"# node.py\n(.*?)```", manual, re.DOTALL)[1], {})
    node = ros.create_node.return_value
    for ahead, speeds in ((3.0, (0.22, 0)), (-math.inf, (0, math.radians(150)))):
        scan = SimpleNamespace(angle_min=0, angle_increment=math.tau / 360, ranges=[ahead] + [3.0] * 359)
        node.create_subscription.call_args.args[2](scan)
        (twist,) = node.create_publisher.return_value.publish.call_args.args
        assert (twist.linear.x, twist.angular.z) == speeds
