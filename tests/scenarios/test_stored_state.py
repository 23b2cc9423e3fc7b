"""A run survives copying, rewinding, and changes to the product's own classes and defaults."""

import copy
import math
import pickle
import threading
from pathlib import Path

import pytest

from animat.interfaces.arena.tasks.reward import ArenaRewardSettings
from animat.scenarios import InputError, Simulation, load, run
from animat.scenarios.checkpoint import Checkpoint, save_checkpoint
from animat.sim.bodies.robot import Robot

BUSY = Path(__file__).with_name("busy.yaml")
STORED = Path(__file__).parents[1] / "stored"


def end_of(simulation):
    simulation.step(simulation.scenario.steps - simulation.steps)
    return simulation.result().model_dump(exclude={"seconds"})


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda run: pickle.loads(pickle.dumps(run))])
@pytest.mark.parametrize("source", [BUSY, "woods", "frog"])
def test_a_copy_goes_on_as_the_original(source, duplicate):
    original = Simulation(load(source, {"steps": 3000}))
    original.step(1250)
    twin = duplicate(original)
    assert end_of(twin) == end_of(original)


def test_snapshots_restore_in_place_in_any_order():
    simulation, snapshots = Simulation(load(BUSY)), []
    for steps in (0, 399, 1, 750, 1500):
        simulation.step(steps)
        snapshots.append(simulation.snapshot())
    unbroken = end_of(simulation)
    for number in (4, 0, 3, 1, 2):
        simulation.restore(snapshots[0])
        simulation.do("swap_wheels")  # another future, which must leave no trace
        simulation.step(2100)
        simulation.restore(snapshots[number])
        assert end_of(simulation) == unbroken


def test_a_new_field_on_the_robot_needs_no_migration(monkeypatch, tmp_path):
    class Odometer(Robot):
        saved = ("mileage",)
        mileage: float

        def __init__(self, *arguments, **keywords):
            super().__init__(*arguments, **keywords)
            self.mileage = 7.0

    path = STORED / "format-1/arena.yaml"
    before = end_of(Checkpoint.read(path.with_suffix(".checkpoint")).resume(load(path)))
    monkeypatch.setattr("animat.interfaces.arena.world.building.Robot", Odometer)
    simulation = Checkpoint.read(path.with_suffix(".checkpoint")).resume(load(path))
    assert simulation.world.trackers[0].robot.mileage == 7
    simulation.world.trackers[0].robot.mileage = 9
    save_checkpoint(simulation, tmp_path / "saved")
    resumed = Checkpoint.read(tmp_path / "saved").resume(load(path))
    assert resumed.world.trackers[0].robot.mileage == 9
    assert end_of(resumed) == before


@pytest.fixture
def change_default(monkeypatch):
    changed = []

    def change(settings, key, value):
        monkeypatch.setattr(settings.model_fields[key], "default", value)
        settings.model_rebuild(force=True)
        changed.append(settings)

    yield change
    monkeypatch.undo()
    for settings in changed:
        settings.model_rebuild(force=True)


def test_a_run_keeps_the_defaults_that_it_began_with(change_default, tmp_path):
    scenario = load("avoid", {"steps": 2000})
    unbroken = run(scenario).digest
    run(load("avoid", {"steps": 700}), checkpoint=tmp_path / "saved")
    change_default(ArenaRewardSettings, "collision", -3.0)
    assert run(load("avoid", {"steps": 2000})).digest != unbroken
    assert run(load("avoid", {"steps": 2000}), resume=tmp_path / "saved").digest == unbroken
    with pytest.raises(InputError, match=r"robot.reward.collision was -100.0, and is now -3"):
        run(load("avoid", {"robot.reward.collision": -3}), resume=tmp_path / "saved")


@pytest.mark.parametrize("path", sorted(STORED.glob("format-*/*.yaml")), ids=lambda path: path.stem)
def test_stored_checkpoints_outlive_a_changed_default(change_default, path):
    checkpoint = Checkpoint.read(path.with_suffix(".checkpoint"))
    before = end_of(checkpoint.resume(load(path)))
    change_default(type(load(path).controller.pittsburgh), "generations", 7)
    assert end_of(checkpoint.resume(load(path))) == before


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ({"world": {"food": 3}}, {"world": {"food": 4}}),
        ({"robot": {"speed": 0.3}}, {}),
        ({}, {"robot": {"detectors": ["ring"]}}),
        ({"robots": {"a": {}, "b": {}}}, {"robots": {"b": {}, "a": {}}}),
        ({"robots": {"a": {"speed": 0.3}}}, {"robots": {"a": {}}}),
        ({"robots": {"a": {}}}, {"robots": {"a": {}}, "controller": "xcs"}),
        ({"events": [{"at": 50, "do": "freeze"}]}, {}),
        ("broken-sensor", "avoid"),
    ],
)
def test_a_scenario_that_the_user_changed_is_refused(then, now, tmp_path):
    run(load(then, {"steps": 10}), checkpoint=tmp_path / "saved")
    with pytest.raises(InputError, match="saved with other settings"):
        run(load(now), resume=tmp_path / "saved")


def test_another_thread_cannot_change_a_run_while_it_steps():
    simulation, refusals = Simulation(load("avoid")), []
    simulation.step(100)
    rules = simulation.agent().controller.rules()

    def meddle():
        for change in (lambda: simulation.agent().controller.load(rules), lambda: simulation.do("freeze")):
            with pytest.raises(InputError, match="another thread") as refusal:
                change()
            refusals.append(refusal)

    def observer(*_):
        thread = threading.Thread(target=meddle)
        thread.start()
        thread.join()

    simulation.observers.append(observer)
    simulation.step()
    assert len(refusals) == 2


@pytest.mark.parametrize("kind", ["holland", "xcs", "random"])
@pytest.mark.parametrize("bonus", [math.nan, math.inf, -1e300])
def test_a_senseless_bonus_is_refused_and_harms_nothing(kind, bonus):
    scenario = load("avoid", {"controller": kind, "steps": 200})
    simulation = Simulation(scenario)
    simulation.agent().bonus = bonus
    with pytest.raises(InputError, match="finite"):
        simulation.step()
    assert end_of(simulation)["digest"] == run(scenario).digest
