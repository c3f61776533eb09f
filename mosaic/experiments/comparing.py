"""`compare`: does this learner, given this child's input, talk like this child?"""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from mosaic.corpus.corpus import Corpus
from mosaic.corpus.reading import Paths, corpus_of
from mosaic.errors import MosaicError
from mosaic.experiments import differences
from mosaic.experiments.comparison import Comparison
from mosaic.experiments.design import find_learner
from mosaic.experiments.outcomes import frame
from mosaic.experiments.pairing import BASELINES, Findings, Pairing
from mosaic.experiments.saved import simulation_of
from mosaic.experiments.simulation import Simulation
from mosaic.experiments.targets import Brief, check_language, children_in, prepare
from mosaic.learner.development import Development
from mosaic.learner.streams import Purpose, stream

log = logging.getLogger(__name__)


def compare(
    model: Simulation | str | Path,
    child: Paths | Corpus,
    *,
    rivals: Sequence[str | type[Development]] = (),
    past_only: bool = False,
    **options: Any,
) -> Comparison:
    """Score a child's stages, and the model's output at the same MLUs, in the same way.

    `options` are those of `mosaic compare`; production settings among them overrule training's.

    >>> compare(train("example:nl-child"), "example:nl-child").fit  # doctest: +SKIP
    """
    brief = Brief.take_from(options)
    simulation = simulation_of(model).producing(**options)
    design, lexicon = simulation.design, simulation.lexicon
    learners = {kind.__name__.lower(): kind for kind in map(find_learner, rivals)}
    corpus = corpus_of(child, brief.selection).in_one_language()
    children = children_in(corpus, brief.selection)
    inputs = {name: input_for(name, list(simulation.inputs)) for name in children}
    check_language(children, brief.selection, simulation.language)
    names = brief.measure_names(lexicon)
    if past_only and "determiners" in names:
        if brief.comparing.measures:
            raise MosaicError("Determiners cannot be compared with --past-only. Leave one out.")
        log.info("Determiners are left out: their windows are not the stages of --past-only.")
        names.remove("determiners")
    if design.settings.questions_apart:
        log.info(f"The model produces {design.settings.utterance_type}, so only those are scored.")

    found = Findings()
    for name, own in children.items():
        target = prepare(own, brief, names, design.settings, lexicon, design.training.seed)
        Pairing(simulation, inputs[name], target, learners, past_only, found).run()
    rows = differences.tidy(found.rows)
    table = differences.side_by_side(rows)
    rng = stream(design.training.seed, 0, Purpose.SCORING)
    sources = [s for s in ("model", "rote", "novel", *BASELINES, *learners) if s in table]
    fit = frame(differences.fit_rows(table, sources, brief.comparing, rng))
    _warn_of_unreached(table)
    origin = {"child": corpus.sources, "rivals": list(learners), "past_only": past_only}
    return Comparison(
        _with_window_mlu(table),
        fit,
        rows,
        {name: frame(each) for name, each in found.extras.items() if each},
        simulation,
        {**origin, **brief.dump(), "measures": names},
    )


def input_for(child: str, inputs: Sequence[str]) -> str:
    """The child's own input, or the only one."""
    if child in inputs or len(inputs) == 1:
        return child if child in inputs else inputs[0]
    raise MosaicError(
        f"No learner heard {child}'s input; there are learners for {', '.join(inputs)}. "
        "Choose among those with --target-child, or train with --pool."
    )


def _with_window_mlu(table: pl.DataFrame) -> pl.DataFrame:
    """So that a stage's number and a measure's name find one row."""
    if table["unit"].n_unique() == 1:
        return table
    clash = (pl.col("unit") == "window") & (pl.col("measure") == "mlu")
    return table.with_columns(
        measure=pl.when(clash).then(pl.lit("window_mlu")).otherwise("measure")
    )


def _warn_of_unreached(table: pl.DataFrame) -> None:
    missed = table.filter(measure="mlu", reached=False)
    for part in missed.partition_by("target_child", "unit", maintain_order=True):
        listed = ", ".join(
            f"{n} (MLU {mlu:.2f})" for n, mlu in part.select("stage", "child").rows()
        )
        log.warning(
            f"The model never reaches {part['target_child'][0]}'s {part['unit'][0]} {listed}. "
            "Its figures there are empty. More --runs may help."
        )
