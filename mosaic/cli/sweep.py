"""`mosaic sweep`."""

from pathlib import Path
from typing import Annotated

import typer

from mosaic.cli.console import say
from mosaic.cli.options import (
    ClusterOption,
    FormatOption,
    InputOption,
    LearnerOption,
    Options,
    OutOption,
    OverwriteOption,
    VaryOption,
    axes_of,
    with_settings,
)
from mosaic.corpus.selection import Selection
from mosaic.determiners.settings import Determiners
from mosaic.errors import MosaicError
from mosaic.experiments.settings import Comparing, Training, Work
from mosaic.languages.settings import Coding
from mosaic.learners.mosaic.settings import Learning, Production
from mosaic.measures.settings import Staging

app = typer.Typer()


@app.command("sweep")
@with_settings(Determiners, "Determiners", without=("filter", "interval"))
@with_settings(Staging, "Against a child")
@with_settings(Comparing, "Against a child")
@with_settings(Production, "Production")
@with_settings(Learning, "Learning")
@with_settings(Coding, "Language")
@with_settings(Selection, "Selection")
@with_settings(Work, "Training")
@with_settings(Training, "Training")
def sweep(
    options: Options,
    experiment: Annotated[
        Path | None, typer.Argument(metavar="[EXPERIMENT.toml]", help="Options overrule the file.")
    ] = None,
    inputs: InputOption = None,
    vary: VaryOption = None,
    child: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Rank conditions by fit to this child."),
    ] = None,
    learner: LearnerOption = None,
    cluster: ClusterOption = None,
    out: OutOption = None,
    overwrite: OverwriteOption = False,
    style: FormatOption = "table",
) -> None:
    """Train and score over a grid of settings. Run it again to resume after a stop."""
    import mosaic
    from mosaic.cli.tables import print_tables
    from mosaic.experiments.sweep.experiment_file import read_experiment
    from mosaic.report.screen import main_columns

    if out is None and experiment:
        out = read_experiment(experiment).get("out", Path("results", experiment.stem))
    if out is None:
        raise MosaicError("Give --out, a folder for the sweep. The same folder lets it resume.")
    result = mosaic.sweep(
        inputs,
        axes_of(vary),
        experiment=experiment,
        child=child or None,
        learner=learner,
        cluster=cluster,
        out=out,
        overwrite=overwrite or None,
        **options,
    )
    shown = {"At set MLUs, as means over learners": main_columns(result.means(), result.axes)}
    if len(result.ranking):
        shown["Conditions by their fit to the child"] = result.ranking.drop("condition").head(20)
    print_tables(result.runs, style, shown)
    say(f"Saved in {out}; open report.html there.")
    if failed := result.failures["condition"].n_unique():
        raise MosaicError(
            f"Conditions that failed: {failed}. See failures.csv; the rest are whole."
        )
