"""Read the 300 courses of BARN, the Benchmark for Autonomous Robot Navigation, and write them as scenarios.

python benchmarks/barn_courses.py SOURCE FOLDER

SOURCE is `jackal_helper/worlds/` of Daffan/the-barn-challenge, or a tar archive of it.
"""

import argparse
import io
import tarfile
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

COURSES = range(300)
TEST = range(0, 300, 6)
TRAINING = [number for number in COURSES if number not in TEST]

START, GOAL = (-2.25, 3.0), (-2.25, 13.0)
# BARN has no walls but its cylinders. A room needs them, so they stand 2.5 m beyond the course and the goal.
SHIFT, ROOM = (7.0, 0.0), (9.5, 16.5)
TOP_SPEED = 2.0  # m/s


@dataclass(frozen=True)
class Course:
    number: int
    cylinders: list  # x, y and radius
    optimal_time: float

    def score(self, seconds):
        """Of a success, as the challenge scores it. A failure scores 0."""
        return self.optimal_time / min(max(seconds, 2 * self.optimal_time), 8 * self.optimal_time)

    def text(self):
        lines = [
            "world:",
            f"  size: {list(ROOM)}",
            f"  regions: [{{name: finish, at: {_shifted(*GOAL)}, radius: 1, goal: true}}]",
            "  obstacles:",
            *(f"    - {{kind: circle, at: {_shifted(x, y)}, radius: {r}}}" for x, y, r in self.cylinders),
            f"robot: {{start: {[*_shifted(*START), 90]}}}",
        ]
        return "\n".join(lines) + "\n"


def _shifted(x, y):
    return [round(x + SHIFT[0], 6), round(y + SHIFT[1], 6)]


def read(source, numbers=COURSES):
    if source.is_dir():
        files = {path.name: path.read_bytes() for path in source.rglob("*_*.*")}
    else:
        with tarfile.open(source) as archive:
            files = {
                Path(item.name).name: archive.extractfile(item).read() for item in archive if item.isfile()
            }
    return [
        Course(n, _cylinders(files[f"world_{n}.world"]), _optimal_time(files[f"path_{n}.npy"]))
        for n in numbers
    ]


def _cylinders(sdf):
    found = set()
    for model in ElementTree.fromstring(sdf).findall("world/model"):
        if radius := model.findtext("link/collision/geometry/cylinder/radius"):
            x, y, *_ = map(float, model.findtext("pose").split())
            found.add((x, y, float(radius)))
    return sorted(found)


def _optimal_time(npy):
    """The reference path is in grid cells, and is used only for its length."""
    path = np.vstack([START, np.load(io.BytesIO(npy)) * 0.15 + (-4.575, 5.075), GOAL])
    return float(np.hypot(*np.diff(path, axis=0).T).sum()) / TOP_SPEED


def write(courses, folder):
    """Into `training/` and `test/`. Gives each course's file by its number."""
    files = {}
    for course in courses:
        files[course.number] = file = (
            folder / ("test" if course.number in TEST else "training") / f"{course.number}.yaml"
        )
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(course.text())
    return files


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    write(read(arguments.source), arguments.folder)
