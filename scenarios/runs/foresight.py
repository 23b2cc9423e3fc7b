"""The kernels that a scenario is likely to need, so that other cores can compile them while it is built."""

import inspect
from contextlib import AbstractContextManager
from typing import Any

from animat.cfs.kinds import KINDS, Later
from animat.interfaces.loop import Loop
from animat.jit.ahead import KERNELS, compiling_ahead
from animat.scenarios.spec.schema import Scenario


def compiling_for(scenario: Scenario) -> AbstractContextManager[None]:
    return compiling_ahead(lambda: _kernels(scenario))


def _kernels(scenario: Scenario) -> list[str]:
    """The world is built first, so it is left to the main process. The surest come first."""
    robots = [member.robot for member in scenario.members.values()]
    modules = {type(module): None for r in robots for module in (r.reward, *r.effectors, *r.detectors)}
    kinds = {
        member.controller.kind: None for member in scenario.members.values() if member.controller.learning
    }
    learners = [b.find() if isinstance(b, Later) else b for b in (KINDS[kind].build for kind in kinds)]
    classes = [*learners, *(_built_by(module) for module in modules)]
    virtual = {name: kernel.owner for name, kernel in KERNELS.items() if kernel.is_virtual}
    packages = tuple(learner.__module__.rpartition(".")[0] for learner in learners)
    return [
        *(
            name
            for name, kernel in KERNELS.items()
            if kernel.owner is Loop and kernel.method.__name__ == "run"
        ),
        *(name for made in classes for name, owner in virtual.items() if _derives(made, owner)),
        *(name for name in virtual if name.startswith(packages)),
    ]


def _built_by(settings: Any) -> Any:
    """The class that the annotation of a module's `build` names, if it names one."""
    made = inspect.get_annotations(settings.build).get("return")
    return settings.build.__globals__.get(made) if isinstance(made, str) else made


def _derives(made: Any, owner: type) -> bool:
    return isinstance(made, type) and issubclass(made, owner)
