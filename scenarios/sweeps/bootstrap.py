"""Medians with 95% percentile bootstrap intervals."""

from dataclasses import dataclass

import numpy as np

from animat.jit.arrays import Floats

RESAMPLES = 10_000


@dataclass(frozen=True)
class Estimate:
    runs: int
    median: float
    low: float | None  # one run has no interval
    high: float | None
    mean: float

    @property
    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and (self.low > 0 or self.high < 0)


def estimate(values: Floats) -> Estimate | None:
    """Of the values that are not NaN, if there are any."""
    ordered = np.sort(values[~np.isnan(values)])
    if not len(ordered):
        return None
    low, high = (None, None)
    if len(ordered) > 1:
        low, high = np.quantile(_resampled_medians(ordered), (0.025, 0.975), method="nearest").tolist()
    return Estimate(len(ordered), float(np.median(ordered)), low, high, float(ordered.mean()))


def _resampled_medians(ordered: Floats) -> Floats:
    """The cost does not grow with n, because only the middle of each resample is drawn.

    A resample is n uniform numbers used as ranks, and the k-th smallest of those is Beta(k, n - k + 1).
    """
    random, n = np.random.default_rng(0), len(ordered)
    k = (n + 1) // 2
    lower = random.beta(k, n - k + 1, RESAMPLES)
    upper = lower if n % 2 else lower + (1 - lower) * random.beta(1, n - k, RESAMPLES)
    ranks = np.minimum((np.stack([lower, upper]) * n).astype(int), n - 1)
    medians: Floats = ordered[ranks].mean(axis=0)
    return medians
