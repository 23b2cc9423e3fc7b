"""The `controller` section, and the controller that it asks for."""

from typing import Any, Self

from pydantic import field_validator, model_validator

from animat.cfs.controller import Controller
from animat.cfs.controls import Fixed, Random
from animat.cfs.holland.settings import HollandSettings
from animat.cfs.message_list import MessageList
from animat.cfs.pittsburgh.settings import PittsburghSettings
from animat.cfs.rulefile import read_rules
from animat.cfs.xcs.settings import XcsSettings
from animat.files.errors import nearest
from animat.files.settings import ExistingFile, Settings, refusal, setting
from animat.interfaces.arena.reflex import Reflex
from animat.interfaces.controller_kinds import BUILT_IN, LEARNERS
from animat.interfaces.plugins.registry import ControllerOptions
from animat.jit.random import Stream


class ControllerSettings(Settings):
    """What steers a robot. Each learner's settings sit under its name, so changing `kind` always works."""

    kind: str = setting("holland", f"One of {', '.join(BUILT_IN)}, or a plug-in.")
    rules: ExistingFile | None = setting(None, "A rule file to start from.")
    freeze: bool = setting(False, "Act on the rules without changing them.")
    action: str | None = setting(None, "The command that `fixed` gives. Left out: the effector's first.")
    options: dict[str, Any] = setting({}, "The arguments of a plug-in controller.")
    holland: HollandSettings = setting({}, "Holland's classifier system.", validate_default=True)
    xcs: XcsSettings = setting({}, "Wilson's XCS.", validate_default=True)
    pittsburgh: PittsburghSettings = setting({}, "Evolution of whole rule lists.", validate_default=True)

    @field_validator("kind")
    @classmethod
    def _known(cls, kind: str) -> str:
        kinds = (*BUILT_IN, *ControllerOptions.kinds)
        if kind.lower() not in kinds:
            raise ValueError(f"unknown kind '{kind}'; {nearest(kind, kinds)}")
        return kind.lower()

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if self.rules and self.kind not in LEARNERS:
            raise refusal([(("rules",), f"the {self.kind} controller has no rules")])
        return self

    @property
    def learning(self) -> Settings | None:
        """The settings of the learner that is in use, if it is one."""
        return {"holland": self.holland, "pittsburgh": self.holland, "xcs": self.xcs}.get(self.kind)

    def build(self, bus: MessageList, stream: Stream) -> Controller:
        controller = self._make(bus, stream)
        if self.rules:
            controller.load(read_rules(self.rules))
        controller.frozen = self.freeze or self.kind == "pittsburgh"
        return controller

    def _make(self, bus: MessageList, stream: Stream) -> Controller:
        match self.kind:
            case "holland" | "pittsburgh":
                return self.holland.build(bus, stream)
            case "xcs":
                return self.xcs.build(bus, stream)
            case "random":
                return Random(bus, stream)
            case "reflex":
                return Reflex(bus)
            case "fixed":
                return Fixed(bus, self.action)
        return ControllerOptions.choose(self.options | {"kind": self.kind}).build(bus, stream)
