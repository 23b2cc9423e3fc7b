"""A shrunk failure as a test: a scenario that stands alone, and fails until the controller is mended."""

import itertools
import math
import os
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from animat.files.documents import Key, to_yaml
from animat.files.writing import write_text
from animat.interfaces.metrics import WINDOW
from animat.scenarios.hunting.lookout import LONGEST
from animat.scenarios.hunting.player import Player, Trouble
from animat.scenarios.hunting.scenes import Bench, Data, Scene, noises
from animat.scenarios.hunting.search import Failure
from animat.scenarios.hunting.shrinking import SPARE, Shrinker
from animat.scenarios.hunting.wording import describe
from animat.scenarios.spec.paths import names_a_file

_STEPS = 100  # that a robot has to get away, or to reach a goal that is near
_SAME_BEARING = 25  # degrees
_LAST = 50  # steps in which a robot that is not stuck moves


@dataclass(frozen=True)
class Finding:
    cause: str
    words: str
    data: Data  # the scenario
    bearing: float  # of a collision
    noisy: bool  # It needs the robot's noise.
    shared: bool  # the reflex fails there too, so the robot's senses may be more at fault than its controller

    @property
    def size(self) -> tuple[int, int]:
        """Its steps and obstacles. Tests of up to 100 steps and 3 obstacles are all small."""
        return max(self.data["steps"], _STEPS), max(len(self.data["world"]["obstacles"]), 3)

    @property
    def rank(self) -> tuple[bool, bool]:
        """The plainest failures have the least."""
        return self.shared, self.size > (_STEPS, 3)

    def repeats(self, other: "Finding") -> bool:
        """Whether it has the same cause, or is much the same collision on the other side."""
        mirrored = self.cause.replace("left", "right") == other.cause.replace("left", "right")
        return self.cause == other.cause or (mirrored and abs(self.bearing + other.bearing) <= _SAME_BEARING)

    def write(self, folder: Path) -> Path:
        """Under a new name, unless an earlier hunt has written this very test."""
        lines = textwrap.wrap(self.words, 108)
        text = "".join(f"# {line}\n" for line in lines) + to_yaml(_relative(self.data, folder))
        for number in itertools.count(1):
            path = folder / f"{self.cause}{f'-{number}' * (number > 1)}.scenario.yaml"
            if not os.path.lexists(path):
                write_text(path, text)
            if path.is_file() and path.read_bytes() == text.encode():
                break
        return path


def finding_from(failure: Failure, bench: Bench) -> Finding | None:
    """None if the failure does not come again in a scenario of its own."""
    shrinker = Shrinker(bench, failure)
    for scene in filter(None, (shrinker.shrunk(), failure.scene)):
        player = bench.set_up(scene, built=True)
        trouble = player and player.trouble(LONGEST)
        if player and trouble and trouble.cause == failure.trouble.cause:
            words = describe(player, trouble)
            steps, expectation = _demand(bench, scene, trouble, player)
            words += " The built-in reflex copes here." * shrinker.witnessed
            words += " The built-in reflex fails here too." * (not failure.witnessed)
            data = bench.scenario_of(scene).typed.document().data
            data = {key: value for key, value in data.items() if (key, value) != ("seed", 0)}
            moment = 0 if trouble.outcome == "missed-goal" else max(trouble.onset - 1, 0)
            rest = {"expect": [expectation], "tour": [{"at": moment, "note": words}]}
            noisy = any(noises(bench.scenario, scene.keys))
            return Finding(
                trouble.cause,
                words,
                {"steps": steps} | data | rest,
                trouble.bearing,
                noisy,
                not failure.witnessed,
            )
    return None


def _demand(bench: Bench, scene: Scene, trouble: Trouble, failed: Player) -> tuple[int, Data]:
    """A test's length and expectation: the least that rules this failure out."""
    if trouble.outcome == "collision":
        return _rounded_up(trouble.onset + 1), {"metric": "collisions", "at_most": 0}
    if trouble.outcome == "missed-goal":
        steps = max(_STEPS, _rounded_up(3 * trouble.onset + 30)) if trouble.onset else len(failed.path)
        return min(steps, scene.ground.get("time_limit", steps)), {"metric": "success_rate", "above": 0}
    steps = max(_STEPS, _rounded_up(trouble.onset + _LAST + SPARE))
    player = bench.set_up(scene)
    assert player
    if trouble.manner != "circling":
        before = _count(player, steps - _LAST, "distance")
        least = _count(player, steps, "distance") - before + 5 * player.stride
        return steps, {"metric": "distance", "last": _LAST, "at_least": float(f"{least:.2g}")}
    # A wide circle takes long to tell from a robot that roams.
    while True:
        steps = steps if steps < WINDOW else WINDOW * math.ceil(steps / WINDOW)
        cells, witness = _count(player, steps, "cells"), bench.set_up(scene, witness=True)
        if steps >= WINDOW or not witness or _count(witness, steps, "cells") > cells + 1:
            return steps, {"metric": "cells", "above": round(cells)}
        steps = min(2 * steps, WINDOW)


def _count(player: Player, step: int, counter: str) -> float:
    player.lookout.referee.final = False
    player.stage.step(step - player.stage.steps)
    return float(player.world.counts[0, player.world.counters.index(counter)])


def _rounded_up(steps: int) -> int:
    return SPARE * math.ceil(steps / SPARE)


def _relative(data: Any, folder: Path, key: Key = ()) -> Any:
    """Name files from the test's own folder, so that it works in any clone of the project that holds both."""
    if isinstance(data, dict):
        return {name: _relative(item, folder, (*key, name)) for name, item in data.items()}
    if isinstance(data, str) and names_a_file(key):
        file, folder = Path(data).resolve(), folder.resolve()
        return Path(os.path.relpath(file, folder)).as_posix() if file.parts[:2] == folder.parts[:2] else data
    return data
