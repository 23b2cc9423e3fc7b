"""What makes two sweeps the same, so that their runs may share a folder."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from animat.files.differences import differences
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.sweeps.grid import Variant
from animat.scenarios.workers.plugins import code_hash, plugin_classes
from animat.scenarios.workers.version import product_version

FORMAT = 1
_FREE = {"description", "seed", "seeds", "expect", "slow"}  # keys that no run's result depends on


def identity_of(variants: Sequence[Variant], rooms: int, contents: Mapping[Path, bytes]) -> dict[str, Any]:
    """JSON data. A file counts by its name and contents, so a project may move."""
    digest = hashlib.sha256()
    for variant in variants:
        digest.update(json.dumps(_settings(variant.scenario), sort_keys=True).encode())
    classes = dict.fromkeys(plugin for variant in variants for plugin in plugin_classes(variant.scenario))
    hashes = [(path.name, hashlib.sha256(content).hexdigest()) for path, content in contents.items()]
    hashes += [(f"the plug-in {plugin.__name__}", code_hash(plugin)) for plugin in classes]
    return {
        "format": FORMAT,
        "version": product_version(),
        "evaluate": rooms,
        "variants": [variant.label for variant in variants],
        "scenario": _settings(variants[0].scenario),
        "all_settings": digest.hexdigest(),
        "contents": [list(pair) for pair in hashes],
    }


def _settings(scenario: Scenario) -> Any:
    dumped = scenario.model_dump(exclude=_FREE)
    dumped["robots"] = [{name: member} for name, member in dumped["robots"].items()]  # their order matters
    return json.loads(json.dumps(dumped, default=_leaf))


def _leaf(value: Any) -> Any:
    return value.name if isinstance(value, Path) else sorted(value) if isinstance(value, set) else str(value)


def difference(kept: Mapping[str, Any], asked: Mapping[str, Any]) -> str | None:
    """The first way in which a folder's sweep is not the one asked for."""
    if kept == asked:
        return None
    if kept["version"] != asked["version"]:
        return f"it was run by Animat {kept['version']}, and this is {asked['version']}"
    if kept["evaluate"] != asked["evaluate"]:
        return f"it has --evaluate {kept['evaluate']}, not {asked['evaluate']}"
    if kept["variants"] != asked["variants"]:
        return f"its variants are {'; '.join(kept['variants']):.200}"
    for change in differences(kept["scenario"], asked["scenario"]):
        return f"its {change}"
    for (name, old), (new_name, new) in zip(kept["contents"], asked["contents"]):
        if old != new and name == new_name:
            return f"the contents of {name} have changed"
    return "its settings or files differ"
