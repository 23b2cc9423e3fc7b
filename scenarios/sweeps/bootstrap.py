"""Medians with 95% percentile bootstrap intervals."""

from dataclasses import dataclass
from typing import SupportsFloat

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
    median, mean = _rounded(np.median(ordered)), _rounded(ordered.mean())
    if len(ordered) == 1:
        return Estimate(1, median, None, None, mean)
    low, high = map(_rounded, np.quantile(_resampled_medians(ordered), (0.025, 0.975), method="nearest"))
    return Estimate(len(ordered), median, low, high, mean)


def _rounded(value: SupportsFloat) -> float:
    """Or rounding error would pass for an interval that leaves out zero."""
    return round(float(value), 10) + 0.0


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
