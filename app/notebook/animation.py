"""A run as a GIF that a notebook shows in place."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from animat.app.notebook.html import image
from animat.app.recording import recording
from animat.files.errors import InputError
from animat.files.writing import whole
from animat.scenarios.outputs import check_outputs
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.loading import load
from animat.scenarios.spec.schema import Scenario

ENCORE = 400  # steps shown of a simulation that has already reached its end


@dataclass(frozen=True)
class Animation:
    gif: bytes = field(repr=False)
    first: int  # steps
    last: int
    scenario: Scenario = field(repr=False)

    def _repr_html_(self) -> str:
        return str(image(self.gif, "gif", f"Steps {self.first:,} to {self.last:,}"))

    def save(self, path: Path | str) -> None:
        check_outputs([Path(path)], self.scenario)
        with whole(Path(path)) as draft:
            draft.write_bytes(self.gif)


def animate(
    source: Simulation | Scenario | str | Path | Mapping[str, Any] = "avoid", steps: int | None = None
) -> Animation:
    """Film the next `steps`, or else the rest of the scenario. A simulation is left where the film ends."""
    if steps is not None and steps < 1:
        raise InputError(f"cannot film {steps} steps")
    if isinstance(source, Simulation):
        simulation = source
    else:
        simulation = Simulation(source if isinstance(source, Scenario) else load(source))
    simulation.step(0)  # Pittsburgh's evolution comes before the first step
    first = simulation.steps
    last = first + (steps or (ENCORE if simulation.finished else simulation.scenario.steps - first))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "film.gif")
        with recording(simulation, path, last) as recorder:
            while simulation.steps < last and not simulation.stopped:
                simulation.step(int(min(recorder.steps_to_frame(), last - simulation.steps)))
                recorder.keep_up()
        return Animation(path.read_bytes(), first, simulation.steps, simulation.scenario)
