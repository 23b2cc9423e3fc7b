"""What a run gives: the same data as `animat run --json`."""

from pydantic import BaseModel, ConfigDict, Field

from animat.files.display import Tabular

Figures = dict[str, int | float | None]  # by metric; None is a mean of nothing


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class AgentResult(_Model):
    name: str
    controller: str
    pose: list[float]  # x, y and heading in degrees
    rules: int
    totals: Figures
    windows: list[Figures] = Field(repr=False)  # one for each whole 1,000 steps


class Firing(_Model):
    step: int
    do: str
    event: int  # its place in the scenario's `events`


class Best(_Model):
    """The rules that `keep_best` kept, and how they did on the worlds set aside."""

    step: int
    success_rate: float
    reward: float  # of the mean episode


class Result(_Model, Tabular):
    scenario: str
    seed: int
    steps: int
    digest: str
    seconds: float  # spent stepping, without start-up and compiling
    agents: list[AgentResult]
    events: list[Firing]
    stopped: bool  # by an event
    training_steps: int  # simulated by Pittsburgh evolution before the run
    best: Best | None = None

    def __repr_args__(self) -> list[tuple[str, object]]:
        """Short, however many steps, robots and events there were."""
        shown = [(name, getattr(self, name)) for name in ("scenario", "seed", "steps", "digest")]
        robots = len(self.agents)
        return [*shown, ("totals", self.agents[0].totals) if robots == 1 else ("robots", robots)]


def figure(value: float | None) -> str:
    """A number with as many digits as a person wants to read."""
    if value is None:
        return "none"
    return f"{value:,.0f}" if abs(value) >= 1000 or value == int(value) else f"{value:.4g}"
