"""`mosaic generate`."""

from typing import Annotated, Literal

import typer
from pydantic import Field

from mosaic.cli.console import say
from mosaic.cli.options import Moment, OutFileOption, OverwriteOption, ResultArgument, with_settings
from mosaic.learner.settings import Count, Production
from mosaic.settings import Settings

app = typer.Typer()


class Amount(Settings):
    max: Count | Literal["all"] = Field(
        1000, description="Print a uniform sample of this many utterances, or all."
    )


@app.command("generate")
@with_settings("production", Production, "Production (by default, as in training)")
@with_settings("amount", Amount, "Output")
@with_settings("moment", Moment, "Output")
def generate(
    folder: ResultArgument,
    moment: Moment,
    amount: Amount,
    production: Production,
    out: OutFileOption = None,
    overwrite: OverwriteOption = False,
    style: Annotated[
        Literal["table", "csv", "json", "lines"],
        typer.Option("--format", help="A table, or plain lines of text."),
    ] = "table",
) -> None:
    """Print what a trained net says, and the rote utterance behind each novel one."""
    import mosaic
    from mosaic.cli.tables import Output
    from mosaic.experiments.outcomes import describe, run_of
    from mosaic.experiments.simulation import as_mosaic

    output = Output(style, out, overwrite)
    simulation = mosaic.load(folder).producing(**production.given())
    learner, now = simulation.locate(**moment.given())
    row = describe(learner, now, [])
    say(
        f"After {run_of(learner, now):.4g} runs the net says {'' if row['exact'] else 'about '}"
        f"{row['utterances']:,.0f} utterances" + (f", MLU {row['mlu']:.2f}." if row["mlu"] else ".")
    )
    if amount.max == "all":
        output.blocks(as_mosaic(learner).production(now).listing())
        return
    sample = simulation.generate(most=amount.max, **moment.given())
    if row["utterances"] > amount.max:
        say(f"This is a uniform sample of {amount.max:,}. For more, give --max N or --max all.")
    output.table(sample)
