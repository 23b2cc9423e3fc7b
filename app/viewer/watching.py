"""Watch a run in the window until it is closed, and write its files."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from animat.app.viewer.display import set_title
from animat.app.viewer.session.edit import from_the_start
from animat.app.viewer.session.lab import Ending, Lab
from animat.app.viewer.session.playback import Playback, natural_pace
from animat.app.viewer.session.recorder import NoRecorder, Recorder
from animat.app.viewer.session.session import Session
from animat.app.viewer.waiting import while_waiting
from animat.app.viewer.window import Window
from animat.files.errors import InputError, notice
from animat.scenarios.interrupts import deferred_interrupt
from animat.scenarios.outputs import Outputs
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.loading import load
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
    refusal: str = ""  # why the scenario that was chosen in the gallery is not the one on show


def watch_in_window(
    simulation: Simulation, outputs: Outputs, recorded: Recorded, viewing: Viewing
) -> tuple[Simulation, bool]:
    """Gives the scenario's last run, which is the one that the files hold, and False after Ctrl-C."""
    with deferred_interrupt() as interrupt:
        simulation, ending = _watch(simulation, outputs, recorded, viewing, interrupt)
        shown = simulation.scenario
        while isinstance(ending, Path):  # chosen in the gallery
            try:
                shown, ending = _browse(partial(load, ending), "", interrupt)
            except InputError as error:  # such as an extra that is not installed
                shown, ending = _browse(shown.model_copy, f"Not opened: {error}", interrupt)
        return simulation, not interrupt.is_set()


def _browse(read: Callable[[], Scenario], refusal: str, interrupt: Event) -> tuple[Scenario, Ending | None]:
    """Watch a scenario of which no files are written."""
    scenario = read()
    if not (simulation := while_waiting(partial(Simulation, scenario), interrupt)):
        return scenario, None
    set_title(scenario.name)
    viewing = Viewing(refusal=refusal)
    return scenario, _watch(simulation, Outputs(), lambda _: nullcontext(NoRecorder()), viewing, interrupt)[1]


def _watch(
    simulation: Simulation, outputs: Outputs, recorded: Recorded, viewing: Viewing, interrupt: Event
) -> tuple[Simulation, Ending | None]:
    scenario, lab = simulation.scenario, Lab(Session(simulation))
    if viewing.versus:
        lab.compare(viewing.versus)
    playback = Playback(lab, viewing.pace or natural_pace(scenario, brief=viewing.leave))
    if viewing.first_step is not None:
        playback.go_to(viewing.first_step, pause=not viewing.leave)
    elif scenario.tour and not viewing.leave and lab.session.replay.begun:
        playback.visit(0)
    slow = scenario.steps / playback.pace > PATIENT_SECONDS
    lab.say(f"{scenario.description} Press {'F for full speed, or ' * slow}? for the keys.")
    if viewing.refusal:
        lab.browsing = True
        lab.say(viewing.refusal, refused=True)
    show = partial(_show, outputs=outputs, recorded=recorded, leave=viewing.leave, interrupt=interrupt)
    while (ending := show(playback)) in ("restart", "next seed"):
        if ending == "next seed":
            scenario = scenario.with_seed((scenario.seed + 1) % (MAX_SEED + 1))
        playback = Playback(_restarted(playback.lab, scenario), playback.pace)
    lab = playback.lab
    try:
        for session in lab.unsaved:  # it ended with no chance to ask
            lab.rescue(session)
    except InputError as error:  # the files that were asked for must still be written
        notice(f"your changes could not be saved: {error}")
    _write_again(lab.sessions[0], outputs, recorded)
    lab.close()
    return lab.sessions[0].simulation, ending


def _show(
    playback: Playback, outputs: Outputs, recorded: Recorded, leave: bool, interrupt: Event
) -> Ending | None:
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
    edits = [from_the_start(s.replay.edits, rule_step=int(bool(s.simulation.training))) for s in old.sessions]
    lab = Lab(Session(Simulation(scenario), edits[0]))
    if len(edits) > 1:
        lab.compare(old.other_settings, edits[1])
    for session, earlier in zip(lab.sessions, old.sessions):
        session.unsaved = earlier.unsaved
    for name in ("shows_bits", "shows_bus", "shows_map", "tab", "stop"):
        setattr(lab, name, getattr(old, name))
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
