"""What a scenario expects of its runs."""

import operator
from typing import Any, Literal, Self

from pydantic import ValidationInfo, model_validator

from animat.files.settings import Settings, Violation, refusal, setting
from animat.interfaces.metrics import WINDOW
from animat.scenarios.spec.events import MAX_STEPS
from animat.scenarios.spec.held_out import HeldOut
from animat.scenarios.spec.names import Names, is_sum

BOUNDS = {"above": operator.gt, "at_least": operator.ge, "below": operator.lt, "at_most": operator.le}

# The keys that go with each subject.
_KEYS = {
    "metric": {
        "start",
        "to",
        "last",
        "per",
        "against",
        "compare",
        "held_out",
        "robot",
        "share_of_seeds",
        "over_seeds",
        *BOUNDS,
    },
    "reaches": {"by", "robot", "share_of_seeds"},
    "digest": {"seed"},
}
_ONLY_IN_TRAINING = ("rules", "error")  # metrics
_SPAN = ("start", "to", "last")


class Expectation(Settings):
    """A bound on a `metric`, a region that a robot `reaches`, or a pinned `digest`."""

    metric: str | None = setting(None, "The metric to bound.")
    start: int | None = setting(None, "Where the span starts. Left out: 0.", "steps", alias="from", ge=0)
    to: int | None = setting(None, "Where the span ends. Left out: the end of the run.", "steps", ge=1)
    last: int | None = setting(None, "The span is this many steps, up to its end.", "steps", ge=1)
    per: int | None = setting(None, "Scale a sum to this many steps.", "steps", ge=1, le=MAX_STEPS)
    above: float | None = setting(None, "The value must be greater.")
    at_least: float | None = setting(None, "The value must be this or greater.")
    below: float | None = setting(None, "The value must be less.")
    at_most: float | None = setting(None, "The value must be this or less.")
    against: str | dict[str, Any] | None = setting(
        None, "A control: a kind of controller, or dotted keys to set."
    )
    compare: Literal["ratio", "difference"] = setting(
        "ratio", "What the bounds apply to: the value over the control's, or the value less the control's."
    )
    held_out: HeldOut | None = setting(
        None, "Measure after training, with frozen rules, in unseen worlds: their number, or their `courses`."
    )
    reaches: str | None = setting(None, "A region that the robot must enter.")
    by: int | None = setting(None, "The step by which it must. Left out: the end of the run.", "steps", ge=1)
    digest: str | None = setting(None, "The run's digest, in quotes.", pattern="^[0-9a-f]{16}$")
    seed: int | None = setting(None, "The seed that the digest is for. Left out: `seed`.", ge=0)
    robot: str | None = setting(None, "The robot that must meet it. Left out: every robot.")
    share_of_seeds: float = setting(1.0, "The share of seeds that must meet it.", gt=0, le=1)
    over_seeds: Literal["each", "median"] = setting("each", "Bound each seed's value, or their median.")

    def span(self, steps: int) -> tuple[int, int]:
        end = self.by or self.to or steps
        return (end - self.last if self.last else self.start or 0), end

    @property
    def bounds(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in BOUNDS if getattr(self, name) is not None}

    @model_validator(mode="after")
    def _coherent(self, info: ValidationInfo) -> Self:
        given = {
            name for name, field in type(self).model_fields.items() if getattr(self, name) != field.default
        }
        if len(subjects := given & _KEYS.keys()) != 1:
            raise ValueError("needs exactly one of 'metric', 'reaches' and 'digest'")
        subject = subjects.pop()
        stray = sorted("from" if name == "start" else name for name in given - _KEYS[subject] - {subject})
        violations: list[Violation] = [((name,), f"does not go with '{subject}'") for name in stray]
        if self.metric and not self.bounds:
            violations.append(((), f"needs a bound: {', '.join(BOUNDS)}"))
        if "compare" in given and self.against is None:
            violations.append((("compare",), "needs a control, in `against`"))
        for pair in (
            {"start", "last"},
            {"share_of_seeds", "over_seeds"},
            *({"held_out", key} for key in _SPAN),
        ):
            if pair <= given:
                violations.append(
                    ((), f"takes only one of {' and '.join(sorted(pair)).replace('start', 'from')}")
                )
        if isinstance(info.context, Names) and info.context.for_expectations:
            violations += self.misfits(info.context)
        if violations:
            raise refusal(violations)
        return self

    def misfits(self, names: Names) -> list[Violation]:
        """What does not suit the world or the length of the run."""
        used = {"metric": "metric", "reaches": "region", "robot": "robot"}
        if self.held_out and self.metric == "success_rate":  # there, even a world with no goal has it
            del used["metric"]
            if self.per:
                return [(("per",), "success_rate is not a sum, so it cannot be scaled")]
        causes = {key: names.unknown(noun, getattr(self, key)) for key, noun in used.items()}
        if unknown := [((key,), cause) for key, cause in causes.items() if cause]:
            return list(unknown)
        metric = names.metrics.get(self.metric) if names.metrics and self.metric else None
        if metric and self.per and not is_sum(metric):
            return [(("per",), f"{metric.name} is not a sum, so it cannot be scaled")]
        if metric and self.held_out and metric.name in _ONLY_IN_TRAINING:
            return [(("metric",), f"{metric.name} is not measured in held-out worlds")]
        if names.steps is None or self.held_out:
            return []
        start, end = self.span(names.steps)
        if not 0 <= start < end <= names.steps:
            return [((), f"the span from step {start:,} to {end:,} does not fit in a run of {names.steps:,}")]
        if (
            metric
            and metric.windowed
            and (start % WINDOW or end % WINDOW)
            and not (start == 0 and end < WINDOW)
        ):
            return [
                ((), f"{metric.name} is counted by window, so its span must be whole multiples of {WINDOW:,}")
            ]
        return []
