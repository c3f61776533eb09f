"""`mosaic inspect`."""

from pathlib import Path
from typing import Annotated

import typer

from mosaic.cli.console import say
from mosaic.cli.options import (
    FormatOption,
    Moment,
    Options,
    OutFileOption,
    OverwriteOption,
    ResultArgument,
    with_settings,
)
from mosaic.errors import MosaicError
from mosaic.files.folders import check_file
from mosaic.learners.mosaic.settings import Production

app = typer.Typer()


@app.command("inspect")
@with_settings(Production, "Production (by default, as in training)")
@with_settings(Moment, "Moment")
def inspect(
    folder: ResultArgument,
    options: Options,
    word: Annotated[str | None, typer.Option(help="Show this word's links and contexts.")] = None,
    why: Annotated[
        str | None, typer.Option(metavar="UTTERANCE", help="Show how the net can say this.")
    ] = None,
    graphml: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the link graph here.")
    ] = None,
    out: OutFileOption = None,
    overwrite: OverwriteOption = False,
    style: FormatOption = "table",
) -> None:
    """Look inside a trained net. By default, list the word classes in its link graph."""
    if word is not None and why is not None:
        raise MosaicError("Give --word or --why, not both.")
    if graphml:
        check_file(graphml, overwrite)

    import mosaic
    from mosaic.cli.tables import Output

    output = Output(style, out, overwrite)
    found = mosaic.inspect(folder, **options)
    if graphml:
        found.write_graphml(graphml, overwrite)
        say(f"The link graph is in {graphml}.")
    if word is not None:
        output.table(found.word(word))
    elif why is not None:
        output.table(found.why(why))
    else:
        output.table(found.classes())
        purity = found.purity()
        say(f"{len(found.graph.edges):,} links join {len(found.graph):,} words.")
        if purity["links"] is not None:
            say(
                f"Against the lexicon's parts of speech, the classes are {purity['classes']:.2f} "
                f"pure, and {purity['links']:.2f} of the links stay within one."
            )
