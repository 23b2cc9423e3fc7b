"""The `controller` section, and the controller that it asks for."""

from typing import TYPE_CHECKING, Any, Self

from pydantic import ConfigDict, ValidationError, ValidationInfo, field_validator, model_validator

from animat.cfs.controller import Controller
from animat.cfs.kinds import KINDS, LEARNERS
from animat.cfs.message_list import MessageList
from animat.cfs.rulefile import RuleFile, read_rules
from animat.files.errors import nearest
from animat.files.settings import ExistingFile, Settings, Violation, refusal, setting, violations_in
from animat.interfaces import controller_kinds  # noqa: F401  (registers the built-in kinds)
from animat.interfaces.plugins.registry import ControllerOptions
from animat.jit.random import Stream


class ControllerSettings(Settings):
    """What steers a robot. Each learner's settings sit under its name, so changing `kind` always works."""

    model_config = ConfigDict(extra="allow")  # one section for each registered learner

    kind: str = setting("holland", f"One of {', '.join(KINDS)}, or a plug-in.")
    rules: ExistingFile | None = setting(None, "A rule file to start from.")
    accept_differences: bool = setting(
        False, "Load rules even if their bits or commands meant something else, or one can never act."
    )
    freeze: bool = setting(False, "Act on the rules without changing them.")
    shared_rules: bool = setting(
        False, "Robots with the same controller and modules learn one rule list together."
    )
    action: str | None = setting(None, "The command that `fixed` gives. Left out: the effector's first.")
    options: dict[str, Any] = setting({}, "The arguments of a plug-in controller.")

    if TYPE_CHECKING:

        def __getattr__(self, learner: str) -> Any: ...

    @model_validator(mode="wrap")
    @classmethod
    def _with_learners(cls, data: Any, validate: Any, info: ValidationInfo) -> Any:
        if not isinstance(data, dict):
            return validate(data)
        names = [*cls.model_fields, *LEARNERS]
        violations: list[Violation] = [
            ((key,), f"unknown key; {nearest(key, names)}") for key in data if key not in names
        ]
        keys = {key: value for key, value in data.items() if key in cls.model_fields}
        for name, kind in LEARNERS.items():
            assert kind.settings
            try:
                keys[name] = kind.settings.model_validate(data.get(name, {}), context=info.context)
            except ValidationError as error:
                violations += [((name, *key), cause) for key, cause in violations_in(error)]
        try:
            settings = validate(keys)
        except ValidationError as error:
            violations += violations_in(error)
        if violations:
            raise refusal(violations)
        return settings

    @field_validator("kind")
    @classmethod
    def _known(cls, kind: str) -> str:
        kinds = (*KINDS, *ControllerOptions.kinds)
        if kind.lower() not in kinds:
            raise ValueError(f"unknown kind '{kind}'; {nearest(kind, kinds)}")
        return kind.lower()

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if self.rules and self.kind not in LEARNERS:
            raise refusal([(("rules",), f"the {self.kind} controller has no rules")])
        return self

    @property
    def evolving(self) -> bool:
        """Whether its rules are bred before the run."""
        return self.kind in LEARNERS and LEARNERS[self.kind].evolves is not None

    @property
    def learning(self) -> Settings | None:
        """The settings of the learner that steers during the run, if one does."""
        kind = LEARNERS.get(self.kind)
        return getattr(self, kind.evolves or kind.name) if kind else None

    def starting_rules(self) -> RuleFile | None:
        return read_rules(self.rules, strict=not self.accept_differences) if self.rules else None

    def build(self, bus: MessageList, stream: Stream, rules: RuleFile | None = None) -> Controller:
        controller: Controller
        if self.kind in KINDS:
            controller = KINDS[self.kind].build(self.learning or self, bus, stream)
        else:
            controller = ControllerOptions.choose(self.options | {"kind": self.kind}).build(bus, stream)
        controller.frozen = self.freeze or self.evolving
        if rules:
            controller.load(rules)
        return controller
