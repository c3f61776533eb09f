"""`sheet` and `agreement`, for each measure that people can code."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from mosaic.cli.console import say
from mosaic.cli.options import FormatOption, Options, OutFileOption, OverwriteOption, with_settings
from mosaic.corpus.selection import Selection
from mosaic.errors import MosaicError
from mosaic.files.folders import check_free


def add_sheet_commands(app: typer.Typer, measure: Literal["grammaticality", "finiteness"]) -> None:
    @app.command("sheet")
    @with_settings(Selection, "Selection", flags={"target_child": "--child"})
    def sheet(
        options: Options,
        out: Annotated[Path, typer.Option(metavar="DIR", help="Folder for sheet.csv and key.csv.")],
        paths: Annotated[list[Path] | None, typer.Argument(metavar="[PATH...]")] = None,
        net: Annotated[
            Path | None, typer.Option(metavar="DIR", help="Add this training's output.")
        ] = None,
        mlu: Annotated[float | None, typer.Option(help="Take its output at this MLU.")] = None,
        size: Annotated[int, typer.Option(help="Utterances from each of the two.", min=1)] = 200,
        seed: Annotated[int, typer.Option(help="Seed of the sample.", min=0)] = 0,
        model: Annotated[
            Path | None,
            typer.Option(
                metavar="FOLDER", help="Another classifier.", hidden=measure == "finiteness"
            ),
        ] = None,
        language: Annotated[
            str | None, typer.Option(metavar="CODE", help="If no header says.")
        ] = None,
        overwrite: OverwriteOption = False,
    ) -> None:
        """Write a blind coding sheet of a child's utterances, a model's, or both."""
        import numpy as np

        import mosaic
        from mosaic.corpus.reading import corpus_of
        from mosaic.files.tables import saving

        if mlu is not None and not net:
            raise MosaicError("--mlu chooses a model's output. Add --net DIR.")
        check_free(out, overwrite)
        selection, trained = Selection(**options), mosaic.load(net) if net else None
        corpus = (
            corpus_of(paths, selection, language if measure == "finiteness" else None)
            if paths
            else None
        )
        settings: dict[str, Any] = {
            "size": size,
            "model": model,
            "language": language,
            "measure": measure,
        }
        tables = mosaic.coding_sheet(
            corpus,
            trained.output(mlu=mlu) if trained else None,
            rng=np.random.default_rng(seed),
            selection=selection,
            lexicon=trained.cohort[0].input.lexicon if trained else None,
            **settings,
        )
        record = settings | {
            "selection": options,
            "seed": seed,
            "net": net,
            "mlu": mlu,
            "sources": corpus and corpus.sources,
        }
        with saving(out, overwrite, f"{measure} sheet", 1, record, tables):
            say(f"Saved sheet and key in {out}.")

    @app.command("agreement")
    def agreement(
        sheets: Annotated[
            list[Path], typer.Argument(help="Filled-in sheets, and perhaps their key.")
        ],
        out: OutFileOption = None,
        overwrite: OverwriteOption = False,
        style: FormatOption = "table",
    ) -> None:
        """Read coding sheets back: alpha and kappa."""
        import mosaic
        from mosaic.cli.tables import Output

        Output(style, out, overwrite, sheets).table(mosaic.agreement(sheets))
