"""`mosaic benchmark`."""

from typing import Annotated

import typer

from mosaic.cli.console import say
from mosaic.cli.options import (
    NOT_FOR_WHOLE_CHILDREN,
    ClusterOption,
    DataOption,
    FormatOption,
    Options,
    OutOption,
    OverwriteOption,
    result_folder,
    with_settings,
)
from mosaic.corpus.selection import Selection
from mosaic.experiments.settings import Benchmarking, Training, Work
from mosaic.languages.settings import Coding

app = typer.Typer()
_ON_SCREEN = 10


@app.command("benchmark")
@with_settings(Coding, "Language")
@with_settings(Selection, "Selection", without=NOT_FOR_WHOLE_CHILDREN)
@with_settings(Work, "Training")
@with_settings(Training, "Training", without=("pool",))
@with_settings(Benchmarking, "The benchmark")
def benchmark(
    data: DataOption,
    options: Options,
    learner: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A model such as 2003, a rival such as chunk-based, FILE.py:CLASS, or a folder "
            "of utterances. Repeatable.",
        ),
    ] = None,
    cluster: ClusterOption = None,
    out: OutOption = None,
    overwrite: OverwriteOption = False,
    style: FormatOption = "table",
) -> None:
    """Score any learners on every child. Give the same --out to resume, or to add a learner."""
    out = out or result_folder(None, overwrite, "benchmark")

    import mosaic
    from mosaic.cli.tables import print_tables

    found = mosaic.benchmark(
        data, learner or "2003", out=out, overwrite=overwrite, cluster=cluster, **options
    )
    print_tables(found.table, style, {"": found.leaderboard[:, :_ON_SCREEN]})
    say(f"Saved in {out}; open report.html there for the whole profile.")
    if found.failures["name"].count():
        raise typer.Exit(1)
