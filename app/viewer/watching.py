"""Watch a run in the window until it is closed, and write its files."""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from functools import partial

from animat.app.recording import Recorder
from animat.app.viewer.playback import natural_pace
from animat.app.viewer.session import Session
from animat.app.viewer.window import Window
from animat.scenarios.headless import deferred_interrupt
from animat.scenarios.outputs import Outputs
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.seeds import MAX_SEED


def watch_in_window(
    simulation: Simulation,
    outputs: Outputs,
    recorded: Callable[[Simulation], AbstractContextManager[Recorder]],
    pace: float | None,
    leave: bool,
) -> tuple[Simulation, bool]:
    """Gives the last run shown, and False after Ctrl-C. With `leave`, the scenario's end closes it."""
    scenario, notice = simulation.scenario, f"{simulation.scenario.description.strip()} Press ? for the keys."
    pace = pace or natural_pace(scenario, brief=leave)
    with deferred_interrupt() as interrupt:
        while True:
            with (
                recorded(simulation) as recorder,
                outputs.attached(simulation),
                closing(
                    Window(Session(simulation, recorder), pace, partial(outputs.keep_up, simulation))
                ) as window,
            ):
                window.say(notice)
                while not (window.ending or interrupt.is_set() or (leave and simulation.finished)):
                    window.frame()
            if window.ending != "restart":
                return simulation, not interrupt.is_set()
            scenario = scenario.with_seed((scenario.seed + 1) % (MAX_SEED + 1))
            simulation, notice = Simulation(scenario), f"Restarted with seed {scenario.seed}."
