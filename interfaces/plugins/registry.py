"""Make plug-ins known by their `kind`: from Python, from a file, or from an installed package."""

import functools
import importlib.util
import inspect
import re
import sys
import traceback
from collections.abc import Iterable
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeVar

from pydantic import create_model

from animat.cfs.kinds import KINDS
from animat.cfs.message_list import MessageList
from animat.files.errors import InputError, Place
from animat.files.reading import MEGABYTE, is_file, read_bytes
from animat.files.settings import Kind
from animat.interfaces import controller_kinds  # noqa: F401  (registers the built-in controllers)
from animat.interfaces.arena.tasks.reward import ArenaRewardSettings
from animat.interfaces.metrics import COMMON, EPISODE_METRICS, SUCCESS_RATE, Metric
from animat.interfaces.modules import DetectorSettings, EffectorSettings, RewardSettings
from animat.interfaces.plugins import contract
from animat.interfaces.plugins.adapters import (
    PluginController,
    PluginDetector,
    PluginEffector,
    PluginReward,
    fault,
)
from animat.jit.random import Stream

ENTRY_POINTS = "animat.plugins"
MAX_BYTES = 16 * MEGABYTE
FILES: dict[type, Path] = {}  # where each plug-in that came from a file was loaded from
ENVIRONMENTS: dict[str, Path] = {}  # the same for Gymnasium environments, by id
KIND_FILES: dict[str, Path] = {}  # and for the learners that a file registered with `register_kind`

PluginClass = TypeVar("PluginClass", bound=type[contract.Plugin])


class FromPlugin:
    """Settings whose keys are the arguments of a plug-in's class."""

    plugin_class: ClassVar[Any]
    arguments: ClassVar[tuple[str, ...]]

    def plugin(self) -> Any:
        return self.plugin_class(**{key: getattr(self, key) for key in self.arguments})

    def __reduce__(self) -> Any:
        """The settings class was made at run time, so pickle must reach it through the plug-in."""
        return _empty_settings, (self.plugin_class,), self.__getstate__()


class _Detector(FromPlugin, DetectorSettings):
    def build(self, world: Any, robot: int, stream: Stream) -> PluginDetector:
        return PluginDetector(self.plugin(), world, robot, stream)


class _Effector(FromPlugin, EffectorSettings):
    def build(self, world: Any, robot: int, stream: Stream) -> PluginEffector:
        return PluginEffector(self.plugin(), world, robot, stream)


class _Reward(FromPlugin, RewardSettings):
    def build(self, world: Any, robot: int, stream: Stream) -> PluginReward:
        return PluginReward(self, world, robot, stream)


class ControllerOptions(FromPlugin, Kind):
    def build(self, bus: MessageList, stream: Stream) -> PluginController:
        return PluginController(self.plugin(), bus, stream)


# For each role: its settings, and the method that it must define.
_ROLES: dict[type, tuple[Any, str]] = {
    contract.Detector: (_Detector, "sense"),
    contract.Effector: (_Effector, "act"),
    contract.Reward: (_Reward, "earned"),
    contract.Controller: (ControllerOptions, "decide"),
}


_FAMILIES = (DetectorSettings, EffectorSettings, RewardSettings, ControllerOptions)


def _models(kind: str) -> list[Any]:
    """The settings classes of the plug-ins of a kind."""
    models = (family.kinds.get(kind) for family in _FAMILIES)
    return [model for model in models if model and issubclass(model, FromPlugin)]


def _empty_settings(plugin: type[contract.Plugin]) -> Any:
    if all(model.plugin_class is not plugin for model in _models(plugin.kind)):
        register(plugin)
    return next(model.__new__(model) for model in _models(plugin.kind) if model.plugin_class is plugin)


def plugin_metrics(modules: Iterable[Kind]) -> tuple[Metric, ...]:
    """The metrics that the plug-ins among some detectors, effectors and rewards add."""
    return metrics_of_kinds(module.kind for module in modules if isinstance(module, FromPlugin))


def metrics_of_kinds(kinds: Iterable[str]) -> tuple[Metric, ...]:
    metrics: dict[str, Metric] = {}
    for plugin in (model.plugin_class for kind in sorted(set(kinds)) for model in _models(kind)):
        own = [Metric(name, f"Counted by the {plugin.kind} plug-in.", whole=False) for name in plugin.metrics]
        metrics |= {m.name: m for m in (*own, *[SUCCESS_RATE, *EPISODE_METRICS] * plugin.ends_episodes)}
    return tuple(metrics.values())


def register(plugin: PluginClass) -> PluginClass:
    """Let scenarios name a plug-in by its `kind`. Use it as a decorator, or call it."""
    role = next((role for role in _ROLES if isinstance(plugin, type) and issubclass(plugin, role)), None)
    if role is None:
        raise InputError(f"{plugin!r:.60} is not a subclass of Detector, Effector, Reward or Controller")
    base, method = _ROLES[role]
    kind = getattr(plugin, "kind", None)
    if not isinstance(kind, str) or not re.fullmatch(r"[a-z][a-z0-9_-]*", kind):
        raise fault(
            plugin, f"needs a lower-case name for scenarios to use, as in kind = '{plugin.__name__.lower()}'"
        )
    if not issubclass(base.kinds.get(kind, base), FromPlugin) or (
        base is ControllerOptions and kind in KINDS
    ):
        raise fault(plugin, f"cannot take the kind '{kind}', which is built in")
    _check_method(plugin, role, method)
    _check_metrics(plugin)
    arguments = _keys(plugin)
    keys: dict[str, Any] = arguments | {"kind": (Literal[kind], kind)}
    if base is _Reward and getattr(plugin, "adds", False):
        if "base" in arguments:
            raise fault(plugin, "cannot have an argument called 'base', as it adds to a reward", "__init__")
        keys["base"] = (ArenaRewardSettings, ArenaRewardSettings())
    model: Any = create_model(plugin.__name__, __base__=base, **keys)
    model.plugin_class, model.__doc__, model.arguments = plugin, plugin.__doc__, tuple(arguments)
    if "base" in keys and "base" not in arguments:
        model.worlds = ArenaRewardSettings.worlds
    return plugin


