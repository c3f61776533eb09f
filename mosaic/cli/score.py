"""`mosaic score`."""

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
from mosaic.errors import MosaicError
from mosaic.languages.settings import Coding
from mosaic.measures.settings import Scoring, Staging

app = typer.Typer()

_IN_FULL_ONLY = ("age_from", "age_to", "transcripts", "tokens")


@app.command("score")
@with_settings(Coding, "Coding")
@with_settings(Selection, "Selection", flags={"target_child": "--child"})
@with_settings(Staging, "Stages")
@with_settings(Scoring, "Scoring")
def score(
    paths: PathsArgument,
    options: Options,
    each: Annotated[
        bool, typer.Option("--each", help="List every utterance with its class.")
    ] = False,
    verbs: Annotated[
        bool, typer.Option("--per-verb", help="List every verb with its shares.")
    ] = False,
    conventions: Annotated[
        bool, typer.Option("--each-convention", help="List the shares under each convention.")
    ] = False,
    out: OutFileOption = None,
    overwrite: OverwriteOption = False,
    style: FormatOption = "table",
) -> None:
    """Score speech for MLU and finiteness: the child's, unless --speaker says otherwise."""
    from mosaic.cli.tables import Output
    from mosaic.measures import scoring as calls

    asked = {calls.score_each: each, calls.score_verbs: verbs, calls.score_conventions: conventions}
    if sum(asked.values()) > 1:
        raise MosaicError(
            "--each, --per-verb and --each-convention are different tables. Ask for one."
        )
    output = Output(style, out, overwrite, [*paths, options.get("codes"), options.get("lexicon")])
    call = next((function for function, wanted in asked.items() if wanted), calls.score)
    table = call(paths, **options)
    hidden = [
        name for name in ("age_months", "speaker") if name in table and not table[name].count()
    ]
    hidden += [name for name in ("child", "language") if table[name].n_unique() == 1]
    brief = [
        name
        for name in table.columns
        if name not in (*hidden, *_IN_FULL_ONLY) and not name.endswith(("_low", "_high", "_of"))
    ]
    if call is calls.score:
        after = brief.index("non_finite") + 1
        brief[after:after] = ["non_finite_low", "non_finite_high"]
    output.table(table, brief)
