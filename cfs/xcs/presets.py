"""Named sets of XCS's settings. Each world names one, and keys that the user gives go on top."""

from typing import Any

# Collisions are rare and costly, so it learns slowly, explores little and rehearses its mistakes.
_ARENA = {
    "population": 4000,
    "probes": 5,
    "learning_rate": 0.05,
    "discount": 0.9,
    "gradient": True,
    "error_threshold": 0.001,
    "accuracy_falloff": 1,
    "wildcards": 0.1,
    "specified_bits": 18,
    "cover_spread": 0.35,
    "optimism": 0.15,
    "ga_threshold": 35,
    "mutation_rate": 0.01,
    "ga_subsumption": False,
    "deletion_threshold": 200,
    "explore": "changeover",
    "explore_by": "step",
    "explore_probability": 0.002,
    "changeover_steps": 8000,
    "random_actions": 0.3,
    "mistakes": 512,
    "patience": 10,  # without it, one unforeseeable collision can leave the robot turning on the spot
}

# A robot that moves as it turns cannot stall, so it needs less urging to explore.
_STEERING = _ARENA | {"optimism": 0, "patience": 0, "ga_threshold": 100}

# Far from food, payoffs are small and close together, so rules must generalise slowly and strictly.
_MAZE = {
    "population": 3000,
    "discount": 0.8,
    "gradient": True,
    "error_threshold": 0.001,
    "wildcards": 0.1,
    "ga_threshold": 100,
    "mutation_rate": 0.01,
    "subsumption_threshold": 100,
    "random_actions": 0.3,
}

# The payoff slopes everywhere, so only small rules are accurate, and it takes many of them.
_FROG = {
    "population": 10_000,
    "probes": 64,
    "cover_spread": 0.1,
    "learning_rate": 0.5,
    "error_threshold": 0.002,
    "accuracy_falloff": 1,
    "accuracy_power": 20,
    "ga_threshold": 12,
    "selection": "roulette",
    "mutation_rate": 0.2,
    "deletion_threshold": 10,
    "update_on_exploit": False,
}

# Nothing is known of the task, so rules start specific and breed seldom.
_CAUTIOUS = {"population": 8000, "gradient": True, "wildcards": 0, "ga_subsumption": False}
_GYMNASIUM = _CAUTIOUS | {"discount": 0.9, "ga_threshold": 400, "mutation_rate": 0.01}
# Control from real readings has long horizons and noisy payoffs.
_REAL_GYMNASIUM = _CAUTIOUS | {
    "learning_rate": 0.1,
    "discount": 0.99,
    "error_threshold": 20,
    "accuracy_power": 1,
    "cover_spread": 0.15,
    "optimism": 1,
    "ga_threshold": 2000,
    "random_actions": 0.5,
    "update_on_exploit": False,
}

# By the number of bits: the population, the share of wildcards and the mutation rate.
_MULTIPLEXERS = {
    3: (200, 0.33, 0.1),
    6: (400, 0.33, 0.1),
    11: (800, 0.33, 0.04),
    20: (2000, 0.5, 0.04),
    37: (5000, 0.65, 0.04),
    70: (20_000, 0.85, 0.01),
    135: (100_000, 0.92, 0.005),
    264: (200_000, 0.96, 0.002),
}


def _multiplexer(bits: int) -> dict[str, Any]:
    population, wildcards, mutation_rate = _MULTIPLEXERS[bits]
    keys: dict[str, Any] = {
        "population": population,
        "wildcards": wildcards,
        "mutation_rate": mutation_rate,
        "action_set_subsumption": True,
        "update_on_exploit": False,
    }
    if bits <= 20:  # these leave the fewest rivals to the optimal rules, which condensation needs
        keys |= {"selection": "roulette", "subsumption_threshold": 50}
    if bits <= 6:
        keys |= {"ga_threshold": 12, "learning_rate": 0.3}
    return keys


def _real_multiplexer(bits: int) -> dict[str, Any]:
    """A bound is never exactly right, so accuracy must rank rules that are all a little off."""
    population, wildcards, _ = _MULTIPLEXERS[bits]
    return {
        "population": min(5 * population, 200_000),
        "wildcards": wildcards,
        "cover_spread": bits / 8,
        "accuracy_falloff": 1,
        "accuracy_power": 10,
        "selection": "roulette",
        "ga_threshold": 12,
        "mutation_rate": 0.1,
        "deletion_threshold": 50,
        "subsumption_threshold": 200,
        "update_on_exploit": False,
    }


PRESETS: dict[str, dict[str, Any]] = {
    "standard": {},
    "arena": _ARENA,
    "steering": _STEERING,
    "maze": _MAZE,
    "frog": _FROG,
    "gymnasium": _GYMNASIUM,
    "real-gymnasium": _REAL_GYMNASIUM,
    **{f"multiplexer-{bits}": _multiplexer(bits) for bits in _MULTIPLEXERS},
    **{f"real-multiplexer-{bits}": _real_multiplexer(bits) for bits in _MULTIPLEXERS},
}
