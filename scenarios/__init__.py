"""Load scenarios, run them, step them and test them.

Names are imported on first use, because every pytest run imports this package for its plugin.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from animat.files.errors import InputError as InputError
    from animat.scenarios.checker import check_plugin as check_plugin
    from animat.scenarios.loading import load as load
    from animat.scenarios.result import Result as Result
    from animat.scenarios.running import run as run
    from animat.scenarios.schema import Scenario as Scenario
    from animat.scenarios.simulation import Simulation as Simulation
    from animat.scenarios.sweeps.sweeping import sweep as sweep

_HOMES = {
    "InputError": "animat.files.errors",
    "Result": "animat.scenarios.result",
    "Scenario": "animat.scenarios.schema",
    "Simulation": "animat.scenarios.simulation",
    "check_plugin": "animat.scenarios.checker",
    "load": "animat.scenarios.loading",
    "run": "animat.scenarios.running",
    "sweep": "animat.scenarios.sweeps.sweeping",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
