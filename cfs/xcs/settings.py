"""The settings of XCS. Symbols are those of Butz and Wilson's "An Algorithmic Description of XCS"."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from animat.cfs.presets import WithPresets
from animat.cfs.rulefile import MAX_RULES
from animat.cfs.xcs.presets import PRESETS
from animat.files.settings import setting

FIXED_AT_THE_START = ("preset", "population", "start", "probes", "mistakes")

_SHARE: dict[str, Any] = {"ge": 0, "le": 1}
_COUNT: dict[str, Any] = {"ge": 0, "le": 10**12}


class XcsSettings(WithPresets):
    """Wilson's XCS, which judges rules by the accuracy of their predictions."""

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = PRESETS

    preset: Literal[*PRESETS] = setting(  # type: ignore[valid-type]
        "standard", "Values for the keys that are not given. Each world names one; see `animat presets`."
    )
    population: int = setting(2000, "N: the most rules, counting copies.", ge=2, le=MAX_RULES)
    start: Literal["empty", "random"] = setting("empty", "The first population, unless rules are loaded.")
    probes: int = setting(33, "Real actions: how many amounts the prediction array compares.", ge=2, le=64)

    learning_rate: float = setting(0.2, "Beta: how fast a rule's figures move.", gt=0, le=1)
    discount: float = setting(0.71, "Gamma: the weight of the next step's best prediction.", **_SHARE)
    gradient: bool = setting(False, "Move each prediction by the rule's share of its action set's fitness.")
    error_threshold: float = setting(
        0.01, "Epsilon 0: a rule with no more error is accurate.", "share of the reward range", gt=0, le=1000
    )
    reward_range: float | None = setting(
        None, "The scale of the rewards. Left out: the range of those seen so far, and 0.", gt=0, le=1e100
    )
    accuracy_falloff: float = setting(0.1, "Alpha: the accuracy just past the error threshold.", gt=0, le=1)
    accuracy_power: int = setting(5, "Nu: how steeply accuracy falls with error.", ge=0, le=100)

    wildcards: float = setting(0.33, "P#: the chance of # at each position of a covering rule.", **_SHARE)
    specified_bits: int = setting(
        0,
        "The most bits that a covering rule specifies, on average; mutation thins to match. 0 is no limit.",
        **_COUNT,
    )
    cover_spread: float = setting(
        0.5, "The farthest that a covering interval reaches each way.", "share of the range", gt=0, le=100
    )
    optimism: float = setting(
        0.0, "A covering rule predicts this share of the best reward so far, earned for ever.", **_SHARE
    )

    ga_threshold: float = setting(
        25, "Theta GA: an action set breeds when its mean time stamp is older.", "learning steps", **_COUNT
    )
    selection: Literal["tournament", "roulette"] = setting("tournament", "How parents are chosen.")
    tournament_size: float = setting(0.4, "Tau: the share of the action set in a tournament.", ge=0.01, le=1)
    crossover: Literal["uniform", "two_point"] = setting("uniform", "How conditions are crossed.")
    crossover_rate: float = setting(0.8, "Chi: the chance that two children are crossed.", **_SHARE)
    mutation_rate: float = setting(0.04, "Mu: the chance that a symbol, bound or action mutates.", **_SHARE)
    mutation_spread: float = setting(
        0.1, "The farthest that mutation moves a bound.", "share of the range", **_SHARE
    )
    condense: bool = setting(False, "Breed only copies, so that the population shrinks to its best rules.")

    ga_subsumption: bool = setting(True, "An accurate rule absorbs a child that it includes.")
    action_set_subsumption: bool = setting(
        False, "An accurate rule absorbs those of its set that it includes."
    )
    subsumption_threshold: int = setting(20, "Theta sub: a rule subsumes after this.", "updates", **_COUNT)
    deletion_threshold: int = setting(20, "Theta del: low fitness counts after this.", "updates", **_COUNT)
    deletion_fitness: float = setting(0.1, "Delta: fitness is low under this share of the mean.", **_SHARE)

    explore: Literal["alternate", "probability", "changeover"] = setting(
        "alternate", "Explore every other time, by chance, or always at first and then less and less."
    )
    explore_by: Literal["episode", "step"] = setting(
        "episode", "What is explored or exploited as a whole. By step, every step learns and is scored."
    )
    explore_probability: float = setting(
        0.5, "The chance of exploring under `probability`, and at the end of a `changeover`.", **_SHARE
    )
    changeover_steps: int = setting(10_000, "The length of the changeover.", "steps", ge=1, le=10**12)
    random_actions: float = setting(1.0, "The share of actions that are random while exploring.", **_SHARE)
    patience: int = setting(
        0, "Explore after this long with no positive reward. 0 is never.", "steps", ge=0, le=10**15
    )
    update_on_exploit: bool = setting(True, "Update figures in exploit episodes too. They never breed.")

    mistakes: int = setting(0, "How many heavily punished actions are remembered.", ge=0, le=10_000)
    rehearsals: int = setting(
        1, "Remembered mistakes that are learned again on each learning step.", ge=0, le=100
    )
    severity: float = setting(0.5, "A mistake earns at least this share of the worst punishment.", **_SHARE)

    # Compiled code reads only numbers, so each choice is also a flag.

    @property
    def by_tournament(self) -> bool:
        return self.selection == "tournament"

    @property
    def two_point(self) -> bool:
        return self.crossover == "two_point"

    @property
    def alternate(self) -> bool:
        return self.explore == "alternate"

    @property
    def changeover(self) -> bool:
        return self.explore == "changeover"

    @property
    def by_step(self) -> bool:
        return self.explore_by == "step"

    @property
    def given_reward_range(self) -> float:
        """0 if it follows the rewards."""
        return self.reward_range or 0.0
