"""`mosaic lexicon`."""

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
from mosaic.languages.settings import Coding, Conventions

app = typer.Typer()


@app.command("lexicon")
@with_settings(Coding, "Coding", Conventions.model_fields)
@with_settings(Selection, "Selection", flags={"target_child": "--child"})
def lexicon(
    paths: PathsArgument,
    options: Options,
    out: OutFileOption = None,
    overwrite: OverwriteOption = False,
    style: FormatOption = "table",
) -> None:
    """List every word form with its class and lemma. Edit the table, and pass it to --lexicon."""
    from mosaic.cli.tables import Output
    from mosaic.measures.scoring import word_forms

    output = Output(style, out, overwrite, paths)
    output.table(word_forms(paths, **options))
