"""A scenario's tour: the moments at which the window stops, each with what to notice there."""

from pathlib import Path
from typing import Any, Literal

from animat.files.settings import Settings, setting
from animat.scenarios.spec.events import MAX_STEPS

LESSONS = Path(__file__).parents[1] / "lessons"
MAX_STOPS = 100


class TourStop(Settings):
    """A moment of a run, and what to notice there. The window opens, paused, at a tour's first stop."""

    at: int = setting(..., "The step to show.", "steps", ge=0, le=MAX_STEPS)
    until: Literal["collision", "turn", "birth"] | None = setting(
        None, "Go on from `at` until this happens. A `turn` is any change of command that was not exploring."
    )
    note: str = setting("", "What to notice.", max_length=1000)
    show: Literal["robot", "map", "bus", "rules", "births", "settings"] = setting(
        "robot",
        "The robot and its reasons, perhaps with the policy map; or the bus, over one of its tabs.",
    )
    phase: Literal["detect", "match", "bid", "act", "pay", "breed"] | None = setting(
        None, "The phase of the cycle to stop in. Left out: the whole cycle is shown."
    )
    bits: bool = setting(False, "Show rules as 0, 1 and #, and not in words.")
    versus: dict[str, Any] = setting(
        {}, "Put a second run beside the first, with these keys set as by `--set`."
    )


def lessons() -> dict[str, Path]:
    """The lessons that come with Animat, in their order."""
    return {path.stem: path for path in sorted(LESSONS.glob("*.yaml"))}
