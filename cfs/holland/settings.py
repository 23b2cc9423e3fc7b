"""The settings of Holland's classifier system. The defaults are the recipe; `textbook` is a preset."""

from typing import Any, Literal

from pydantic import model_validator

from animat.cfs.holland.cycle import Holland
from animat.cfs.holland.messages import MAX_PLACES
from animat.cfs.holland.notation import MAX_CONDITIONS
from animat.cfs.holland.tags import Tags
from animat.cfs.message_list import MessageList
from animat.cfs.rulefile import MAX_RULES
from animat.files.errors import InputError
from animat.files.settings import Settings, setting
from animat.jit.random import Stream

TEXTBOOK = {
    "initial_rules": 1.0,
    "specificity": "plain",
    "sharpness": 1,
    "active": "all",
    "suppliers": "messages",
    "discount": 1.0,
    "patience": 0,
    "probation": 0,
    "bankruptcy": False,
    "covering": "never",
    "parents": "all",
    "mutation": 0.01,
    "negation": 0.1,
    "mistakes": 0,
    "replace": "weak",
}


def _share(default: float, description: str) -> Any:
    return setting(default, description, ge=0, le=1)


class HollandSettings(Settings):
    """Holland's classifier system."""

    preset: Literal["default", "textbook"] = setting(
        "default", "Fills in the keys that are not given. `textbook` undoes every departure from Holland."
    )
    max_rules: int = setting(400, "Room on the rule list. A longer rule file widens it.", ge=1, le=MAX_RULES)
    initial_rules: float = _share(0.0, "Share of the rule list that starts filled with random rules.")
    conditions: int | None = setting(
        None,
        "Conditions in a rule: by default one for each detector, and one for `memory`. A rule file sets it.",
        ge=1,
        le=MAX_CONDITIONS,
    )
    places: int = setting(8, "Places on the message list for the rules' messages.", ge=1, le=MAX_PLACES)
    memory: bool = setting(
        False, "Discover rules that pass a message through to an internal one, and keep one such a cycle."
    )

    bid_ratio: float = setting(0.1, "A bid is this times strength times specificity.", ge=1e-6, le=1)
    specificity: Literal["payload", "plain"] = setting(
        "payload", "(1 + specified bits) / (1 + bits) over payloads, or the plain share of symbols not `#`."
    )
    sharpness: int = setting(8, "A command is drawn in proportion to its bids to this power.", ge=0, le=1000)
    support: Literal["sum", "best"] = setting(
        "sum", "Whether a command's bids are summed, or its best counts."
    )
    exploration: float = _share(0.0, "Chance of an even draw among the winners' commands, while learning.")
    active: Literal["chosen", "all"] = setting(
        "chosen", "Which winners pay and earn: those that asked for the chosen command, or all."
    )
    suppliers: Literal["previous", "messages"] = setting(
        "previous", "Who is paid: the rules active a step earlier, or the posters of the matched messages."
    )
    discount: float = _share(0.9, "Share of a bid that reaches its suppliers.")
    caution: float = setting(
        0.0, "A rule that gets back less than its bid also pays this many times the shortfall.", ge=0, le=100
    )
    patience: int = setting(
        24,
        "After this long with no positive reward, active rules are taxed. 0 is never.",
        "steps",
        ge=0,
        le=10**9,
    )
    probation: int = setting(
        30,
        "Until used this often, a rule is removed if it offers the only effector a punished command.",
        ge=0,
        le=10**9,
    )
    bankruptcy: bool = setting(True, "Remove a rule whose strength is 0 or less after the reward.")

    covering: Literal["weak", "unmatched", "never"] = setting(
        "weak", "Make a rule for the present messages when every bid is below the usual, or there is none."
    )
    wildcards: float = _share(0.9, "Chance of `#` at each payload position of a covering or random rule.")
    negation: float = _share(0.0, "Chance that a new rule's condition, other than its first, is negated.")
    breeding: float = _share(0.15, "Chance that the genetic algorithm breeds a rule in a step.")
    parents: Literal["matched", "all"] = setting(
        "matched", "Tournaments on bid among the matching rules, or roulette on strength over all rules."
    )
    crossover: float = _share(0.5, "Chance that a child is crossed with a second parent.")
    mutation: float = _share(0.1, "Chance that each position of a child's conditions mutates.")
    action_mutation: float = _share(0.04, "Chance that a child's action is drawn afresh.")
    inheritance: float = _share(1.0, "A child's first bid, as a share of its parent's.")
    mistakes: int = setting(128, "Punished situations that new rules are shaped to avoid.", ge=0, le=65536)
    punishment: float = setting(
        0.5, "A cost is a punishment when it is more than this times the usual positive reward.", ge=0, le=1e9
    )
    detour: float = setting(
        2.0,
        "Starting a wait for reward this many times the usual is a mistake too. 0 is never.",
        ge=0,
        le=1e9,
    )
    margin: int = setting(
        0,
        "No rule is born this near to inputs where its command was punished; at most 1 in 7 of a message.",
        "bits",
        ge=0,
        le=64,
    )
    replace: Literal["idle", "weak"] = setting(
        "idle", "On a full list a new rule replaces the longest idle, or the weakest, of four."
    )

    @model_validator(mode="before")
    @classmethod
    def _fill_from_preset(cls, data: Any) -> Any:
        if isinstance(data, dict) and str(data.get("preset")).lower() == "textbook":
            return TEXTBOOK | data
        return data

    def build(self, bus: MessageList, stream: Stream) -> Holland:
        if not bus.command_counts.any():
            raise InputError("Holland's rules choose among commands, and no effector of this robot has any")
        return Holland(self, bus, Tags(bus.layout), stream)
