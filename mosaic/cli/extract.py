"""`mosaic extract`."""

from typing import Annotated, Literal

import typer

from mosaic.cli.options import Options, OutFileOption, OverwriteOption, PathsArgument, with_settings
from mosaic.corpus.selection import Selection

app = typer.Typer()


@app.command("extract")
@with_settings(Selection, "Selection", flags={"target_child": "--child"})
def extract(
    paths: PathsArgument,
    options: Options,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="Of bilingual speech, the part in this one.")
    ] = None,
    out: OutFileOption = None,
    overwrite: OverwriteOption = False,
    style: Annotated[
        Literal["lines", "table", "csv", "json"],
        typer.Option("--format", help="Plain lines, or a table that says who spoke and when."),
    ] = "lines",
) -> None:
    """Print cleaned utterances, one a line: the caregivers', unless --speaker says otherwise."""
    from mosaic.cli.tables import Output
    from mosaic.corpus import overview

    output = Output(style, out, overwrite, paths)
    table = overview.extract(paths, language=language, **options)
    output.table(table, ("file", "child", "age_months", "speaker", "role", "text"))
