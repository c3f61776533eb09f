"""`mosaic demo`."""

from typing import Annotated, Literal

import typer

from mosaic.cli.console import say
from mosaic.cli.options import FormatOption, OutOption, OverwriteOption, result_folder

app = typer.Typer()


@app.command("demo")
def demo(
    language: Annotated[Literal["nl", "en"], typer.Option(help="English adds measures.")] = "nl",
    out: OutOption = None,
    overwrite: OverwriteOption = False,
    style: FormatOption = "table",
) -> None:
    """Train on invented caregivers, compare with an invented child, and write the report."""
    out = result_folder(out, overwrite, "demo")

    import mosaic
    from mosaic.cli.tables import print_comparison

    model = mosaic.train(f"example:{language}", replicates=3)
    comparison = mosaic.compare(model, f"example:{language}-child", stages=8)
    comparison.save(out, overwrite)
    print_comparison(comparison, style)
    say(
        f"Open {out / 'report.html'}. With a real corpus, the same two steps are:\n"
        "  mosaic train --input CORPUS.zip --replicates 3 --out model\n"
        "  mosaic compare model --child CORPUS.zip"
    )
