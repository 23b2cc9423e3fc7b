"""Plug-in controllers for `benchmarks/hunting.py`. Each is sound until an option plants a flaw."""

from animat.interfaces.plugins import Controller

AHEAD, FLANKS = ("front-left", "front", "front-right"), ("left-front", "right-front")


class Dodger(Controller):
    """It goes forward while it can, and otherwise keeps turning the way that it began to."""

    kind, stateless = "dodger", False

    def __init__(self, blind: str = "", patience: int = 10**9, latch: int = 10**9) -> None:
        """After turning for `patience` steps it drives on; after `latch` it chooses a side anew."""
        self.blind, self.patience, self.latch = blind, patience, latch
        self.turn, self.turned = "", 0

    def decide(self, senses):
        senses = {**senses, self.blind: "clear"}
        blocked = any(senses[s] != "clear" for s in AHEAD) or any(senses[s] == "very near" for s in FLANKS)
        if not blocked:
            self.turned = 0
            return "forward"
        if self.turned >= self.patience:
            return "forward"
        if not self.turned:
            on_left = senses["front-left"] != "clear" or senses["left-front"] == "very near"
            self.turn = "turn right" if on_left else "turn left"
        elif self.turned % self.latch == 0:
            self.turn = "turn left" if self.turn == "turn right" else "turn right"
        self.turned += 1
        return self.turn

    def get_state(self):
        return [self.turn, self.turned]

    def set_state(self, state):
        self.turn, self.turned = state


class Ranger(Controller):
    """It reads ranges in metres. With `averages`, it takes the mean of the three in front, not the least."""

    kind, stateless = "ranger", True

    def __init__(self, averages: bool = False) -> None:
        self.averages = averages

    def decide(self, senses):
        ahead = [senses[sector] for sector in AHEAD]
        nearest = sum(ahead) / 3 - 0.38 if self.averages else min(ahead)
        return "forward" if nearest > 0.3 and min(senses[sector] for sector in FLANKS) > 0.12 else "turn left"
