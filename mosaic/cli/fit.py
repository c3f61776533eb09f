"""`mosaic fit`."""

import typer

from mosaic.cli.console import say
from mosaic.cli.options import (
    NOT_FOR_WHOLE_CHILDREN,
    DataOption,
    FormatOption,
    LearnerOption,
    Options,
    OutOption,
    OverwriteOption,
    VaryOption,
    axes_of,
    result_folder,
    with_settings,
)
from mosaic.corpus.selection import Selection
from mosaic.experiments.settings import Fitting, Training
from mosaic.languages.settings import Coding
from mosaic.learners.mosaic.settings import Learning, Production

app = typer.Typer()


@app.command("fit")
@with_settings(Production, "Production")
@with_settings(Learning, "Learning")
@with_settings(Coding, "Language")
@with_settings(Selection, "Selection", without=NOT_FOR_WHOLE_CHILDREN)
@with_settings(Training, "Training", without=("pool",))
@with_settings(Fitting, "The search")
def fit(
    data: DataOption,
    options: Options,
    vary: VaryOption = None,
    learner: LearnerOption = None,
    out: OutOption = None,
    overwrite: OverwriteOption = False,
    style: FormatOption = "table",
) -> None:
    """Search settings on some children, and report the fit on children that it never saw."""
    out = result_folder(out, overwrite, "fit")

    import mosaic
    from mosaic.cli.tables import print_tables
    from mosaic.experiments.grid import as_typed

    found = mosaic.fit(data, axes_of(vary), learner=learner, **options)
    found.save(out, overwrite)
    print_tables(found.held_out, style, {"": found.held_out, "By language": found.summary})
    best = ", ".join(f"{name}={as_typed(value)}" for name, value in found.best.items())
    say(f"Best on the children searched: {best}.\nSaved in {out}.")
