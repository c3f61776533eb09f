"""`mosaic replicate`."""

from pathlib import Path
from typing import Annotated

import typer

from mosaic.cli.console import say
from mosaic.cli.options import (
    FormatOption,
    Options,
    OutOption,
    OverwriteOption,
    result_folder,
    with_settings,
)
from mosaic.experiments.replications.settings import STUDIES, Replicating

app = typer.Typer()


@app.command("replicate")
@with_settings(Replicating, "The study")
def replicate(
    name: Annotated[str, typer.Argument(metavar="NAME", help=", ".join(STUDIES))],
    data: Annotated[Path, typer.Option(metavar="DIR", help="The corpora or labels to run on.")],
    options: Options,
    out: OutOption = None,
    overwrite: OverwriteOption = False,
    style: FormatOption = "table",
) -> None:
    """Run a published study again, and set our figures beside its own."""
    out = result_folder(out, overwrite, name)

    import mosaic
    from mosaic.cli.tables import print_table

    tables = mosaic.replicate(name, data, out, overwrite, **options)
    print_table(next(iter(tables.values())), style)
    say(f"Saved in {out}, with the tables {', '.join(tables)}; open report.html there.")
