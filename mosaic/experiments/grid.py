"""The conditions of a sweep or a search: every combination of the varied settings."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

import polars as pl

from mosaic.corpus.selection import Selection
from mosaic.errors import MosaicError
from mosaic.experiments.settings import Training
from mosaic.learners.development import Development
from mosaic.learners.model import Model
from mosaic.learners.registry import Learner, find_learner, model_class, model_of
from mosaic.settings import names_in

MOST_CONDITIONS = 20_000
_GROUPS = (Training, Selection)
_NO_AXES = {
    "replicates": "Give --replicates N for every condition",
    **dict.fromkeys(["skip", "child_from"], "The transcripts are read once, for every condition"),
}


@dataclass(frozen=True)
class Condition:
    number: int
    model: Model
    training: Training
    selection: Selection

    @property
    def training_key(self) -> str:
        """Conditions with the same key can share their trained learners."""
        settings = sorted(self.model.training_settings.items())
        return repr(
            (self.selection, self.training.pool, self.training.runs, self.training.seed, settings)
        )


@dataclass(frozen=True)
class Grid:
    """Every combination of the axes' values, the last axis changing fastest."""

    axes: dict[str, list[Any]]
    base: dict[str, Any]
    learner: type[Development]

    def __len__(self) -> int:
        return prod(map(len, self.axes.values()))

    @property
    def first(self) -> Condition:
        found = (each for _, each in self.conditions())
        if (first := next((each for each in found if isinstance(each, Condition)), None)) is None:
            raise MosaicError(str(next(self.conditions())[1]))
        return first

    def conditions(self) -> Iterator[tuple[int, Condition | str]]:
        """Each condition or, where its settings contradict each other, the reason."""
        for number, values in enumerate(product(*self.axes.values()), 1):
            yield number, self.condition(values, number)

    def condition(self, values: Sequence[Any], number: int = 0) -> Condition | str:
        options = self.base | dict(zip(self.axes, values, strict=True))
        try:
            selection, training = Selection.take_from(options), Training.take_from(options)
            return Condition(number, model_of(self.learner, options), training, selection)
        except MosaicError as error:
            return str(error)

    def labels(self) -> pl.DataFrame:
        """A row for each condition, with a column for each axis."""
        table = pl.DataFrame([_column(name, values) for name, values in self.axes.items()][:1])
        for name, values in list(self.axes.items())[1:]:
            table = table.join(
                _column(name, values).to_frame(), how="cross", maintain_order="left_right"
            )
        return table.with_columns(condition=pl.int_range(1, len(self) + 1))


def _column(name: str, values: list[Any]) -> pl.Series:
    kinds = {type(value) for value in values}
    if kinds in ({int}, {bool}, {float}, {int, float}):
        return pl.Series(name, values, strict=False)
    return pl.Series(name, [as_typed(value) for value in values], pl.String)


def as_typed(value: Any) -> str:
    if isinstance(value, tuple):
        return "+".join(map(str, value)) or "none"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def _parsed(name: str, value: Any, learner: type[Development]) -> Any:
    for group in _GROUPS:
        if name in group.model_fields:
            if isinstance(group.model_fields[name].default, tuple) and isinstance(value, str):
                value = () if value == "none" else value.split("+")
            return getattr(group(**{name: value}), name)
    return model_class(learner).parsed(name, value)


def make_grid(
    vary: Mapping[str, Iterable[Any]],
    base: dict[str, Any],
    given: Learner | None,
    others: Collection[str] = (),
) -> Grid:
    """`others` are the caller's own settings, to suggest for a misspelt one."""
    if not vary or not isinstance(vary, Mapping):
        raise MosaicError("There is nothing to vary. Give, for example, --vary links=0,1,all.")
    learner, own = find_learner(given)
    base, axes = own | base, {}
    for typed, values in vary.items():
        name = typed.replace("-", "_")
        if isinstance(values, str):
            values = [part.strip() for part in values.split(",") if part.strip()]
        if not isinstance(values, Iterable) or not (listed := list(values)):
            raise MosaicError(f"The axis '{name}' has no list of values. Give one value or more.")
        if name in _NO_AXES:
            raise MosaicError(f"{name} is not an axis. {_NO_AXES[name]}.")
        axes[name] = [_parsed(name, value, learner) for value in listed]
        if len(set(map(repr, axes[name]))) < len(listed):
            raise MosaicError(f"The axis '{name}' has a value twice. Give each once.")
    shared = names_in(*_GROUPS)
    model_class(learner).check(
        learner, [n for n in (*axes, *base) if n not in shared], [*shared, *others]
    )
    grid = Grid(axes, {name: value for name, value in base.items() if name not in axes}, learner)
    if len(grid) > MOST_CONDITIONS:
        raise MosaicError(
            f"{len(grid):,} conditions pass the limit of {MOST_CONDITIONS:,}. Vary less at a time."
        )
    return grid
