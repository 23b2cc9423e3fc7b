"""The learning settings, as compiled code reads them."""

from typing import TYPE_CHECKING

from animat.jit.state import State

if TYPE_CHECKING:
    from animat.cfs.xcs.settings import XcsSettings


class Parameters(State):
    """Each has the name and meaning that it has in `XcsSettings`. Choices become flags."""

    population: int
    learning_rate: float
    discount: float
    gradient: bool
    error_threshold: float
    reward_range: float  # 0 to follow the rewards
    accuracy_falloff: float
    accuracy_power: int
    wildcards: float
    cover_spread: float
    optimism: float
    ga_threshold: float
    tournament: bool
    tournament_size: float
    two_point: bool
    crossover_rate: float
    mutation_rate: float
    mutation_spread: float
    condense: bool
    ga_subsumption: bool
    action_set_subsumption: bool
    subsumption_threshold: int
    deletion_threshold: int
    deletion_fitness: float
    alternate: bool
    changeover: bool
    by_step: bool
    explore_probability: float
    changeover_steps: int
    random_actions: float
    patience: int
    update_on_exploit: bool
    rehearsals: int
    severity: float

    def take(self, settings: "XcsSettings") -> None:
        values = dict(settings) | {
            "reward_range": settings.reward_range or 0.0,
            "tournament": settings.selection == "tournament",
            "two_point": settings.crossover == "two_point",
            "alternate": settings.explore == "alternate",
            "changeover": settings.explore == "changeover",
            "by_step": settings.explore_by == "step",
        }
        for name in self._fields:
            setattr(self, name, values[name])
