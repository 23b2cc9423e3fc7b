"""Files that the tests of sweeps share."""

import csv
import json
from pathlib import Path

from PIL import Image

from animat.jit.random import Stream
from animat.scenarios import load, run

# It misbehaves as told: in every run, or only in those that it is told by their first random number.
TRICKY = """\
import os, signal, sys, time
from pathlib import Path
from animat.interfaces.plugins import Controller

class Tricky(Controller):
    kind = "tricky"
    stateless = True

    def __init__(self, does="nothing", draw=None, log=None):
        self.does, self.draw, self.log, self.begun = does, draw, log, False
        if does == "exit_early":
            os._exit(3)

    def decide(self, senses):
        if not self.begun:
            self.begun, draw = True, self.random.below(10**9)
            if self.log:
                with open(self.log, "a") as log:
                    print(draw, os.getpid(), file=log)
            if self.draw in (None, draw):
                self.misbehave()
        return "forward"

    def misbehave(self):
        print("noise from a plug-in")
        if self.does == "raise":
            raise RuntimeError("=<b>broken</b>")
        if self.does == "quit":
            sys.exit(4)
        if self.does == "exit":
            os._exit(3)
        if self.does == "die_once" and not Path(self.log + ".died").exists():
            Path(self.log + ".died").touch()
            os.kill(os.getpid(), signal.SIGTERM)
        while self.does == "hang" and not Path(self.log + ".go").exists():
            time.sleep(0.05)
"""


def draw_of(seed):
    """What tells the tricky plug-in that it is in the run of this seed."""
    return int(Stream(seed, "robot/controller").below(10**9))


def write_project(folder):
    """A scenario that reads a ROS map, its image in another folder, and a rule file."""
    (folder / "maps").mkdir(parents=True)
    image = Image.new("L", (40, 30), 255)
    image.paste(0, (15, 10, 20, 20))
    image.save(folder / "room.png")
    (folder / "maps/room.yaml").write_text(
        "image: ../room.png\nresolution: 0.1\norigin: [-1, 2, 0.3]\noccupied_thresh: 0.65\nfree_thresh: 0.2\n"
    )
    run(load("avoid", {"steps": 500}), save_rules=folder / "start.rules")
    (folder / "mapped.yaml").write_text(
        "steps: 1500\nworld: {map: maps/room.yaml}\ncontroller: {rules: start.rules}\n"
    )
    return folder / "mapped.yaml"


def rows(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def lines(outcome):
    return [json.loads(line) | {"seconds": 0} for line in outcome.out.splitlines()]
