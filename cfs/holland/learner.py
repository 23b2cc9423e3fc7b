"""Holland's system learning by itself, with no simulator."""

from collections.abc import Sequence
from typing import Any

from animat.cfs.holland.cycle import Holland
from animat.cfs.holland.settings import HollandSettings
from animat.cfs.layout import Field, Layout, Port
from animat.cfs.standalone import Standalone
from animat.files.errors import InputError


class Learner(Standalone):
    """`bits` is the width of its input, or of each of several. Other keywords are `HollandSettings`."""

    controller_class, settings_class, stream_name = Holland, HollandSettings, "learner"

    def __init__(
        self, bits: int | Sequence[int], commands: Sequence[str], seed: int = 0, **settings: Any
    ) -> None:
        widths = list(bits) if isinstance(bits, Sequence) else [bits]
        if not widths or min(widths) < 1 or isinstance(commands, str) or len(commands) < 1:
            raise InputError("a learner needs at least one input bit and a list of commands")
        inputs = [
            Port(f"input {n}", "input", (Field(f"input {n}", width),)) for n, width in enumerate(widths)
        ]
        self._start(Layout.joining(inputs, [Port.for_commands("output", commands)]), seed, settings)

    @property
    def system(self) -> Holland:
        return self.controller  # type: ignore[no-any-return]
