"""The plug-ins that a scenario uses, as something that can be sent and compared."""

import hashlib
import inspect
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from animat.interfaces.plugins.adapters import fault
from animat.interfaces.plugins.registry import (
    ENVIRONMENTS,
    FILES,
    KIND_FILES,
    ControllerOptions,
    added_environments,
)
from animat.scenarios.spec.members import Member
from animat.scenarios.spec.schema import Scenario


def plugins_of(scenario: Scenario) -> list[type]:
    settings: list[Any] = []
    owners: list[Scenario | Member] = [scenario, *scenario.robots.values()]
    for owner in owners:
        settings += [*owner.robot.detectors, *owner.robot.effectors, owner.robot.reward]
        settings += filter(None, [ControllerOptions.kinds.get(owner.controller.kind)])
    return list(dict.fromkeys(part.plugin_class for part in settings if hasattr(part, "plugin_class")))


def plugin_files(scenario: Scenario) -> list[Path]:
    files = [*map(FILES.get, plugins_of(scenario)), ENVIRONMENTS.get(_environment_id(scenario))]
    files += [KIND_FILES.get(member.controller.kind) for member in scenario.members.values()]
    return list(dict.fromkeys(filter(None, files)))


def pickled_environment(scenario: Scenario) -> bytes | None:
    """Its Gymnasium environment's entry in the registry, if that was made from Python."""
    name = _environment_id(scenario)
    spec = added_environments().get(name)
    return bytes(cloudpickle.dumps(spec)) if spec and name not in ENVIRONMENTS else None


def _environment_id(scenario: Scenario) -> str:
    return getattr(scenario.world, "id", "")


def plugin_classes(scenario: Scenario) -> list[type]:
    """Those that were registered from Python."""
    return [plugin for plugin in plugins_of(scenario) if plugin not in FILES]


def pickled(plugin: type) -> bytes:
    """A class with its code, unless it comes from an installed package, which a worker must have too."""
    modules = {sys.modules.get(base.__module__) for base in _own_bases(plugin)}
    loose = [module for module in modules if module and not _is_installed(module)]
    for module in loose:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(plugin))
    except (pickle.PicklingError, TypeError) as error:
        raise fault(plugin, f"cannot be sent to a worker ({error}); load it from a plug-in file") from None
    finally:
        for module in loose:
            cloudpickle.unregister_pickle_by_value(module)


def code_hash(plugin: type) -> str:
    """Changes with a class's code, and with the constants and the functions beside it that the code names."""
    seen: set[int] = set()
    words = (word for base in _own_bases(plugin) for word in _describe(base, base.__module__, seen))
    return hashlib.sha256(" ".join(words).encode()).hexdigest()


def _own_bases(plugin: type) -> list[type]:
    return [base for base in plugin.__mro__[:-1] if not base.__module__.startswith("animat.")]


def _is_installed(module: ModuleType) -> bool:
    folders = Path(getattr(module, "__file__", None) or "").parts
    return module.__name__ in sys.stdlib_module_names or bool({"site-packages", "dist-packages"} & {*folders})


def _describe(thing: Any, module: str, seen: set[int]) -> Iterator[str]:
    """A class in a notebook has no source to read, and its pickle differs from one process to the next."""
    parts: Any = ()
    if isinstance(thing, str | bytes | int | float | Path | None):
        yield repr(thing)
    elif isinstance(thing, set | frozenset):
        yield from sorted(word for item in thing for word in _describe(item, module, seen))
    elif isinstance(thing, list | tuple | dict):
        parts = thing.items() if isinstance(thing, dict) else thing
    elif isinstance(thing, CodeType):
        parts = thing.co_code, thing.co_names, thing.co_consts
    elif isinstance(thing, property | staticmethod | classmethod):
        parts = [thing.fget if isinstance(thing, property) else thing.__func__]
    elif inspect.isfunction(thing) or inspect.isclass(thing):
        if thing.__module__ == module and id(thing) not in seen:
            seen.add(id(thing))
            parts = _members(thing)
    elif hasattr(thing, "__array_interface__"):
        parts = [thing.tobytes()]
    for part in parts:
        yield from _describe(part, module, seen)


def _members(thing: Any) -> list[Any]:
    if inspect.isclass(thing):
        return [item for item in sorted(vars(thing).items()) if callable(item[1]) or item[0][:2] != "__"]
    codes = [thing.__code__]
    for code in codes:
        codes.extend(constant for constant in code.co_consts if isinstance(constant, CodeType))
    named = [thing.__globals__.get(name) for code in codes for name in code.co_names]
    enclosed = [cell.cell_contents for cell in thing.__closure__ or ()]
    return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, named, enclosed]
