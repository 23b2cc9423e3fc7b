"""The settings of Pittsburgh evolution."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from animat.cfs.presets import WithPresets
from animat.files.settings import refusal, setting

PRESETS: dict[str, dict[str, Any]] = {
    "standard": {},
    # With nothing to seek, evolution would settle for a safe loop unless new ground counted.
    "explore": {"bonus": {"cells": 20}},
    # Steps in Python are slow, so evolution gets fewer. CartPole pays 1 for any step, hence `score`.
    "gymnasium": {
        "generations": 16,
        "population": 32,
        "rounds": 2,
        "steps": 500,
        "final_worlds": 4,
        "score": "episode",
    },
}


class PittsburghSettings(WithPresets):
    """Evolution of whole rule lists before the run. They run as `holland` says, but frozen."""

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = PRESETS

    preset: Literal["standard", "explore", "gymnasium"] = setting(
        "standard", "Values for the keys that are not given. Each world names one; see `animat presets`."
    )
    generations: int = setting(84, "Generations to breed.", ge=1, le=10**6)
    population: int = setting(128, "Rule lists in a generation.", ge=2, le=10_000)
    max_rules: int = setting(16, "The longest a list may be.", "rules", ge=1, le=1000)
    rounds: int = setting(5, "Rounds of scoring in the last generation; the first has one.", ge=1, le=20)
    worlds: int = setting(1, "Round n is run in n times this many fresh copies of the world.", ge=1, le=1000)
    final_worlds: int = setting(
        200, "Copies in one more round, which picks the last champion.", ge=0, le=10_000
    )
    steps: int = setting(1000, "Length of a run in one copy.", "steps", ge=1, le=10**6)
    elite: int = setting(4, "The best lists, which survive unchanged.", ge=1, le=10_000)
    tournament: int = setting(4, "A parent is the best of this many lists.", ge=1, le=1000)
    crossover: float = setting(0.5, "Chance that a child has two parents.", ge=0, le=1)
    within_rules: float = setting(0.5, "Chance that a crossover cuts within a rule.", ge=0, le=1)
    mutations: float = setting(2.0, "Mean number of changes to a child.", ge=0, le=100)
    specified: float = setting(2.0, "Mean number of bits that a random rule asks for.", ge=0, le=512)
    parsimony: float = setting(0.002, "Cost of each rule, as a share of the best score.", ge=0, le=1)
    bonus: dict[str, Annotated[float, Field(ge=-1e12, le=1e12)]] = setting(
        {}, "What a unit of each named count, such as `cells`, adds to a list's reward when it is scored."
    )
    score: Literal["step", "episode"] = setting("step", "A list scores its mean reward for each of these.")

    @model_validator(mode="after")
    def _room_for_children(self) -> Self:
        if self.elite >= self.population:
            raise refusal([(("elite",), f"should be less than the population, {self.population}")])
        return self
