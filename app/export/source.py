"""Write the source files. Whatever users have named or written reaches them only as a comment or a string."""

import math
import re
import zlib
from pathlib import Path
from typing import Any, Literal

import jinja2

from animat.app.export.assumptions import assumptions
from animat.app.export.lowering import lower
from animat.app.export.senses import Record, lidar_of, senses_of
from animat.cfs.layout import Port
from animat.cfs.rulefile import RuleFile
from animat.files.errors import InputError

Language = Literal["python", "c"]

_TEMPLATES = Path(__file__).parent / "templates"
_BARE = ("Controller", "Measurements", "Observed", "OBSERVATION_SIZE", "STEP_SECONDS")  # unless it is named


class _Speeds(Record):
    speeds: list[tuple[float, float]]  # m/s and degrees/s, for each command
    dt: float
    commands: tuple[tuple[float, float], ...] = ()  # a car's: m/s, and its steering angle in degrees


def export(file: RuleFile, language: Language, name: str | None = None) -> str:
    """The source of a controller that decides as these rules do when frozen. `name` begins C's symbols."""
    return Sources(file, name).single(language)


class Sources:
    """One rule file, ready to be written in any language."""

    def __init__(self, file: RuleFile, name: str | None = None, places: int | None = None) -> None:
        layout, self.name, self.stem = file.layout, name, name or "controller"
        if not re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9]){0,31}", self.stem) or name == "":
            raise InputError("should be up to 32 letters and digits, as a name in C is", "--name")
        if file.kind not in ("holland", "xcs"):
            raise InputError(
                f"holds {file.kind} rules; only Holland's and XCS's can be exported", file.source
            )
        if layout is None:
            raise InputError(
                "has no header to say what its bits mean; name its robot with --scenario", file.source
            )
        if not file.rules:
            raise InputError("holds no rules", file.source)
        self.table = table = lower(file.for_robot(file.kind, layout), layout, places)
        size = sum(port.width + len(port.reals) for port in layout.inputs)
        if not (size and layout.outputs and all(port.commands for port in table.commanded)):
            raise InputError("its header lacks a detector's bits or an effector's commands", file.source)
        motion = _motion(table.commanded, layout.outputs)
        self.senses = senses_of(
            layout, table.commanded, len(motion["speeds"]) if motion and "effector" in motion else 0
        )
        self._environment = jinja2.Environment(
            loader=jinja2.FunctionLoader(self._template),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self._environment.filters.update(comment=_comment, python=_python, c=_c, packed=_packed, zip=zip)
        self._environment.globals.update(
            source=Path(file.source).name,
            stem=self.stem,
            checksum=f"{zlib.crc32(ascii((table, layout)).encode()):08X}",
            assumptions=assumptions(layout),
            size=size,
            bits=sum(port.width for port in layout.inputs),
            table=table,
            senses=self.senses,
            scanned=[sense for sense in self.senses if sense.encoding.scanned],
            lidar=lidar_of(self.senses),
            motion=motion,
            each_sense=self._each_sense,
        )

    def single(self, language: Language) -> str:
        return self._render("controller.py" if language == "python" else "controller.c")

    def arduino(self) -> dict[str, str]:
        """A library's files, by their paths in its folder. The example sketch is the last."""
        return {
            "library.properties": self._render("library.properties"),
            f"src/{self.stem}.h": self._render("declarations.h"),
            f"src/{self.stem}.cpp": f'#include "{self.stem}.h"\n{self._render("definitions.c")}',
            "examples/drive/drive.ino": self._render("drive.ino"),
        }

    def _render(self, template: str) -> str:
        return self._environment.get_template(template).render()

    def _template(self, name: str) -> str:
        """A `$` in a template marks a name that C's other files can see, which gets the prefix."""

        def prefixed(match: re.Match[str]) -> str:
            if match[1] in _BARE and not self.name:
                return match[1]
            return f"{self.stem.upper() if match[1].isupper() else self.stem}_{match[1]}"

        return re.sub(r"\$(\w+)", prefixed, (_TEMPLATES / f"{name}.jinja").read_text(encoding="utf-8"))

    def _each_sense(self, block: str, once: bool = False) -> str:
        """A block of each sense's template, or with `once` that of each kind of sense."""
        text = ""
        for sense in {s.encoding.kind: s for s in self.senses}.values() if once else self.senses:
            template = self._environment.get_template(f"senses/{sense.encoding.kind}")
            names = vars(sense) | {"e": sense.encoding, "NAME": sense.name.upper()}
            if block in template.blocks:
                text += "".join(template.blocks[block](template.new_context(names)))
        return text


def _motion(commanded: list[Port], outputs: tuple[Port, ...]) -> dict[str, Any] | None:
    """Where the robot's speeds come from: a table for the commands of one effector, or two amounts."""
    for number, port in enumerate(commanded):
        if (table := _Speeds.of(port)) and len(table.speeds) == len(port.commands) == len(
            table.commands or table.speeds
        ):
            return {"effector": number, **table.model_dump()}
    first = 0
    for port in (port for port in outputs if port not in commanded):
        if port.name == "wheels" and len(port.reals) == 2 and (table := _Speeds.of(port)):
            return {"amount": first, **table.model_dump()}
        first += len(port.reals)
    return None


def _comment(text: str) -> str:
    """One line, without the pairs that would end a comment in C, begin one, or begin a trigraph."""
    line = "".join(letter if letter.isprintable() else " " for letter in text)
    return re.sub(r"\*(?=/)|/(?=\*)|\?(?=\?)", r"\g<0> ", line).replace("\\", "|")


def _python(data: Any) -> str:
    if isinstance(data, list | tuple):
        return f"({', '.join(map(_python, data))}{',' * (len(data) == 1)})"
    return ascii(data).replace("inf", "INF") if isinstance(data, float) else ascii(data)


def _c(data: Any) -> str:
    if isinstance(data, list | tuple):
        return f"{{{', '.join(map(_c, data))}}}"
    return "-" * (data < 0) + "DBL_MAX" if math.isinf(data) else repr(data + 0)


def _packed(pattern: str) -> str:
    """A pattern as two C arrays: the bits that it specifies, and their values, from the top bit."""

    def array(bits: str) -> str:
        eights = (bits[start : start + 8].ljust(8, "0") for start in range(0, len(bits) or 1, 8))
        return f"{{{', '.join(f'0x{int(eight, 2):02x}' for eight in eights)}}}"

    return f"{array(pattern.replace('0', '1').replace('#', '0'))}, {array(pattern.replace('#', '0'))}"
