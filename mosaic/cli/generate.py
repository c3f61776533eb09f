"""`mosaic generate`."""

from typing import Annotated, Literal

import typer
from pydantic import Field

from mosaic.cli.console import say
from mosaic.cli.options import (
    Moment,
    Options,
    OutFileOption,
    OverwriteOption,
    ResultArgument,
    with_settings,
)
from mosaic.learners.mosaic.settings import Count, Production
from mosaic.settings import Settings

app = typer.Typer()


class Amount(Settings):
    max: Count | Literal["all"] = Field(
        1000, description="Print a uniform sample of this many utterances, or all."
    )


@app.command("generate")
@with_settings(Production, "Production (by default, as in training)")
@with_settings(Amount, "Output")
@with_settings(Moment, "Output")
def generate(
    folder: ResultArgument,
    options: Options,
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

    output = Output(style, out, overwrite)
    most, moment = Amount.take_from(options).max, Moment.take_from(options).given()
    simulation = mosaic.load(folder).producing(**options)
    learner, now = simulation.locate(**moment)
    row = learner.describe(now, [])
    say(
        f"After {learner.matcher.run_of(now):.4g} runs it says {'' if row['exact'] else 'about '}"
        f"{row['utterances']:,.0f} utterances" + (f", MLU {row['mlu']:.2f}." if row["mlu"] else ".")
    )
    if most == "all":
        output.blocks(learner.model.utterances(learner.development, now, None))
        return
    sample = simulation.generate(most=most, **moment)
    if row["utterances"] > most:
        say(f"This is a uniform sample of {most:,}. For more, give --max N or --max all.")
    output.table(sample)
