"""The JSON Schema of scenario files, made from the settings themselves."""

from typing import Any

from pydantic.json_schema import models_json_schema

from animat.cfs.kinds import LEARNERS
from animat.files.settings import Kind, Settings
from animat.scenarios.spec.schema import Scenario


def families() -> dict[str, type[Kind]]:
    return {family.__name__: family for family in Kind.__subclasses__()}


def definitions() -> dict[str, Any]:
    """Each settings class's schema by name, with every family of kinds written out as a choice."""
    learners = {name: kind.settings for name, kind in LEARNERS.items() if kind.settings}
    models: list[type[Settings]] = [
        Scenario,
        *learners.values(),
        *(model for family in families().values() for model in family.kinds.values()),
    ]
    references, schema = models_json_schema([(model, "validation") for model in models])
    found: dict[str, Any] = schema["$defs"]
    for name, family in families().items():
        choices = [references[model, "validation"] for model in family.kinds.values()]
        found[name] = {"anyOf": [*choices, {"enum": list(family.kinds)}], "description": family.__doc__ or ""}
    controller = found["ControllerSettings"]
    controller["additionalProperties"] = False
    for name, model in learners.items():
        about = {"description": found[model.__name__].get("description", "").split("\n")[0]}
        controller["properties"][name] = references[model, "validation"] | about
    _link(found)
    return found


def _link(part: Any) -> None:
    if isinstance(part, dict) and isinstance(part.get("family"), str):
        part["$ref"] = f"#/$defs/{part.pop('family')}"
    for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        _link(inner)


def json_schema() -> dict[str, Any]:
    """It describes files as people write them, where `extends` and the world's defaults supply the rest."""
    found = definitions()
    for name in ("Scenario", "RobotSettings", "Member"):
        del found[name]["required"]
    found["Member"]["properties"] |= found["RobotSettings"]["properties"]
    found["Member"]["type"] = ["object", "null"]
    found["ControllerSettings"]["type"] = ["object", "string"]
    found["HeldOut"]["type"] = ["object", "integer"]
    for settings in found.values():  # one pattern may stand without a list
        settings.get("properties", {}).get("courses", {})["type"] = ["array", "string"]
    scenario = found.pop("Scenario")
    scenario["properties"]["extends"] = {
        "type": "string",
        "description": "A library name or a file to build on.",
    }
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **scenario, "$defs": found}
