import os
import threading
from itertools import count, islice

import pytest
from sweep_fixtures import TRICKY, draw_of, write_project

from animat.interfaces.plugins import Controller, register
from animat.interfaces.plugins.registry import load_file
from animat.scenarios import InputError, load, run
from animat.scenarios.workers.dispatch import KILLED, Crash, run_all
from animat.scenarios.workers.plugins import code_hash


def digests(answers):
    return {n: answer if isinstance(answer, Crash) else answer.digest for n, answer in answers}


@pytest.fixture
def tricky(tmp_path):
    (tmp_path / "tricky.py").write_text(TRICKY)
    load_file(tmp_path / "tricky.py")
    return lambda **options: load("avoid", {"steps": 5, "controller": {"kind": "tricky", "options": options}})


@pytest.mark.parametrize("jobs", [1, 3])
def test_workers_give_what_a_plain_run_gives(jobs, tmp_path):
    bases = [load("avoid", {"steps": 300}), load(write_project(tmp_path))]
    scenarios = [base.with_seed(seed) for base in (*bases, bases[0]) for seed in range(8)]
    assert digests(run_all(run, scenarios, jobs)) == dict(enumerate(run(s).digest for s in scenarios))


def test_scenarios_are_taken_only_as_they_are_needed():
    scenario, seeds = load("avoid", {"steps": 10}), count()
    answers = run_all(run, map(scenario.with_seed, seeds), 2)
    assert len(list(islice(answers, 5))) == 5
    answers.close()
    assert next(seeds) < 100


def test_a_run_that_kills_its_worker_is_told_from_the_rest_of_its_batch(tricky):
    scenarios = map(tricky(does="exit", draw=draw_of(7)).with_seed, range(30))
    answers = digests(run_all(run, scenarios, 1))
    assert answers.pop(7) == KILLED
    assert answers == {seed: run(tricky().with_seed(seed)).digest for seed in range(30) if seed != 7}


def test_runs_that_a_worker_lost_by_chance_are_done_again(tricky, tmp_path):
    scenarios = map(tricky(does="die_once", draw=draw_of(2), log=str(tmp_path / "log")).with_seed, range(4))
    answers = digests(run_all(run, scenarios, 1))
    assert (tmp_path / "log.died").exists()
    assert sorted(answers) == [0, 1, 2, 3] and KILLED not in answers.values()


def test_an_exception_is_reported_with_its_line(tricky):
    answers = dict(run_all(run, [tricky(does="raise"), tricky(does="quit"), tricky()], 1))
    line = TRICKY[: TRICKY.index("raise Runtime")].count("\n") + 1
    assert answers[0].cause.endswith(f"tricky.py:{line}: RuntimeError: =<b>broken</b>")
    assert "SystemExit" in answers[1].cause and answers[2].digest


def test_a_crash_with_no_plugin_is_contained_too():
    scenarios = map(load("avoid").with_seed, range(6))
    answers = dict(run_all(lambda scenario: os._exit(1) if scenario.seed == 3 else 1, scenarios, 2))
    assert answers == {0: 1, 1: 1, 2: 1, 3: KILLED, 4: 1, 5: 1}


def steering(command, extra=None):
    class Steady(Controller):
        kind = "steady"
        luggage = extra

        def decide(self, senses):
            return command

    return Steady


def test_a_class_that_was_registered_from_python_travels():
    register(steering("turn left"))
    scenario = load("avoid", {"steps": 20, "controller.kind": "steady"})
    assert digests(run_all(run, [scenario])) == {0: run(scenario).digest}
    register(steering("forward", threading.Lock()))
    with pytest.raises(InputError, match="Steady cannot be sent to a worker"):
        list(run_all(run, [scenario]))


def test_a_class_is_known_by_its_code_and_the_constants_that_it_uses():
    def defined(text):
        exec(text, names := {"__name__": "script"})
        return code_hash(names["A"])

    text = "N = 1\nM = 5\ndef f(): return [N for _ in 'ab']\nclass A:\n def g(self): return f() * 2"
    assert defined(text) == defined("\n\n" + text.replace("M = 5", "M = 6"))
    assert len({defined(text), defined(text.replace("N = 1", "N = 3")), defined(text + "0")}) == 3
    assert code_hash(steering("forward")) == code_hash(steering("forward")) != code_hash(steering("back"))


COIN = """
import gymnasium

class Coin(gymnasium.Env):
    observation_space, action_space = gymnasium.spaces.Discrete(2), gymnasium.spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return 0, float(action), True, False, {}

gymnasium.register(NAME, Coin)
"""


def test_an_environment_travels_from_a_file_or_from_python(tmp_path):
    gymnasium = pytest.importorskip("gymnasium")
    (tmp_path / "coin.py").write_text(COIN.replace("NAME", "'FiledCoin-v0'"))
    load_file(tmp_path / "coin.py")
    exec(COIN, {"NAME": "TypedCoin-v0", "__name__": "__main__"})
    names = ("FiledCoin-v0", "TypedCoin-v0")
    scenarios = [load({"steps": 50, "world": {"kind": "gymnasium", "id": name}}) for name in names]
    # The second follows the first into a fresh process, which has inherited nothing.
    assert digests(run_all(run, scenarios, 1)) == dict(enumerate(run(s).digest for s in scenarios))
    for name in names:
        del gymnasium.registry[name]
