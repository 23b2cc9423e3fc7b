"""The names that events and expectations may use, checked in the same pass as every other setting."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationInfo

from animat.files.errors import nearest
from animat.interfaces.metrics import PREDICTION_ERROR, RULE_COUNT, Metric
from animat.interfaces.world import WorldSettings


def metrics_of(world: WorldSettings) -> dict[str, Metric]:
    """Every metric that can be asked for in a world: its own, then the controllers'."""
    return {metric.name: metric for metric in (*world.metrics(), RULE_COUNT, PREDICTION_ERROR)}


@dataclass(frozen=True)
class Names:
    """The validation context. A part that is itself mistaken is None, and is not checked against."""

    robots: tuple[str, ...]
    steps: int | None
    world: WorldSettings | None

    @property
    def metrics(self) -> dict[str, Metric] | None:
        return metrics_of(self.world) if self.world else None

    @property
    def regions(self) -> tuple[str, ...] | None:
        return self.world.region_names() if self.world else None


def _among(noun: str) -> Any:
    def check(name: str, info: ValidationInfo) -> str:
        valid = getattr(info.context, f"{noun}s", None)
        if valid is not None and name not in valid:
            raise ValueError(f"unknown {noun} '{name}'; {nearest(name, valid)}")
        return name

    return AfterValidator(check)


MetricName = Annotated[str, _among("metric")]
RegionName = Annotated[str, _among("region")]
RobotName = Annotated[str, _among("robot")]
