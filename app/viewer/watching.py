"""Watch a run in the window until it is closed, and write its files."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field
from functools import partial
from threading import Event
from typing import Any

from animat.app.viewer.session.edit import from_the_start
from animat.app.viewer.session.lab import Lab
from animat.app.viewer.session.playback import Playback, natural_pace
from animat.app.viewer.session.recorder import Recorder
from animat.app.viewer.session.session import Session
from animat.app.viewer.window import Window
from animat.scenarios.interrupts import deferred_interrupt
from animat.scenarios.outputs import Outputs
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.spec.seeds import MAX_SEED

PATIENT_SECONDS = 300  # a run that would take longer says how to hurry it

Recorded = Callable[[Simulation], AbstractContextManager[Recorder]]


@dataclass(frozen=True)
class Viewing:
    """How the user asked to watch."""

    pace: float | None = None
    leave: bool = False  # close at the scenario's end
    first_step: int | None = None  # run to it, and pause
    versus: Mapping[str, Any] = field(default_factory=dict)  # the settings of a second run


def watch_in_window(
    simulation: Simulation, outputs: Outputs, recorded: Recorded, viewing: Viewing
) -> tuple[Simulation, bool]:
    """Gives the last run shown, and False after Ctrl-C."""
    scenario, lab = simulation.scenario, Lab(Session(simulation))
    if viewing.versus:
        lab.compare(viewing.versus)
    playback = Playback(lab, viewing.pace or natural_pace(scenario, brief=viewing.leave))
    if viewing.first_step is not None:
        playback.go_to(viewing.first_step, pause=not viewing.leave)
    slow = scenario.steps / playback.pace > PATIENT_SECONDS
    lab.say(f"{scenario.description} Press {'F for full speed, or ' * slow}? for the keys.")
    with deferred_interrupt() as interrupt:
        while True:
            ending = _show(playback, outputs, recorded, viewing.leave, interrupt)
            if ending not in ("restart", "next seed"):
                _write_again(playback.lab.sessions[0], outputs, recorded)
                playback.lab.close()
                return playback.lab.sessions[0].simulation, not interrupt.is_set()
            if ending == "next seed":
                scenario = scenario.with_seed((scenario.seed + 1) % (MAX_SEED + 1))
            playback = Playback(_restarted(playback.lab, scenario), playback.pace)


def _show(
    playback: Playback, outputs: Outputs, recorded: Recorded, leave: bool, interrupt: Event
) -> str | None:
    session = playback.lab.sessions[0]
    simulation = session.simulation
    with (
        recorded(simulation) as session.replay.recorder,
        outputs.attached(simulation),
        closing(Window(playback, partial(outputs.keep_up, simulation))) as window,
    ):
        while not (window.lab.ending or interrupt.is_set() or (leave and simulation.finished)):
            window.frame()
    return window.lab.ending


def _restarted(old: Lab, scenario: Scenario) -> Lab:
    edits = [from_the_start(session.replay.edits) for session in old.sessions]
    lab = Lab(Session(Simulation(scenario), edits[0]))
    if len(edits) > 1:
        lab.compare(old.other_settings, edits[1])
    lab.shows_bits, lab.tab = old.shows_bits, old.tab
    lab.say(f"Restarted with seed {scenario.seed}{', and with your changes from the start' * any(edits)}.")
    old.close()
    return lab


def _write_again(session: Session, outputs: Outputs, recorded: Recorded) -> None:
    """A trace, a recording or a report follows a run step by step. If it was wound back, run it once more."""
    replay, simulation, last = session.replay, session.simulation, session.simulation.steps
    if (replay.past_changed or last < replay.furthest) and (outputs.trace or outputs.others):
        replay.rewrite(replay.first, replay.edits)
        replay.seek(replay.first, afresh=True)
        replay.past_changed = False
        with recorded(simulation) as replay.recorder, outputs.attached(simulation):
            replay.seek(last)
