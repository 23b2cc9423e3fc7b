import signal
import threading

import pytest

from animat.cfs.rulefile import read_rules
from animat.files.errors import InputError
from animat.scenarios import Simulation, load, run
from animat.scenarios.checkpoint import Checkpoint, save_checkpoint
from animat.scenarios.runs.stage import Stage

SMALL = {"generations": 4, "population": 10, "elite": 2, "steps": 150, "rounds": 2, "final_worlds": 3}
GOAL = {"world.regions": [{"name": "home", "at": [3, 3], "radius": 1, "goal": True}], "world.time_limit": 40}
MOVER = {"world.obstacles.1": {"kind": "circle", "at": [3, 3], "radius": 0.3, "velocity": [0.3, 0.1]}}


def scenario(source="avoid", keys=(), **settings):
    controller = {"kind": "pittsburgh", "pittsburgh": SMALL | settings}
    return load(source, {"steps": 500, "controller": controller, **dict(keys)})


def finished(simulation, jobs=1):
    simulation.training.jobs = jobs
    simulation.step(500)
    return simulation.digest(), simulation.training.remember()


def test_the_number_of_threads_changes_nothing():
    results = [finished(Simulation(scenario()), jobs) for jobs in (1, 2, 7, 64)]
    assert results == [results[0]] * 4
    assert finished(Simulation(scenario().with_seed(1)))[0] != results[0][0]


@pytest.mark.parametrize(
    "keys", [{}, GOAL, MOVER, {"world.food": {"count": 5}, "robot.detectors.0.noise": 0.1}]
)
def test_a_rewound_world_scores_as_a_newly_built_one(keys):
    (lineage,) = Simulation(scenario(keys=keys)).training.lineages
    lists = [lineage.breeder.entries(number) for number in range(10)]
    trial = Stage(lineage.scenario)
    scores = [lineage.score(trial, rules, seed) for seed, rules in enumerate(lists)]
    assert scores == [lineage.score(Stage(lineage.scenario), rules, seed) for seed, rules in enumerate(lists)]
    assert len(set(scores)) > 3


def test_a_score_is_what_the_saved_list_earns_frozen(tmp_path):
    (lineage,) = Simulation(scenario(steps=1000)).training.lineages
    for number in range(3):
        lineage.breeder.rules(number).save(tmp_path / "a.rules")
        keys = {"seed": 5, "steps": 1000, "controller": {"rules": str(tmp_path / "a.rules"), "freeze": True}}
        (window,) = run(load("avoid", keys)).agents[0].windows
        score = (window["reward"] + 20 * window["cells"]) / 1000
        assert lineage.score(Stage(lineage.scenario), lineage.breeder.entries(number), 5) == score


def test_the_champion_is_an_ordinary_rule_file_and_training_is_counted(tmp_path):
    result = run(scenario(), save_rules=tmp_path / "a.rules")
    assert result.training_steps == 150 * (2 * 10 + 2 * (10 + 5 * 2) + 4 * 3)
    assert 1 <= result.agents[0].rules == len(read_rules(tmp_path / "a.rules").rules) <= 16
    for kind in ("holland", "pittsburgh"):
        controller = {"kind": kind, "rules": str(tmp_path / "a.rules"), "freeze": True}
        again = run(load("avoid", {"steps": 500, "controller": controller}))
        assert (again.training_steps, again.agents) == (
            0,
            [result.agents[0].model_copy(update={"controller": kind})],
        )


@pytest.mark.parametrize("generations", [0, 2, 4])
def test_a_checkpoint_between_generations_resumes_exactly(tmp_path, generations):
    simulation = Simulation(scenario())
    for _ in range(generations):
        simulation.train()
    save_checkpoint(simulation, tmp_path / "a.npz")
    assert finished(Checkpoint.read(tmp_path / "a.npz").resume(scenario())) == finished(
        Simulation(scenario())
    )


def test_ctrl_c_stops_between_generations_and_writes(tmp_path, monkeypatch):
    unbroken, train = run(scenario()), Simulation.train
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Simulation, "train", lambda *given: (train(*given), signal.raise_signal(signal.SIGINT)))
        run(scenario(), checkpoint=tmp_path / "a.npz", save_rules=tmp_path / "a.rules")
    assert read_rules(tmp_path / "a.rules").rules
    assert Checkpoint.read(tmp_path / "a.npz").header["training"]["generation"] == 1
    resumed = run(scenario(), resume=tmp_path / "a.npz")
    assert (resumed.digest, resumed.training_steps) == (unbroken.digest, unbroken.training_steps)


def test_each_of_several_robots_has_its_own_evolution():
    robots = {
        "a": None,
        "b": {"controller": {"pittsburgh": {"generations": 1}}},
        "c": {"controller": "random"},
    }
    simulation = Simulation(scenario(keys={"robots": robots}))
    finished(simulation)
    assert [len(lineage.scores) for lineage in simulation.training.lineages] == [4, 1]


def test_it_learns_a_small_world():
    task = {"world": {"kind": "multiplexer", "bits": 3}}
    assert run(scenario(task, generations=15, population=30, steps=100)).agents[0].totals["accuracy"] == 1


def test_it_evolves_memory():
    task, keys = {"world": {"kind": "corridor"}}, {"controller.holland.memory": True}
    evolved = run(scenario(task, keys, generations=12, population=96, steps=200))
    assert evolved.agents[0].totals["accuracy"] == 1


def test_a_plain_python_world_is_built_afresh_for_each_list():
    pytest.importorskip("gymnasium")
    task = scenario({"world": {"kind": "gymnasium", "id": "CartPole-v1"}}, steps=60)
    (lineage,) = Simulation(task).training.lineages
    trial = Stage(lineage.scenario)
    first, again = (lineage.score(trial, lineage.breeder.entries(0), 0) for _ in range(2))
    assert first == again > 5


def test_an_unknown_bonus_is_refused():
    with pytest.raises(InputError, match=r"pittsburgh.bonus.cell: unknown count; did you mean 'cells'"):
        Simulation(scenario(bonus={"cell": 1}))


def test_an_interrupted_generation_leaves_no_mark():
    class Soon(threading.Event):
        asked = 0

        def is_set(self):
            self.asked += 1
            return self.asked > 5

    simulation = Simulation(scenario())
    simulation.train(Soon())
    assert simulation.training.generation == 0
    assert finished(simulation) == finished(Simulation(scenario()))
