"""Frozen rules that were learned before bids were pooled, as those of a format 1 file were.

Each of them guesses the whole payoff alone, so they drive well only under the terms that they were learned
with. A rule file states those as options. The first step of learning drops them.
"""

from collections.abc import Mapping

from animat.cfs.holland.bidding import Pools
from animat.cfs.holland.bitmaps import NO_MORE, next_member
from animat.jit.state import State

PATIENCE = 24  # steps


class Unpooled(State):
    saved = ("impatient", "best_bid", "wait")

    impatient: bool  # after PATIENCE steps with no reward, commands are drawn evenly, to get out of a rut
    best_bid: bool  # a command has the highest of its rules' bids, not their sum
    wait: int  # steps since a reward

    def adopt(self, options: Mapping[str, str]) -> None:
        self.impatient, self.best_bid = options.get("impatient") == "yes", options.get("support") == "best"
        self.wait = 0

    def options(self) -> dict[str, str]:
        return ({"impatient": "yes"} if self.impatient else {}) | (
            {"support": "best"} if self.best_bid else {}
        )

    def drop(self) -> None:
        self.impatient = self.best_bid = False

    def note(self, reward: float, ended: bool) -> None:
        self.wait = self.wait + 1 if self.impatient and reward <= 0 and not ended else 0

    def stuck(self) -> bool:
        return self.wait > PATIENCE

    def keep_best_bids(self, pools: Pools) -> None:
        rules, matcher = pools.rules, pools.rules.matcher
        for command in range(rules.tags.commands):
            pools.bid[command] = 0.0
        rule = next_member(matcher.satisfied, matcher.words, 0)
        while rule != NO_MORE:
            command = rules.group(rule)
            if command < rules.tags.commands:
                pools.bid[command] = max(pools.bid[command], rules.bid[rule])
            rule = next_member(matcher.satisfied, matcher.words, rule + 1)
