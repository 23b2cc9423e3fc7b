"""Every combination of the varied settings, checked before any is run."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from animat.files.documents import as_typed, parse_yaml, plain
from animat.files.errors import InputError
from animat.files.settings import report
from animat.scenarios.replay import replay, settings_of
from animat.scenarios.spec.loading import revise
from animat.scenarios.spec.schema import Scenario

MAX_VARIANTS = 10_000

Vary = Mapping[str, Iterable[Any]]


@dataclass(frozen=True)
class Variant:
    label: str
    varied: dict[str, Any]
    scenario: Scenario

    @property
    def settings(self) -> dict[str, Any]:
        """All that is set on top of the scenario's file, in the order that it is applied."""
        return dict(settings_of(self.scenario))

    def replay(self, seed: int) -> str:
        """The command that gives the same run."""
        return f"{self._command} --seed {seed}"

    @cached_property
    def _command(self) -> str:
        return replay(self.scenario, "run", seeded=False)


def parse_vary(texts: Iterable[str]) -> dict[str, list[Any]]:
    """From `dotted.key=A,B` texts. The values are the inside of a YAML list."""
    vary: dict[str, list[Any]] = {}
    for text in texts:
        key, equals, values = (part.strip() for part in text.partition("="))
        if not equals or not key:
            raise InputError(f"'{text}' should be dotted.key=A,B", "--vary")
        if key in vary:
            raise InputError("is given twice; list all its values in one", f"--vary {key}")
        document = parse_yaml(f"[{values}]", f"--vary {key}")
        report(document, [])
        vary[key] = document.data
    return vary


def variants_of(scenario: Scenario, vary: Vary) -> list[Variant]:
    """The last key changes fastest. Raises InputError with every distinct mistake."""
    axes = {key: _axis(key, values) for key, values in vary.items()}
    if (count := math.prod(map(len, axes.values()))) > MAX_VARIANTS:
        raise InputError(f"makes {count:,} combinations; the limit is {MAX_VARIANTS:,}", "--vary")
    variants, violations = [], []
    for values in itertools.product(*axes.values()):
        varied = dict(zip(axes, values))
        try:
            variants.append(Variant(_label(varied) or scenario.name, varied, revise(scenario, varied)))
        except InputError as error:
            violations.append((varied, str(error).replace("--set: ", "")))
    refuse(violations)
    return variants


def refuse(violations: Sequence[tuple[dict[str, Any], str]]) -> None:
    """Raise InputError, naming for each cause the first combination that has it."""
    firsts: dict[str, dict[str, Any]] = {}
    for varied, cause in violations:
        firsts.setdefault(cause, varied)
    lines = []
    for cause, varied in itertools.islice(firsts.items(), 20):
        combination = " ".join(f"--vary {key}={as_typed(value)}" for key, value in varied.items())
        lines.append(f"{combination}: {cause}" if combination else cause)
    if lines:
        raise InputError("\n".join(lines))


def _axis(key: str, values: Iterable[Any]) -> list[Any]:
    place = f"--vary {key}"
    if key in ("seed", "seeds"):
        raise InputError("give seeds with --seeds", place)
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"needs a list of values, not {values!r:.60}", place)
    listed = [plain(value) for value in itertools.islice(values, MAX_VARIANTS + 1)]
    if not listed or len(set(map(as_typed, listed))) < len(listed):
        raise InputError("has the same value twice" if listed else "has no values", place)
    return listed


def _label(varied: dict[str, Any]) -> str:
    """Each key is cut to its last word, unless that would be unclear."""
    lasts = [key.rpartition(".")[2] for key in varied]
    names = [key if lasts.count(last) > 1 or last.isdigit() else last for key, last in zip(varied, lasts)]
    return ", ".join(f"{name}={as_typed(value)}" for name, value in zip(names, varied.values()))
