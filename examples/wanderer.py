"""A controller of your own: go straight, and after a bump spin for a random while.

animat run avoid --plugin examples/wanderer.py --set controller.kind=wanderer
"""

from collections.abc import Mapping
from typing import Any

from animat.interfaces.plugins import Controller


class Wanderer(Controller):
    kind = "wanderer"

    def __init__(self, longest_spin: int = 12) -> None:
        self.longest_spin, self.spin = longest_spin, 0

    def decide(self, senses: Mapping[str, Any]) -> str:
        if senses["bumped"]:
            self.spin = 1 + self.random.below(self.longest_spin)
        if self.spin:
            self.spin -= 1
            return "turn left"
        return "forward"

    def get_state(self) -> int:
        return self.spin

    def set_state(self, state: int) -> None:
        self.spin = state
