"""Opening what was saved."""

from pathlib import Path
from typing import Any, Unpack

from mosaic.experiments.saved import read_cohort, tables_as_saved
from mosaic.experiments.train import Simulation
from mosaic.keywords import ProductionKeywords


def load(folder: str | Path) -> Simulation:
    """Open a folder that `mosaic train` or `Simulation.save` wrote. It runs no code."""
    simulation = Simulation(*read_cohort(Path(folder)))
    vars(simulation).update(tables_as_saved(Path(folder)))
    return simulation


def simulation_of(given: Simulation | str | Path) -> Simulation:
    return given if isinstance(given, Simulation) else load(given)


def inspect(
    model: Simulation | str | Path,
    *,
    run: float | None = None,
    mlu: float | None = None,
    child: str | None = None,
    replicate: int = 1,
    **production: Unpack[ProductionKeywords],
) -> Any:
    """Look inside one net at one moment: `.classes()`, `.word(…)`, `.why(…)` and `.graph`.

    >>> import mosaic
    >>> inspect(mosaic.train("example:en", runs=12)).why("quark")["produced"].item()
    False
    """
    learner, moment = (
        simulation_of(model).producing(**production).locate(run, mlu, child, replicate)
    )
    return learner.model.inspect(learner.development, moment)
