"""The base of every group of settings. One model serves the API, the options and TOML."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from mosaic.errors import MosaicError

_Item = TypeVar("_Item")


def split_commas(value: Any) -> Any:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


Several = Annotated[tuple[_Item, ...], BeforeValidator(split_commas)]
"""A list that can also be typed as `a,b,c`."""


def no_such_setting(name: str, known: Collection[str]) -> str:
    near = get_close_matches(name.lower(), known) or known
    return f"There is no setting '{name}'. Try one of: {', '.join(near)}."


class Settings(BaseModel):
    """Frozen and validated. A field's `description` is its help text."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise MosaicError(self._explain(error)) from None

    def replace(self, /, **changes: Any) -> Self:
        """A validated copy with some settings changed."""
        return type(self)(**{**self.given(), **changes})

    def given(self) -> dict[str, Any]:
        """The settings that were named, rather than left at their defaults."""
        return {name: getattr(self, name) for name in sorted(self.model_fields_set)}

    @classmethod
    def take_from(cls, values: dict[str, Any]) -> Self:
        """This group's settings, which are removed from `values`."""
        return cls(**{name: values.pop(name) for name in cls.model_fields if name in values})

    @classmethod
    def _explain(cls, error: ValidationError) -> str:
        first = error.errors()[0]
        if not first["loc"]:
            return first["msg"].removeprefix("Value error, ")
        name = str(first["loc"][0])
        if name not in cls.model_fields:
            return no_such_setting(name, cls.model_fields)
        # A union reports once for each of its alternatives.
        causes = dict.fromkeys(
            problem["msg"].removeprefix("Value error, ").replace("Input should be", "must be")
            for problem in error.errors()
            if problem["loc"][:1] == (name,)
        )
        joined = ", or ".join(causes).replace(", unable to parse string as an integer", "")
        return f"{name} = {first['input']!r} is not allowed: {joined}."


def names_in(*groups: type[Settings]) -> list[str]:
    return [name for group in groups for name in group.model_fields]


def refuse_others(values: Collection[str], *groups: type[Settings]) -> None:
    """For what is left once each group has taken its own."""
    if values:
        raise MosaicError(no_such_setting(min(values), names_in(*groups)))
