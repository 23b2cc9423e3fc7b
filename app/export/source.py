"""Write the source file. Whatever users have named or written reaches it only as a comment or a string."""

import math
import re
from pathlib import Path
from typing import Any, Literal

import jinja2

from animat.app.export.decision_list import DecisionList, as_decision_list
from animat.app.export.rules import HollandRules, XcsRules
from animat.app.export.senses import Record, recorded, senses_of
from animat.cfs.layout import Layout, Port
from animat.cfs.rulefile import RuleFile
from animat.files.errors import InputError

Language = Literal["python", "c"]
SUFFIXES: dict[Language, str] = {"python": "py", "c": "c"}


class _Speeds(Record):
    speeds: list[tuple[float, float]]  # m/s and degrees/s, for each command
    dt: float


def export(file: RuleFile, language: Language) -> str:
    """The source of a controller that decides as these rules do when frozen."""
    layout = file.layout
    if file.kind not in ("holland", "xcs"):
        raise InputError(f"holds {file.kind} rules; only Holland's and XCS's can be exported", file.source)
    if layout is None:
        raise InputError(
            "has no header to say what its bits mean; name its robot with --scenario", file.source
        )
    if not file.rules:
        raise InputError("holds no rules", file.source)
    learner = _learner(file.for_robot(file.kind, layout), layout)
    size = sum(port.width + len(port.reals) for port in layout.inputs)
    if not (size and layout.outputs and all(port.commands for port in learner.commanded)):
        raise InputError("its header lacks a detector's bits or an effector's commands", file.source)
    template = _templates(language).get_template(f"{learner.template}.{SUFFIXES[language]}.jinja")
    return template.render(
        name=Path(file.source).name,
        layout=layout,
        size=size,
        bits=sum(port.width for port in layout.inputs),
        senses=senses_of(layout, learner.commanded),
        learner=learner,
        **_motion(learner.commanded, layout.outputs),
    )


def _learner(file: RuleFile, layout: Layout) -> HollandRules | XcsRules | DecisionList:
    if file.kind == "xcs":
        return XcsRules(file, layout)
    rules = HollandRules(file, layout)
    return as_decision_list(rules) or rules


def _motion(commanded: list[Port], outputs: tuple[Port, ...]) -> dict[str, Any]:
    """Where the robot's speeds come from: a table for the commands of one effector, or two amounts."""
    for number, port in enumerate(commanded):
        if (table := recorded(_Speeds, port)) and len(table.speeds) == len(port.commands):
            return {"motion": {"effector": number, "speeds": table.speeds, "dt": table.dt}}
    first = 0
    for port in (port for port in outputs if port not in commanded):
        if port.name == "wheels" and len(port.reals) == 2 and (table := recorded(_Speeds, port)):
            return {"motion": {"amount": first, "dt": table.dt}}
        first += len(port.reals)
    return {"motion": None}


def _templates(language: Language) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    if language == "python":
        environment.filters.update(comment=_one_line, literal=_python_literal)
    else:
        environment.filters.update(comment=_c_comment, literal=_c_literal, care=_care, value=_value)
    return environment


def _one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _c_comment(text: str) -> str:
    """Part the pairs that would end a comment, begin one, or begin a trigraph."""
    return re.sub(r"\*(?=/)|/(?=\*)|\?(?=\?)", r"\g<0> ", _one_line(text)).replace("\\", "|")


def _python_literal(data: Any) -> str:
    if isinstance(data, list | tuple):
        return f"({', '.join(map(_python_literal, data))}{',' * (len(data) == 1)})"
    return ascii(data).replace("inf", "math.inf") if isinstance(data, float) else ascii(data)


def _c_literal(data: Any) -> str:
    if isinstance(data, list | tuple):
        return f"{{{', '.join(map(_c_literal, data))}}}"
    return "-" * (data < 0) + "DBL_MAX" if math.isinf(data) else repr(data + 0)


def _bytes(bits: str) -> str:
    """Bits as a C array, with the first in the top of the first byte."""
    eights = (bits[start : start + 8].ljust(8, "0") for start in range(0, len(bits), 8))
    return f"{{{', '.join(f'0x{int(eight, 2):02x}' for eight in eights)}}}"


def _care(pattern: str) -> str:
    return _bytes(pattern.replace("0", "1").replace("#", "0"))


def _value(pattern: str) -> str:
    return _bytes(pattern.replace("#", "0"))
