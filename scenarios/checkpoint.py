"""Save a run to a file, and go on from it."""

import copy
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from animat.files.differences import differences
from animat.files.errors import InputError
from animat.files.migrations.saved_run import SavedRun
from animat.files.migrations.steps import migrate_settings, migrate_state
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.runs.snapshot import Snapshot
from animat.scenarios.spec.attachments import content_hash, world_files
from animat.scenarios.spec.events import revised
from animat.scenarios.spec.retired import without_retired
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.stored.archive import DAMAGE, FORMAT, read_archive, write_archive
from animat.scenarios.stored.settings import as_saved, given_keys


def save_checkpoint(simulation: Simulation, path: Path | str) -> None:
    scenario, snapshot = simulation.scenario, simulation.snapshot()
    arrays = {name: value for name, value in snapshot.state.items() if isinstance(value, np.ndarray)}
    header = {
        "format": FORMAT,
        "scenario": scenario.model_dump(mode="json"),
        "given": given_keys(scenario, library=True),
        "given_by_user": given_keys(scenario, library=False),
        "overrides": scenario.overrides,
        "files": [content_hash(file) for file in world_files(scenario)],
        "members": [member.model_dump(mode="json") for member in snapshot.members],
        "counters": simulation.world.counters,
        "values": {name: value for name, value in snapshot.state.items() if name not in arrays},
        "marked": snapshot.marked,
        "fired": snapshot.fired,
        "firings": snapshot.firings,
        "stopped": snapshot.stopped,
        "seconds": snapshot.seconds,
        **snapshot.memos,
    }
    text = json.dumps(header, default=lambda v: v.tolist() if hasattr(v, "tolist") else str(v))
    write_archive(Path(path), json.loads(text), arrays | {"windows": snapshot.windows})


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    header: dict[str, Any] = field(repr=False)
    state: dict[str, Any] = field(repr=False)

    @classmethod
    def read(cls, path: Path | str) -> "Checkpoint":
        header, arrays = read_archive(path := Path(path))
        try:
            migrate_settings(run := SavedRun(header, header.pop("values") | arrays))
            # A run's length counts only if it had not been reached.
            if run.state["steps"] >= header["scenario"]["steps"]:
                header["overrides"].pop("steps", None)
            for part in ("overrides", "scenario", "members"):
                header[part] = without_retired(header[part], quietly=part != "overrides")
        except DAMAGE:
            raise InputError("is damaged, or is not a checkpoint", path) from None
        return cls(path, header, run.state)

    @property
    def overrides(self) -> dict[str, Any]:
        """What was set on top of the saved run's scenario file."""
        return dict(self.header["overrides"])

    def resume(self, scenario: Scenario) -> Simulation:
        """The saved run, ready to go on. The scenario must be the one that it was saved from."""
        with self._blamed():
            scenario = as_saved(scenario, self.header, self.path)
            if self.header["files"] != [content_hash(file) for file in world_files(scenario)]:
                cause = "was saved with other settings: the contents of the map or maze have changed"
                raise InputError(cause, self.path)
        simulation = Simulation(scenario)
        with self._blamed():
            simulation.restore(self._snapshot(simulation))
        if simulation.steps > scenario.steps:
            cause = f"is at step {simulation.steps:,}, past the end at {scenario.steps:,}"
            raise InputError(f"{cause}; --steps is the total", self.path)
        return simulation

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except DAMAGE as error:
            if isinstance(error, InputError) and error.placed:
                raise
            raise InputError(f"does not fit this scenario, or is damaged: {error}", self.path) from None

    def _snapshot(self, simulation: Simulation) -> Snapshot:
        migrate_state(run := SavedRun(copy.deepcopy(self.header), copy.deepcopy(self.state)), simulation)
        header, state = run.header, run.state

        def by_name(counts: Any) -> Any:
            """The saved counters in today's columns. One that was added since starts from 0."""
            saved = dict(zip(header["counters"], np.moveaxis(np.asarray(counts, float), -1, 0), strict=True))
            zeros = np.zeros(np.shape(counts)[:-1])
            return np.stack([saved.get(name, zeros) for name in simulation.world.counters], axis=-1)

        state["world.counts"] = by_name(state["world.counts"])
        began = header["scenario"]["robots"].values() or [header["scenario"]]
        return Snapshot(
            windows=by_name(state.pop("windows")),
            state=state,
            members=tuple(
                revised(member, _changes(first, last))
                for member, first, last in zip(
                    simulation.scenario.members.values(), began, header["members"], strict=True
                )
            ),
            marked={int(step): by_name(counts) for step, counts in header["marked"].items()},
            fired=tuple((int(step), int(event)) for step, event in header["fired"]),
            firings=tuple(map(int, header["firings"])),
            stopped=bool(header["stopped"]),
            seconds=float(header["seconds"]),
            memos={name: header[name] for name in simulation.trainers if name in header},
        )


def _changes(first: dict[str, Any], last: dict[str, Any]) -> dict[str, Any]:
    """What `set` events had done to a robot, as the values of one such event."""
    changed = (change.key[:3] for change in differences({name: first[name] for name in last}, last))
    return {
        ".".join(map(str, key)): last[str(key[0])][key[1]].get(key[2]) for key in changed if len(key) == 3
    }
