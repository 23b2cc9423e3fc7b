"""Run a scenario to its end."""

import math
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from animat.scenarios.checkpoint import Checkpoint
from animat.scenarios.interrupts import deferred_interrupt
from animat.scenarios.outputs import Outputs
from animat.scenarios.runs.result import Result
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.schema import Scenario

File = Path | str | None


def run(
    scenario: Scenario,
    *,
    save_rules: File = None,
    checkpoint: File = None,
    resume: File = None,
    trace: File = None,
    trace_messages: bool = False,
) -> Result:
    """Run headless. On Ctrl-C or SIGTERM it writes the files asked for, then raises KeyboardInterrupt."""
    simulation = Checkpoint.read(resume).resume(scenario) if resume else Simulation(scenario)
    rules, saved, traced, resumed = (Path(f) if f else None for f in (save_rules, checkpoint, trace, resume))
    with closing(simulation.world):
        if not finish(
            simulation, Outputs(rules, saved, traced, resumed=resumed, trace_messages=trace_messages)
        ):
            raise KeyboardInterrupt
    return simulation.result()


def finish(
    simulation: Simulation,
    outputs: Outputs,
    progress: Callable[[], None] = lambda: None,
    most: Callable[[], float] = lambda: math.inf,
) -> bool:
    """Go on to the end, or to Ctrl-C, and write the outputs. Says whether the end was reached.

    `most` gives the steps that may pass before `progress` is next called.
    """
    with deferred_interrupt() as interrupt, outputs.attached(simulation):
        if simulation.keeper:
            simulation.keeper.examiner.interrupt = interrupt
        while not simulation.finished and not interrupt.is_set():
            simulation.step_for(0.1, most(), interrupt)
            outputs.keep_up(simulation)
            progress()
    return not interrupt.is_set()
