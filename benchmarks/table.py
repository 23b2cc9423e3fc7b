"""One line of the benchmark table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """A ratio measured side by side, and its target."""

    work: str
    ours: str  # with its unit, such as "1.2 µs a step"
    against: str  # the peer or the smaller input, and its figure
    ratio: float
    target: float
    at_most: bool = False  # the ratio is a cost, so lower is better

    @property
    def met(self) -> bool:
        return self.ratio <= self.target if self.at_most else self.ratio >= self.target

    def __str__(self) -> str:
        target = f"{'at most' if self.at_most else 'at least'} {self.target:g}"
        ratio = f"{self.ratio:,.0f}" if self.ratio >= 20 else f"{self.ratio:.2f}"
        cells = (self.work, self.ours, self.against, ratio, target, "yes" if self.met else "**no**")
        return f"| {' | '.join(cells)} |"
