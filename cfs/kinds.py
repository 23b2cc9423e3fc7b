"""The kinds of controller. Each registers once, and the rest of the product finds it here by name."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from animat.files.settings import Settings


@dataclass(frozen=True)
class Later:
    """A class by its "module:name". It is imported on first use, so that other runs start sooner."""

    name: str

    def find(self) -> Any:
        return pkgutil.resolve_name(self.name)

    def __call__(self, *arguments: Any) -> Any:
        return self.find()(*arguments)


@dataclass(frozen=True)
class ControllerKind:
    """A kind with `settings` is a learner: it has rules, and its keys sit under `controller.NAME`.

    `build(settings, bus, stream)` gives the `Controller`, whose `record()` describes its latest cycle.
    A kind with no settings of its own is given the whole `controller` section.
    """

    name: str
    build: Callable[[Any, Any, Any], Any]
    settings: type[Settings] | None = None
    notation: Any = None  # the `Notation` that puts its rules in tables and sentences, or a `Later` one
    panel: Any = None  # what the viewer shows it with, or "module:name" to import only then
    predicts: bool = False  # it sets `error`, so that its results have that metric
    evolves: str | None = None  # it breeds rule lists before the run, for this other learner to run frozen


KINDS: dict[str, ControllerKind] = {}
LEARNERS: dict[str, ControllerKind] = {}
CONTROLS: dict[str, ControllerKind] = {}  # those that do not learn


def register_kind(kind: ControllerKind) -> None:
    KINDS[kind.name] = (LEARNERS if kind.settings else CONTROLS)[kind.name] = kind
