"""A new kind of thing takes one file. It is then sensed, rewarded, saved, and drawn in window and report."""

from typing import Literal

import numpy as np
import pytest

from animat.app.report.trails import pictures
from animat.app.viewer.painter import Painter
from animat.interfaces.arena.tasks.plan import ThingSettings
from animat.interfaces.arena.tasks.things import Things
from animat.jit.state import bounded
from animat.scenarios import Simulation, load
from animat.scenarios.checkpoint import Checkpoint, save_checkpoint
from animat.scenarios.sweeps.portrait import scene_of


class Hare(Things):
    saved = ("hops",)

    hops: int = bounded(0, 1000)

    def touched(self, robot, thing):
        self.hops += 1
        self.place(thing, self.group.xs[thing] + self.settings.hop, self.group.ys[thing])


@pytest.fixture
def scenario(monkeypatch):
    monkeypatch.setattr(ThingSettings, "kinds", dict(ThingSettings.kinds))

    class HareSettings(ThingSettings):
        """It hops away when it is touched."""

        kind: Literal["hare"] = "hare"
        hop: float = 1.0

        def build(self, arena, stream):
            return Hare(self, arena, stream)

    robot = {"start": [1, 3, 0], "heading_noise": 0, "reward": {"forward": 0, "touch": {"hare": 7}}}
    return load(
        {
            "world": {"things": [{"kind": "hare", "label": "hare", "at": [2, 3], "hop": 1.5}]},
            "robot": robot | {"detectors": [{"kind": "beacon", "target": "hare"}]},
            "controller": {"kind": "fixed", "action": "forward"},
        }
    )


def test_a_new_kind_of_thing_joins_everything(scenario, tmp_path):
    simulation = Simulation(scenario)
    simulation.step(20)
    bus = simulation.agents[0].bus
    assert bus.layout.words(bus.messages()[0]) == ["hare is ahead"] and simulation.totals()["reward"] == 7

    save_checkpoint(simulation, tmp_path / "saved")
    resumed = Checkpoint.read(tmp_path / "saved").resume(scenario)
    assert (resumed.world.tasks[0].hops, resumed.world.tasks[0].group.xs[0]) == (1, 3.5)

    (svg,) = pictures(scenario, [scene_of(simulation, 0)])
    assert 'cx="3.5"' in str(svg) and ">hare<" in str(svg)
    shown = Painter(simulation).rgb_array((300, 300))
    simulation.do("change_things", label="hare", present=False)
    columns = np.flatnonzero((shown != Painter(simulation).rgb_array((300, 300))).any(axis=(0, 2)))
    assert columns.mean() == pytest.approx(300 * 3.5 / 6, abs=8)
