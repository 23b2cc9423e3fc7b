"""The base of every part's settings, and how their violations are worded."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar, cast, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails, InitErrorDetails, PydanticCustomError, core_schema

from animat.files.documents import Document, Key
from animat.files.errors import MAX_REPORTED, InputError, Place, nearest
from animat.files.reading import is_file

Violation = tuple[Key, str]


def setting(default: Any, description: str, unit: str = "", **limits: Any) -> Any:
    """A field with its description and unit. A default of `...` makes it required."""
    return Field(
        default, description=description, json_schema_extra={"unit": unit} if unit else None, **limits
    )


def refusal(violations: Iterable[Violation]) -> ValidationError:
    """An error for a validator to raise about keys inside the value that it checks."""
    details = [
        InitErrorDetails(
            type=PydanticCustomError("violation", "{cause}", {"cause": cause}), loc=key, input=None
        )
        for key, cause in violations
    ]
    return ValidationError.from_exception_data("settings", details)


def violations_in(error: ValidationError) -> list[Violation]:
    details = error.errors(include_url=False)
    # A list is also called too short when its items were refused, which would mislead.
    parents = {detail["loc"][:depth] for detail in details for depth in range(len(detail["loc"]))}
    return [(d["loc"], _cause(d)) for d in details if not (d["type"] == "too_short" and d["loc"] in parents)]


def _cause(detail: ErrorDetails) -> str:
    given, message = detail["input"], detail["msg"]
    if detail["type"] in ("violation", "value_error"):
        return message.removeprefix("Value error, ")
    if detail["type"] == "missing":
        return "is missing"
    if detail["type"] in ("model_type", "dict_type"):
        message = "should be a mapping of keys to values"
    message = message.removeprefix("Input ").replace("valid tuple", "list").replace("Tuple", "list")
    message = message.replace(" after validation", "").split(", unable to parse")[0]
    return message[0].lower() + message[1:] + ("" if "too_" in detail["type"] else f", not {given!r:.60}")


def report(document: Document, violations: Iterable[Violation]) -> None:
    """Raise one error that gives every mistake with its file, line and key, if there are any."""
    # One typed mistake can reach several keys, as when robots inherit it.
    distinct: dict[tuple[Place, Key, str], Key] = {}
    for key, cause in violations:
        distinct.setdefault((document.place(key), key[-2:], cause), key)
    lines = document.violations + [
        ": ".join(filter(None, (str(place), ".".join(map(str, key)), cause)))
        for (place, _, cause), key in sorted(distinct.items(), key=lambda item: item[0][0].line or 0)
    ]
    if len(lines) > MAX_REPORTED:
        lines[MAX_REPORTED:] = [f"... and {len(lines) - MAX_REPORTED} more"]
    if lines:
        error = InputError("\n".join(lines))
        error.placed = True
        raise error


class Settings(BaseModel):
    """Frozen, finite settings. Names of choices are read in any letter case; unknown keys are refused."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,
        serialize_by_alias=True,
        coerce_numbers_to_str=True,
    )

    @classmethod
    def beneath(cls, given: Mapping[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
        """The keys that lie beneath the given, unchecked ones: the world's defaults, or a preset's."""
        return defaults

    @classmethod
    def from_document(cls, document: Document) -> Self:
        try:
            settings = cls.model_validate(document.data)
        except ValidationError as error:
            report(document, violations_in(error))
            raise
        report(document, [])
        return settings

    @model_validator(mode="wrap")
    @classmethod
    def _check_names(cls, data: Any, validate: Any) -> Any:
        if not isinstance(data, dict):
            return validate(data)
        fields = {field.alias or name: field.annotation for name, field in cls.model_fields.items()}
        known: dict[str, Any] = {}
        violations: list[Violation] = []
        for key, value in data.items():
            if key not in fields and cls.model_config["extra"] == "forbid":
                violations.append(((key,), f"unknown key; {nearest(key, fields)}"))
            elif isinstance(value, bool) and fields.get(key) in (int, float, int | None, float | None):
                violations.append(((key,), f"should be a number, not {str(value).lower()}"))
            elif isinstance(value, str) and get_origin(fields.get(key)) is Literal:
                choices = [str(choice) for choice in get_args(fields[key])]
                known[key] = next(
                    (choice for choice in choices if choice.lower() == value.lower()), choices[0]
                )
                if known[key].lower() != value.lower():
                    violations.append(((key,), f"unknown choice '{value}'; {nearest(value, choices)}"))
            else:
                known[key] = value
        try:
            settings = validate(known)
        except ValidationError as error:
            violations += violations_in(error)
        if violations:
            raise refusal(violations)
        return settings


class Kind(Settings):
    """Settings chosen by their `kind` key.

    A direct subclass is a family, such as obstacles. Its own subclasses join it by declaring
    `kind: Literal["box"] = "box"`, and a field of type `OneOf[Family]` takes any of them.
    """

    kinds: ClassVar[dict[str, Any]]
    default_kind: ClassVar[str | None] = None
    key: ClassVar[str] = "kind"  # as users type it, if the family gives the field an alias
    noun: ClassVar[str] = "kind"

    kind: str

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        if Kind in cls.__bases__:
            cls.kinds = {}
        elif isinstance(name := cls.model_fields["kind"].default, str):
            cls.kinds[name] = cls

    @classmethod
    def choose(cls, data: Any, context: Any = None) -> Self:
        """Validate a mapping, or a bare name, as the member of this family that it names."""
        if isinstance(data, cls):
            return data
        key = cls.key
        data = {key: data} if isinstance(data, str) else data
        if not isinstance(data, dict):
            raise refusal([((), f"should be a mapping with '{key}', not {data!r:.60}")])
        name = data.get(key, cls.default_kind)
        if name is None:
            raise refusal([((), f"needs '{key}'; {nearest('', cls.kinds)}")])
        if (model := cls.kinds.get(str(name).lower())) is None:
            raise refusal([((key,), f"unknown {cls.noun} '{name}'; {nearest(name, cls.kinds)}")])
        return cast(Self, model.model_validate(data, context=context))


class _ByKind:
    def __get_pydantic_core_schema__(self, family: type[Kind], _: Any) -> core_schema.CoreSchema:
        return core_schema.with_info_plain_validator_function(
            lambda data, info: family.choose(data, info.context),
            serialization=core_schema.plain_serializer_function_ser_schema(_dump, info_arg=True),
            metadata={"pydantic_js_functions": [lambda _, __: {"family": family.__name__}]},
        )


def _dump(settings: Kind, info: Any) -> dict[str, Any]:
    options = {name: getattr(info, name) for name in ("exclude_unset", "exclude_defaults", "exclude_none")}
    return {settings.key: settings.kind} | settings.model_dump(
        mode=info.mode, context=info.context, **options
    )


_Family = TypeVar("_Family", bound=Kind)
OneOf = Annotated[_Family, _ByKind()]


def _existing(path: Path) -> Path:
    if not is_file(path):
        raise ValueError(f"there is no file {path}")
    return path


# The scenario loader makes these absolute, from the folder of the file that names them.
ExistingFile = Annotated[Path, AfterValidator(_existing)]
