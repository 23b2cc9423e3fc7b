"""Write reference.md from the settings themselves: python docs/generate_reference.py"""

import json
from pathlib import Path

from animat.scenarios.spec.json_schema import definitions, families

INTRODUCTION = """\
# Scenario reference

Every key of a scenario file; [Scenarios](scenarios.md) explains how they fit together. A world may bring
other defaults for `robot` and `controller` than those here. This page is made from the settings by
`python docs/generate_reference.py`.
"""
FAMILIES = {
    "WorldSettings": "Worlds",
    "ObstacleSettings": "Obstacles",
    "ThingSettings": "Things",
    "DetectorSettings": "Detectors",
    "EffectorSettings": "Effectors",
    "RewardSettings": "Rewards",
    "Event": "Events",
}
SUPPLIED = {"world", "robot", "controller", "detectors", "effectors", "reward"}  # by the world's defaults


def title(name):
    return name.removesuffix("Settings")


def kinds_of(family):
    return {
        kind: model for kind, model in families()[family].kinds.items() if not hasattr(model, "plugin_class")
    }


def value_of(field):
    """What a key takes, in a few words."""
    if "$ref" in field:
        name = field["$ref"].rpartition("/")[2]
        return f"[{FAMILIES.get(name, title(name))}](#{FAMILIES.get(name, title(name)).lower()})"
    if "anyOf" in field:
        return " or ".join(
            dict.fromkeys(value_of(one) for one in field["anyOf"] if one.get("type") != "null")
        )
    if "enum" in field:
        return ", ".join(f"`{choice}`" for choice in field["enum"])
    if "prefixItems" in field:
        return f"{len(field['prefixItems'])} numbers"
    if field.get("type") == "array":
        return f"list: {value_of(field['items'])}"
    if isinstance(field.get("additionalProperties"), dict):
        return f"mapping: {value_of(field['additionalProperties'])}"
    signs = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
    bounds = ", ".join(f"{sign} {field[key]:g}" for key, sign in signs.items() if key in field)
    words = {"string": "path" if field.get("format") == "path" else "text", "object": "mapping"}
    kind = field.get("type", "any")
    return f"{words.get(kind, kind) if isinstance(kind, str) else 'seeds'} {bounds}".strip()


def table(schema, without=()):
    rows = []
    for key, field in schema["properties"].items():
        if key in without:
            continue
        default = "" if field.get("default") in (None, {}, [], "") else f"`{json.dumps(field['default'])}`"
        if key in schema.get("required", ()) and key not in SUPPLIED:
            default = "required"
        unit = f" ({field['unit']})" if "unit" in field else ""
        rows.append(f"| `{key}` | {value_of(field)}{unit} | {default} | {field.get('description', '')} |")
    return ["| Key | Takes | Default | Meaning |", "|---|---|---|---|", *rows, ""] if rows else []


def section(heading, schema, without=()):
    return [heading, "", schema.get("description", "").split("\n\n")[0], "", *table(schema, without)]


def reference():
    found = definitions()
    lines = [INTRODUCTION, *section("## Scenario", found["Scenario"])]
    members = {model.__name__ for family in families().values() for model in family.kinds.values()}
    for name in sorted(found.keys() - members - families().keys() - {"Scenario"}):
        lines += section(f"## {title(name)}", found[name])
    triggers = ("do", "at", "every", "when", "optional")
    for family, heading in FAMILIES.items():
        lines += [f"## {heading}", ""]
        if family == "Event":
            lines += ["Every event takes these keys.", "", *table(found["Stop"], ["do"])]
        for kind, model in sorted(kinds_of(family).items()):
            hidden = triggers if family == "Event" else ["kind"]
            lines += section(f"### `{model.key}: {kind}`", found[model.__name__], hidden)
    return "\n".join(lines)


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), encoding="utf-8")
