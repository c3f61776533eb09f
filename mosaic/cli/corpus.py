"""`mosaic corpus`."""

from typing import Annotated

import typer

from mosaic.cli.options import (
    FormatOption,
    Options,
    OutFileOption,
    OverwriteOption,
    PathsArgument,
    with_settings,
)
from mosaic.corpus.selection import Selection

app = typer.Typer()

_ON_SCREEN = (
    "child",
    "file",
    "age_months",
    "speaker",
    "role",
    "language",
    "transcripts",
    "min_age",
    "max_age",
    "utterances",
    "excluded",
    "mlu",
    "mlu_tokens",
    "child_evidence",
    "age_evidence",
    "reasons",
)


@app.command("corpus")
@with_settings(Selection, "Selection", flags={"target_child": "--child"})
def corpus(
    paths: PathsArgument,
    options: Options,
    by_transcript: Annotated[
        bool, typer.Option("--by-transcript", help="A row for each speaker of each transcript.")
    ] = False,
    out: OutFileOption = None,
    overwrite: OverwriteOption = False,
    style: FormatOption = "table",
) -> None:
    """Show who speaks in a corpus, how much, at what ages, and what is left out and why."""
    from mosaic.cli.tables import Output
    from mosaic.corpus.overview import describe_corpus

    output = Output(style, out, overwrite, paths)
    table = describe_corpus(paths, by_transcript=by_transcript, **options)
    one_language = table["language"].n_unique() == 1
    output.table(table, [name for name in _ON_SCREEN if name != "language" or not one_language])
