"""Metrics. The loop and the world only add to counters; any metric over any span is a difference of them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

WINDOW = 1000  # steps

# The counters that the loop keeps in every world. A trial is an episode that was not spent exploring.
COMMON = (
    "reward",
    "episodes",
    "learning_problems",
    "trials",
    "trial_steps",
    "trial_reward",
    "successes",
    "scored_steps",
    "summed_error",
    "trial_score",
    "rules",
)
REWARD, EPISODES, LEARNING_PROBLEMS, TRIALS, TRIAL_STEPS, TRIAL_REWARD, SUCCESSES = range(7)
SCORED_STEPS, SUMMED_ERROR, TRIAL_SCORE, RULES, FIRST_OWN = range(7, 12)


@dataclass(frozen=True)
class Metric:
    name: str
    description: str
    counter: str = ""  # by default, the counter of the same name
    over: str = ""  # the counter that it is divided by, which makes it a mean
    whole: bool = True  # it counts things
    windowed: bool = False  # it starts afresh in each window, so it has no total
    least: bool = False  # over several windows, it is the least of their values

    def of(self, counts: Mapping[str, float]) -> float | None:
        """Its value, given what each counter gained over a span; None for a mean of nothing."""
        gain = counts[self.counter or self.name]
        if self.least:  # its counter goes up and down, which leaves rounding errors
            gain = abs(round(gain, 9))
        if self.over:
            return gain / counts[self.over] if counts[self.over] else None
        return round(gain) if self.whole else gain


def figures(metrics: Iterable[Metric], gains: Mapping[str, float]) -> dict[str, int | float | None]:
    return {metric.name: metric.of(gains) for metric in metrics}


TOTAL_REWARD = Metric("reward", "Sum of rewards.", whole=False)
SUCCESS_RATE = Metric("success_rate", "Share of the trials that succeeded.", "successes", over="trials")
EPISODE_METRICS = (
    Metric("trials", "Finished episodes that were not spent exploring."),
    Metric("learning_problems", "Finished episodes that XCS spent exploring."),
)
PREDICTION_ERROR = Metric("error", "Mean error of XCS's predictions.", "summed_error", over="scored_steps")
RULE_COUNT = Metric("rules", "Number of rules at the end of the span.")  # a level, so never differenced
