"""A scenario with all that a process on another machine needs to run it."""

import pickle
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Self

from animat.files.reading import MEGABYTE, read_bytes
from animat.interfaces.plugins.registry import load_file, register
from animat.scenarios.spec.attachments import held_out_files, rule_files, world_files
from animat.scenarios.spec.loading import restate
from animat.scenarios.spec.overlay import Typed
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.workers.plugins import pickled, pickled_environment, plugin_classes, plugin_files

MAX_BYTES = 256 * MEGABYTE


def files_of(scenario: Scenario) -> list[Path]:
    """Its maps, mazes, rule files and plug-in files."""
    finders = world_files, held_out_files, rule_files, plugin_files
    return list(dict.fromkeys(file for find in finders for file in find(scenario)))


@dataclass(frozen=True, eq=False, repr=False)
class Parcel:
    key: str
    typed: Typed
    overrides: dict[str, Any]
    contents: dict[Path, bytes]
    plugin_files: list[Path]
    plugin_classes: list[bytes]
    environment: bytes | None

    @classmethod
    def pack(cls, scenario: Scenario, more: Sequence[Path] = ()) -> Self:
        contents = {path: read_bytes(path, MAX_BYTES) for path in (*files_of(scenario), *more)}
        classes = [pickled(plugin) for plugin in plugin_classes(scenario)]
        code = plugin_files(scenario), classes, pickled_environment(scenario)
        return cls(uuid.uuid4().hex, scenario.typed, dict(scenario.overrides), contents, *code)

    @property
    def has_plugins(self) -> bool:
        return bool(self.plugin_files or self.plugin_classes)

    def unpack(self) -> Scenario:
        """Register its plug-ins and give its scenario. Its contents must be pinned."""
        for file in self.plugin_files:
            load_file(file)
        for plugin in self.plugin_classes:
            register(pickle.loads(plugin))
        if self.environment:
            spec = pickle.loads(self.environment)
            import_module("gymnasium").registry[spec.id] = spec
        return restate(self.typed, self.overrides)
