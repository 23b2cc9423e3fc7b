"""A learner that is registered in one file runs, saves, resumes and shows in the viewer."""

import pytest
from desks import Desk

from animat.cfs import kinds
from animat.cfs.controller import Controller
from animat.cfs.rulefile import Rule, RuleFile, read_rules
from animat.files.settings import Settings, setting
from animat.jit.arrays import Floats, floats
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.scenarios import InputError, Simulation, load, run


class BanditSettings(Settings):
    """It ignores the detectors, and learns what each command pays."""

    exploration: float = setting(0.2, "Chance of a random command.", ge=0, le=1)


class Bandit(Controller):
    saved = ("stream", "values")

    settings: BanditSettings
    stream: Stream
    values: Floats
    command: int

    def __init__(self, settings, bus, stream):
        super().__init__(bus)
        self.settings, self.stream, self.values = settings, stream, floats(bus.command_counts[0])
        self.size = len(self.values)

    @kernel
    def decide(self) -> None:
        self.command = self.stream.below(self.size)
        if self.frozen or not self.stream.chance(self.settings.exploration):
            for command, value in enumerate(self.values):
                if value > self.values[self.command]:
                    self.command = command
        self.bus.clear()
        self.bus.send(0, self.command)

    @kernel
    def learn(self, reward: float, terminated: bool, truncated: bool) -> None:
        if not self.frozen:
            self.values[self.command] += 0.1 * (reward - self.values[self.command])

    def configure(self, settings):
        self.settings = settings

    def rules(self):
        rules = (Rule(str(command), {"value": value}) for command, value in enumerate(self.values.tolist()))
        return RuleFile("bandit", tuple(rules), self.bus.layout)

    def load(self, rules):
        self.values[:] = [rule.number("value", 0) for rule in rules.rules]


@pytest.fixture(autouse=True)
def registered():
    kinds.register_kind(kinds.ControllerKind("bandit", Bandit, BanditSettings))
    yield
    del kinds.KINDS["bandit"], kinds.LEARNERS["bandit"]


def scenario(steps=600, **keys):
    turn_pays = {"reward": {"turn": 5, "reversal": 0}}
    change = {"at": 100, "do": "set", "values": {"controller.bandit.exploration": 0.05}}
    return load({"steps": steps, "robot": turn_pays, "controller": "bandit", "events": [change]}, keys)


def test_it_learns_with_its_own_settings():
    totals = run(scenario()).agents[0].totals
    assert totals["reward"] > 4 * 600 > run(scenario(controller="random")).agents[0].totals["reward"]
    with pytest.raises(InputError, match=r"controller.bandit.exploratoin: unknown key; did you mean"):
        scenario(**{"controller.bandit.exploratoin": 1})


def test_it_saves_and_resumes(tmp_path):
    run(scenario(250), checkpoint=tmp_path / "saved", save_rules=tmp_path / "a.rules")
    assert run(scenario(), resume=tmp_path / "saved").digest == run(scenario()).digest
    loaded = Simulation(scenario(**{"controller.rules": tmp_path / "a.rules"})).agent().controller
    assert loaded.values.tolist() == [
        rule.number("value", 0) for rule in read_rules(tmp_path / "a.rules").rules
    ]
    assert loaded.values.max() > 4


def test_it_shows_in_the_viewer():
    desk = Desk({"controller": "bandit"}, steps=50)
    desk.press("down")
    assert desk.session.rules().size == 3
    assert desk.dashboard.rules in desk.dashboard.places
    assert desk.session.flow()
