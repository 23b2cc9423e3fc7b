"""Lists of seeds as people type them: 7, 0..29, or 1,5,10..12."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema

MAX_SEEDS = 1_000_000
MAX_SEED = 2**63 - 1


def parse_seeds(given: Any) -> tuple[int, ...]:
    """Both ends of a range are included."""
    seeds: list[int] = []
    for part in given if isinstance(given, list | tuple | range) else str(given).split(","):
        found = re.fullmatch(r"\s*([0-9]{1,18})\s*(?:\.\.\s*([0-9]{1,18})\s*)?", str(part))
        if not found:
            raise ValueError(f"'{str(part).strip():.40}' is not a seed or a range of seeds such as 0..29")
        first, last = int(found[1]), int(found[2] or found[1])
        if last < first:
            raise ValueError(f"the range {first}..{last} runs backwards")
        if len(seeds) + last - first >= MAX_SEEDS:
            raise ValueError(f"more than the limit of {MAX_SEEDS:,} seeds")
        seeds.extend(range(first, last + 1))
    if not seeds or len(set(seeds)) < len(seeds):
        raise ValueError("a seed is given twice" if seeds else "there are no seeds")
    return tuple(seeds)


Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]
Seeds = Annotated[
    tuple[int, ...], BeforeValidator(parse_seeds), WithJsonSchema({"type": ["string", "integer", "array"]})
]
