"""Settings with named sets of values."""

from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import model_validator

from animat.files.settings import Settings


class WithPresets(Settings):
    """A subclass has a key `preset`, which names the values for the keys that are not given."""

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    @model_validator(mode="before")
    @classmethod
    def _fill_from_preset(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {**cls.presets.get(str(data.get("preset")).lower(), {}), **data}
