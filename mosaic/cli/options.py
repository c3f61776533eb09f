"""Options that commands share, and options made from settings."""

import inspect
import os
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import typer
from pydantic import Field
from pydantic.fields import FieldInfo

from mosaic.errors import MosaicError
from mosaic.files.folders import check_free
from mosaic.files.hand_work import numbered
from mosaic.files.reservations import BusyError
from mosaic.settings import Settings

Command = Callable[..., None]
Options = dict[str, Any]

TableFormat = Literal["table", "csv", "json"]
NOT_FOR_WHOLE_CHILDREN = ("speaker", "target_child", "min_age", "max_age", "leave_out")
"""Selection that `--data` does without: it takes each child whole, with their own caregivers."""
DataOption = Annotated[
    list[Path], typer.Option(metavar="PATH", help="Corpora of several children. Repeatable.")
]
ClusterOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to do the work.")
]
FormatOption = Annotated[TableFormat, typer.Option("--format", help="How to print the table.")]
PathsArgument = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="Transcripts: files, folders or zips.")
]
InputOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--input", metavar="PATH", help="A file, folder or zip to learn from. Repeatable."
    ),
]
ResultArgument = Annotated[Path, typer.Argument(metavar="DIR", help="What `mosaic train` wrote.")]
OutOption = Annotated[Path | None, typer.Option(metavar="DIR", help="Folder for the results.")]
OutFileOption = Annotated[
    Path | None,
    typer.Option("--out", metavar="FILE", help="Write it here: .csv for Excel, .json or .txt."),
]
VaryOption = Annotated[
    list[str] | None, typer.Option(metavar="NAME=A,B", help="An axis: links=0,1,all. Repeatable.")
]
LearnerOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Not MOSAIC, but ngram or FILE.py:CLASS; settings follow, as in ngram,order=3.",
    ),
]
OverwriteOption = Annotated[
    bool, typer.Option("--overwrite", help="Replace an earlier result of that name.")
]


def axes_of(typed: list[str] | None) -> dict[str, str]:
    """From `links=0,1,all` and the like."""
    axes = {}
    for axis in typed or []:
        name, equals, values = axis.partition("=")
        if not equals:
            raise MosaicError(f"'{axis}' has no values. Write it as in links=0,1,all.")
        if (name := name.strip().lstrip("-").replace("-", "_")) in axes:
            raise MosaicError(f"'{name}' is varied twice. Give its values in one list.")
        axes[name] = values
    return axes


def result_folder(out: Path | None, overwrite: bool, name: str) -> Path:
    """Where a result will go, reserved before the work: `out`, or a new folder under results/."""
    if out or overwrite:
        check_free(out := out or Path("results", name), overwrite)
        return out
    unused = (path for path in numbered(Path("results", name)) if not os.path.lexists(path))
    while True:
        with suppress(BusyError):
            check_free(out := next(unused))
            return out


def _option(name: str, field: FieldInfo, panel: str, flag: str) -> inspect.Parameter:
    """Values stay text, and None when not typed: the settings model parses and defaults them."""
    default = ",".join(map(str, field.default)) if type(field.default) is tuple else field.default
    kind: Any = str | None
    metavar: str | None = {int: "N", float: "X"}.get(field.annotation, "VALUE")  # type: ignore[arg-type]
    if field.annotation in (bool, bool | None):
        kind, metavar, flag = bool | None, None, f"{flag}/--no-{flag[2:]}"
    elif get_origin(field.annotation) is Literal:
        metavar = "|".join(map(str, get_args(field.annotation)))
    elif get_origin(field.annotation) is tuple:
        kind, metavar = list[str] | None, "A,B"
    option = typer.Option(
        flag,
        help=field.description,
        metavar=metavar,
        show_default=False if default in (None, "") else str(default),
        rich_help_panel=panel,
    )
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, option]
    )


class Moment(Settings):
    """Which learner of a result, and when."""

    run: float | None = Field(None, description="After this many runs; by default, all of them.")
    mlu: float | None = Field(None, ge=1, description="When the output first has this MLU.")
    child: str | None = Field(None, description="Whose learner, if several children have one.")
    replicate: int = Field(1, description="Which of that child's learners.")


def with_settings(
    model: type[Settings],
    panel: str,
    without: Collection[str] = (),
    flags: dict[str, str] | None = None,
) -> Callable[[Command], Command]:
    """Give a command one option for each setting. Those that were typed reach it, checked, in
    its `options`. `flags` renames options.
    """
    names = {
        f"{model.__name__}_{name}".lower(): name
        for name in model.model_fields
        if name not in without
    }

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(options: Options | None = None, **values: Any) -> None:
            typed = {name: values.pop(parameter) for parameter, name in names.items()}
            given = {
                name: ",".join(value) if isinstance(value, list | tuple) else value
                for name, value in typed.items()
                if value not in (None, [], ())
            }
            command(**values, options=(options or {}) | model(**given).given())

        parameters = [
            kept.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for kept in inspect.signature(command).parameters.values()
            if kept.name != "options"
        ]
        for parameter, name in names.items():
            flag = (flags or {}).get(name, "--" + name.replace("_", "-"))
            parameters.append(_option(parameter, model.model_fields[name], panel, flag))
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate
