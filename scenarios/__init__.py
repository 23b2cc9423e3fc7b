"""Load scenarios, run them, step them and test them.

Names are imported on first use, so that reading a scenario's keys does not wait for the compiler.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from animat.files.errors import InputError as InputError
    from animat.scenarios.evaluation import evaluate as evaluate
    from animat.scenarios.headless import run as run
    from animat.scenarios.runs.result import Result as Result
    from animat.scenarios.runs.simulation import Simulation as Simulation
    from animat.scenarios.spec.loading import load as load
    from animat.scenarios.spec.schema import Scenario as Scenario
    from animat.scenarios.sweeps.sweeping import sweep as sweep
    from animat.scenarios.testing.plugin_check import check_plugin as check_plugin
    from animat.scenarios.training.trainer import train as train

_HOMES = {
    "InputError": "animat.files.errors",
    "Result": "animat.scenarios.runs.result",
    "Scenario": "animat.scenarios.spec.schema",
    "Simulation": "animat.scenarios.runs.simulation",
    "check_plugin": "animat.scenarios.testing.plugin_check",
    "evaluate": "animat.scenarios.evaluation",
    "load": "animat.scenarios.spec.loading",
    "run": "animat.scenarios.headless",
    "sweep": "animat.scenarios.sweeps.sweeping",
    "train": "animat.scenarios.training.trainer",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
