"""Checkpoints: a NumPy `.npz` archive of named arrays, one of which is a JSON header. No pickle."""

import hashlib
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from animat.files.documents import Document
from animat.files.errors import InputError, Place
from animat.files.reading import MEGABYTE
from animat.files.writing import whole
from animat.interfaces.metrics import WINDOW
from animat.jit.snapshot import restore, snapshot
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.attachments import content_hash, world_files
from animat.scenarios.spec.schema import Member, Scenario

FORMAT = 2
MAX_BYTES = 4096 * MEGABYTE  # unpacked

_FREE = {"name", "description", "steps", "seeds", "expect", "slow"}  # keys that do not shape the run's course
_DAMAGE = (
    KeyError,
    ValueError,
    TypeError,
    IndexError,
    AttributeError,
    EOFError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
)


def save_checkpoint(simulation: Simulation, path: Path | str) -> None:
    arrays = _contents(simulation)
    with whole(Path(path)) as draft, draft.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, seal=np.frombuffer(_seal(arrays), np.uint8), **arrays)


def copy_of(simulation: Simulation) -> Simulation:
    """A second simulation that goes on exactly as this one would."""
    arrays = {name: array.copy() for name, array in _contents(simulation).items()}
    header, copy = json.loads(arrays.pop("header").tobytes()), Simulation(simulation.scenario)
    Checkpoint(Path("copy"), header, arrays)._restore(copy)
    return copy


def _contents(simulation: Simulation) -> dict[str, NDArray[Any]]:
    scenario, log, timeline = simulation.scenario, simulation.log, simulation.timeline
    state = snapshot(simulation.loop)
    arrays = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
    values = {name: value for name, value in state.items() if name not in arrays}
    header = {
        "format": FORMAT,
        "scenario": scenario.model_dump(mode="json"),
        "overrides": scenario.overrides,
        "files": [content_hash(file) for file in world_files(scenario)],
        "members": [member.model_dump(mode="json") for member in simulation.members],
        "values": values,
        "marked": {step: counts.tolist() for step, counts in log.marked.items()},
        "fired": timeline.fired,
        "firings": timeline.firings,
        "stopped": simulation.stopped,
        "seconds": simulation.seconds,
        "training": simulation.training and simulation.training.remember(),
    }
    text = json.dumps(
        header, default=lambda value: value.tolist() if hasattr(value, "tolist") else str(value)
    )
    arrays |= {"header": np.frombuffer(text.encode(), np.uint8), "windows": log.ends[: log.windows + 1]}
    return arrays


def _seal(arrays: dict[str, NDArray[Any]]) -> bytes:
    """Compiled code trusts the indices in these arrays, so even a well-formed edit must be noticed."""
    seal = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        seal.update(name.encode() + array.tobytes())
    return seal.digest()


def _unpack(path: Path) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise InputError(f"unpacks to more than the limit of {MAX_BYTES // MEGABYTE:,} MB", path)
    with np.load(path, allow_pickle=False) as archive:
        arrays = dict(archive)
    header = json.loads(arrays["header"].tobytes())
    if header["format"] > FORMAT:
        raise InputError(f"has format {header['format']}, from a newer Animat; this one reads {FORMAT}", path)
    if arrays.pop("seal").tobytes() != _seal(arrays):
        raise InputError("is damaged: it has changed since it was saved", path)
    return header, arrays


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    header: dict[str, Any]
    arrays: dict[str, NDArray[Any]]

    @classmethod
    def read(cls, path: Path | str) -> "Checkpoint":
        path = Path(path)
        try:
            return cls(path, *_unpack(path))
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror or 'it is damaged'}", path) from None
        except (*_DAMAGE, MemoryError):
            raise InputError("is damaged, or is not a checkpoint", path) from None

    @property
    def overrides(self) -> dict[str, Any]:
        """What was set for the saved run. Its length counts only if it had not been reached."""
        overrides = dict(self.header["overrides"])
        if self.header["values"]["steps"] >= self.header["scenario"]["steps"]:
            overrides.pop("steps", None)
        return overrides

    def resume(self, scenario: Scenario) -> Simulation:
        """The saved run, ready to go on. The scenario must be the one that it was saved from."""
        self._check(scenario)
        simulation = Simulation(scenario)
        try:
            self._restore(simulation)
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"does not fit this scenario, or is damaged: {error}", self.path) from None
        if simulation.steps > scenario.steps:
            cause = (
                f"is at step {simulation.steps:,}, past the end at {scenario.steps:,}; --steps is the total"
            )
            raise InputError(cause, self.path)
        return simulation

    def _check(self, scenario: Scenario) -> None:
        saved = {key: value for key, value in self.header["scenario"].items() if key not in _FREE}
        conflicts = list(_differences(saved, scenario.model_dump(mode="json"), ""))
        if not conflicts and self.header.get("files") != [
            content_hash(file) for file in world_files(scenario)
        ]:
            conflicts = ["the contents of the map or maze have changed"]
        if conflicts:
            raise InputError(f"was saved with other settings: {'; '.join(conflicts[:5])}", self.path)

    def _restore(self, simulation: Simulation) -> None:
        header, log, timeline = self.header, simulation.log, simulation.timeline
        for robot, saved in enumerate(header["members"]):
            saved["controller"]["rules"] = None
            simulation.adopt(robot, Member.from_document(Document(saved, {(): Place(self.path)})))
        if simulation.training:
            simulation.training.recall(header["training"])
        state = header["values"] | self.arrays
        state = {
            re.sub(
                r"^(world.robots.\d+).robot\.",
                r"\1.body.",
                k.replace("world.things.", "world.obstacles.").replace("world.runners.", "world.robots."),
            ): v
            for k, v in state.items()
        }
        restore(simulation.loop, state, header["format"] == 1)
        log.windows = simulation.steps // WINDOW
        log.ends = self.arrays["windows"].reshape(log.windows + 1, *simulation.world.counts.shape)
        log.marked = {int(step): np.array(counts) for step, counts in header["marked"].items()}
        timeline.fired, timeline.firings = [(s, event) for s, event in header["fired"]], header["firings"]
        simulation.stopped, simulation.seconds = header["stopped"], header["seconds"]
        simulation.plan()


def _differences(saved: Any, now: Any, key: str) -> Iterator[str]:
    """Settings added since the checkpoint was saved are no conflict, nor is a file that has only moved."""
    if isinstance(saved, list) and isinstance(now, list) and len(saved) == len(now):
        saved, now = dict(enumerate(saved)), dict(enumerate(now))
    if isinstance(saved, dict) and isinstance(now, dict) and (key != "robots" or list(saved) == list(now)):
        for name, value in saved.items():
            yield from _differences(value, now.get(name), f"{key}.{name}".lstrip("."))
    elif saved != now and not (saved and now and key.endswith((".map", ".file", "controller.rules"))):
        yield f"{key} was {json.dumps(saved):.60}, and is now {json.dumps(now):.60}"
