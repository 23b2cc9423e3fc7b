"""The settings that may change during a run, as compiled code reads them."""

from typing import TYPE_CHECKING

from animat.jit.state import State

if TYPE_CHECKING:
    from animat.cfs.holland.settings import HollandSettings

FIXED = ("max_rules", "initial_rules", "conditions", "places", "memory", "mistakes")


class Tuning(State):
    """`HollandSettings` describes each of these."""

    memory: bool
    bid_ratio: float
    plain_specificity: bool
    sharpness: int
    best_bid_decides: bool
    exploration: float
    all_active: bool
    pay_posters: bool
    discount: float
    caution: float
    patience: int
    bankruptcy: bool
    probation: int
    cover_unmatched: bool
    cover_weak: bool
    wildcards: float
    negation: float
    breeding: float
    breed_from_all: bool
    crossover: float
    mutation: float
    action_mutation: float
    inheritance: float
    punishment: float
    detour: float
    margin: int
    replace_weak: bool

    def __init__(self, settings: "HollandSettings") -> None:
        self.take(settings)

    def take(self, settings: "HollandSettings") -> None:
        for name in self._fields.keys() & type(settings).model_fields.keys():
            setattr(self, name, getattr(settings, name))
        self.plain_specificity = settings.specificity == "plain"
        self.best_bid_decides = settings.support == "best"
        self.all_active = settings.active == "all"
        self.pay_posters = settings.suppliers == "messages"
        self.cover_unmatched = settings.covering != "never"
        self.cover_weak = settings.covering == "weak"
        self.breed_from_all = settings.parents == "all"
        self.replace_weak = settings.replace == "weak"
