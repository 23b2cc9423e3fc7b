"""The names that events and expectations may use, checked in the same pass as every other setting."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationInfo

from animat.files.errors import Speller
from animat.interfaces.arena.settings import GOAL_METRICS
from animat.interfaces.metrics import EPISODE_METRICS, PREDICTION_ERROR, RULE_COUNT, Metric
from animat.interfaces.world import WorldSettings


def added_metrics(has_goal: bool, of_plugins: tuple[Metric, ...]) -> tuple[Metric, ...]:
    """What the robots add: their plug-ins' metrics, and those for a goal of their own."""
    return (*of_plugins, *(*GOAL_METRICS, *EPISODE_METRICS) * has_goal)


def world_metrics(world: WorldSettings, added: tuple[Metric, ...]) -> tuple[Metric, ...]:
    """The metrics that the robots add, and then the world's own."""
    own = {metric.name: metric for metric in world.metrics()}
    return tuple(({metric.name: metric for metric in added if metric.name not in own} | own).values())


def metrics_of(world: WorldSettings, added: tuple[Metric, ...] = ()) -> dict[str, Metric]:
    """Every metric that can be asked for: those, then the controllers'."""
    return {metric.name: metric for metric in (*world_metrics(world, added), RULE_COUNT, PREDICTION_ERROR)}


def is_sum(metric: Metric) -> bool:
    """Whether it grows with the steps, as a mean, a least value and the number of rules do not."""
    return not (metric.over or metric.least or metric is RULE_COUNT)


@dataclass(frozen=True)
class Names:
    """The validation context. A part that is itself mistaken is None, and is not checked against."""

    robots: tuple[str, ...]
    steps: int | None
    world: WorldSettings | None
    for_expectations: bool = True
    added: tuple[Metric, ...] = ()  # by the robots

    @cached_property
    def metrics(self) -> dict[str, Metric] | None:
        return metrics_of(self.world, self.added) if self.world else None

    @cached_property
    def _spellers(self) -> dict[str, Speller]:
        valid = {"metric": self.metrics or (), "region": self.world.region_names()} if self.world else {}
        return {noun: Speller(names) for noun, names in (valid | {"robot": self.robots}).items()}

    def unknown(self, noun: str, name: str | None) -> str | None:
        """Why a name is not a metric, region or robot, if it is not."""
        valid = self._spellers.get(noun)
        if name is None or valid is None or name in valid:
            return None
        return f"unknown {noun} '{name}'; {valid.hint(name)}"


def _among(noun: str) -> Any:
    def check(name: str, info: ValidationInfo) -> str:
        if isinstance(info.context, Names) and (cause := info.context.unknown(noun, name)):
            raise ValueError(cause)
        return name

    return AfterValidator(check)


MetricName = Annotated[str, _among("metric")]
RegionName = Annotated[str, _among("region")]
RobotName = Annotated[str, _among("robot")]
