"""The settings of Holland's classifier system. One set of defaults serves every world."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal, Self

from pydantic import model_validator

from animat.cfs.holland.notation import MAX_CONDITIONS
from animat.cfs.presets import WithPresets
from animat.cfs.rulefile import MAX_RULES
from animat.files.settings import refusal, setting

MAX_PLACES = 1024
USUAL_PLACES = 32

TEXTBOOK = {
    "economy": "textbook",
    "max_rules": 400,
    "initial_rules": 1.0,
    "places": 8,
    "sharpness": 1,
    "exploration": 0.0,
    "hold": 1,
    "discount": 1.0,
    "trace": 0.0,
    "parents": "all",
    "crossover": 0.5,
    "mutation": 0.01,
}

# These shape the system's parts, so an event cannot change them.
FIXED = ("economy", "max_rules", "initial_rules", "conditions", "places", "memory", "parents")


def _share(default: float, description: str) -> Any:
    return setting(default, description, ge=0, le=1)


class HollandSettings(WithPresets):
    """Holland's classifier system."""

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {"default": {}, "textbook": TEXTBOOK}

    preset: Literal["default", "textbook"] = setting(
        "default", "Fills in the keys that are not given. `textbook` undoes every departure from Holland."
    )
    memory: bool | None = setting(
        None,
        "Keep one internal message, and discover rules that post and read it."
        " Left out: only if the rule file was learned with it.",
    )
    settle: bool = setting(
        False,
        "Let the learning rate fall to almost 0 at `planned_steps`, for rules that will then be frozen.",
    )
    exploration_steps: int | None = setting(
        None,
        "How long exploration takes to halve. Left out: a quarter of `planned_steps`, and at most 200,000.",
        "steps",
        ge=1,
        le=10**12,
    )
    max_rules: int = setting(2048, "Room on the rule list. A longer rule file widens it.", ge=1, le=MAX_RULES)
    conditions: int | None = setting(
        None,
        "Conditions in a rule: by default one for each detector, and one for `memory`. A rule file sets it.",
        ge=1,
        le=MAX_CONDITIONS,
    )
    places: int | None = setting(
        None,
        f"Places on the message list for the rules' messages. Left out: {USUAL_PLACES}, or more if that"
        " would not hold every command and every message that memory could keep.",
        ge=1,
        le=MAX_PLACES,
    )

    economy: Literal["pooled", "textbook"] = setting(
        "pooled",
        "Whether rules that post the same message pool their bids and share the profit, or each winner"
        " pays the posters of the messages that it matched.",
    )
    bid_ratio: float = setting(0.1, "A bid is this times strength times specificity.", ge=1e-6, le=1)
    sharpness: float = setting(
        55.0,
        "An option is drawn in proportion to its bid to this power. Above 1 it grows with age.",
        ge=0,
        le=1000,
    )
    exploration: float = _share(0.5, "Chance of an even draw among the commands, at the first step.")
    hold: int = setting(
        10, "A command that is drawn evenly lasts up to this long, or until a fine.", "steps", ge=1, le=10_000
    )
    discount: float = _share(
        0.95, "Share of a bid that reaches the rules that set the stage. The rest is tax."
    )
    trace: float = _share(
        0.7, "Share of its stake in later profits that a rule keeps for each step after it was active."
    )
    learning_rate: float = _share(1.0, "Share of its profit or loss by which a specific rule's bid moves.")
    fee: float = _share(0.000002, "What each partner pays for taking part, as a share of the usual income.")
    life_tax: float = _share(
        0.0, "In the textbook's economy, the share of its strength that every rule pays in each step."
    )
    allowance: float = _share(0.4, "What every step is paid beside its reward, as a share of the usual cost.")

    breeding: float = _share(
        0.2, "Chance that a rule is bred in a step. Among `matched` parents, a wrong bid raises it."
    )
    parents: Literal["matched", "all"] = setting(
        "matched", "Tournaments on bid among the rules just paid, or roulette on strength over all rules."
    )
    crossover: float = _share(0.15, "Chance that a child has two parents.")
    mutation: float = _share(
        0.0, "Chance that each position mutates. A child of one `matched` parent has one mutation more."
    )
    initial_rules: float = _share(0.0, "Share of the rule list that starts filled with random rules.")
    wildcards: float = _share(0.9, "Chance of `#` at each position of a random rule's conditions.")
    negation: float = _share(0.1, "Chance that a random rule's condition, other than its first, is negated.")

    @property
    def pooled(self) -> bool:
        return self.economy == "pooled"

    @property
    def halving_steps(self) -> int:
        """`exploration_steps` for compiled code, which has 0 for a key that is left out."""
        return self.exploration_steps or 0

    @model_validator(mode="after")
    def _parents_have_partners(self) -> Self:
        if not self.pooled and self.parents == "matched":
            cause = "the textbook has no partners to breed from; set `parents: all` or `preset: textbook`"
            raise refusal([(("economy",), cause)])
        return self