def _check_method(plugin: type, role: type, method: str) -> None:
    arguments = list(inspect.signature(getattr(role, method)).parameters)
    advice = f"def {method}({', '.join(arguments)})"
    if getattr(plugin, method) is getattr(role, method):
        raise fault(plugin, f"is missing its method: {advice}")
    try:
        inspect.signature(getattr(plugin, method)).bind(*arguments)
    except TypeError:
        raise fault(plugin, f"takes the wrong arguments; it should be {advice}", method) from None


def _check_metrics(plugin: type[contract.Plugin]) -> None:
    names = plugin.metrics
    if not isinstance(names, list | tuple) or not all(re.fullmatch(r"[\w-]{1,40}", str(n)) for n in names):
        raise fault(plugin, "should list single words as its metrics, as in metrics = ['burns']")
    if names and issubclass(plugin, contract.Controller):
        raise fault(plugin, "cannot have metrics: only detectors, effectors and rewards are given a robot")
    if taken := sorted({*names} & {*COMMON, "error", "success_rate"}):
        raise fault(plugin, f"cannot have the metric '{taken[0]}', which is built in")


def _keys(plugin: type) -> dict[str, Any]:
    keys = {}
    for name, parameter in inspect.signature(plugin, eval_str=True).parameters.items():
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            if name in ("kind", "key", "plugin", "build", "worlds", "arguments") or name.startswith("_"):
                raise fault(plugin, f"cannot have an argument called '{name}'", "__init__")
            annotation = Any if parameter.annotation is parameter.empty else parameter.annotation
            keys[name] = (annotation, ... if parameter.default is parameter.empty else parameter.default)
    return keys


def load_file(path: Path) -> list[type[contract.Plugin]]:
    """Run a Python file that the user named, and register the plug-ins that it defines."""
    name = f"animat_plugin_{path.stem}"
    spec = importlib.util.spec_from_file_location(name, path)
    if not is_file(path) or spec is None or spec.loader is None:
        raise InputError("is not a Python file" if path.exists() else "there is no such plug-in file", path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    before, kinds_before = added_environments(), dict(KINDS)
    try:
        exec(compile(read_bytes(path, MAX_BYTES), path.absolute(), "exec"), vars(module))
    except SyntaxError as error:
        raise InputError(f"is not valid Python: {error.msg}", Place(path, error.lineno)) from None
    except InputError:
        raise
    except Exception as error:
        raise raised_in([path], error) or InputError(f"could not be loaded: {error}", path) from None
    classes = [item for item in vars(module).values() if isinstance(item, type) and item.__module__ == name]
    plugins = [item for item in classes if issubclass(item, contract.Plugin)]
    # A class without a kind may be a base that the others share.
    plugins = [item for item in plugins if hasattr(item, "kind") or not item.__subclasses__()]
    added = [key for key, environment in added_environments().items() if environment is not before.get(key)]
    ENVIRONMENTS.update(dict.fromkeys(added, path.absolute()))
    learners = [name for name, kind in KINDS.items() if kind is not kinds_before.get(name)]
    KIND_FILES.update(dict.fromkeys(learners, path.absolute()))
    if not (plugins or added or learners):
        raise InputError("defines no subclass of Detector, Effector, Reward or Controller", path)
    FILES.update(dict.fromkeys(plugins, path.absolute()))
    return [register(plugin) for plugin in plugins]


def added_environments() -> dict[str, Any]:
    """Those that have been added to Gymnasium's own. It is not imported for this."""
    known = getattr(sys.modules.get("gymnasium"), "registry", {})
    return {key: spec for key, spec in known.items() if not _is_gymnasiums(spec.entry_point)}


def _is_gymnasiums(entry_point: Any) -> bool:
    module = entry_point if isinstance(entry_point, str) else getattr(entry_point, "__module__", "")
    return module.startswith("gymnasium.")


def raised_in(files: Iterable[Path], error: BaseException) -> InputError | None:
    """An exception as one line that names its place in a plug-in file, if it passed through any."""
    paths = {file.resolve() for file in files}
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).resolve() in paths:
            return InputError(f"{type(error).__name__}: {error}", Place(Path(frame.filename), frame.lineno))
    return None


@functools.cache
def _installed() -> EntryPoints:
    """Reading every package's metadata would otherwise be most of the time that a scenario takes to load."""
    return entry_points(group=ENTRY_POINTS)


def load_installed(kinds: Iterable[str]) -> None:
    """Register the installed plug-ins whose entry points have these names, and no others."""
    unknown = set(kinds).difference(KINDS, *(family.kinds for family in _FAMILIES))
    for point in _installed() if unknown else ():
        if point.name in unknown:
            register(point.load())
