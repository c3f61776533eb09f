"""Freudenthal and colleagues (2015): defaulting to a verb's commonest form."""

from dataclasses import replace
from typing import Any

import polars as pl

from mosaic.corpus.inputs import Input
from mosaic.experiments.children import Child
from mosaic.experiments.replications.freudenthal_2009 import RUNS, model_for
from mosaic.experiments.replications.pooling import pooled
from mosaic.experiments.settings import Training
from mosaic.experiments.statistics import frame
from mosaic.experiments.trained import cohort_of
from mosaic.learners.model import Model
from mosaic.measures.bilingual import measures_after
from mosaic.measures.interface import Row
from mosaic.speech import Speech
from mosaic.workers import in_order

PUBLISHED = {
    "Anne": (0.59, 0.86),
    "Becky": (0.66, 0.80),
    "Peter": (0.61, 0.66),
    "Matthijs": (0.66, 0.70),
    "Juan": (0.15, 0.16),
}
_WINDOWS = (1, 2, 3, 5, 10)
_MAIN_WINDOW = 2
_MLU = 2.0


def _simulate(task: tuple[Model, Input, Training, Speech]) -> list[Row]:
    """Every condition is taken at the moment when the model without defaulting has the MLU."""
    model, heard, training, pool = task
    rate, rows = "non_finite_3s" if model.marks_contexts else "non_finite", []
    for own in cohort_of(model, heard, training):
        net: Any = own.development
        moment, counted = (
            own.matcher.at(_MLU),
            replace(own, development=net.counting_defaults_in(pool)),
        )
        conditions = {
            "before": own,
            "own_counts": own.under(model.producing(defaulting=_MAIN_WINDOW)),
        }
        conditions |= {
            f"window_{b}": counted.under(model.producing(defaulting=b)) for b in _WINDOWS
        }
        rows.append(
            {
                name: moment and each.describe(moment, measures_after(heard))[rate]
                for name, each in conditions.items()
            }
        )
    return rows


def replicate(
    children: list[Child], replicates: int, seed: int, jobs: int | None
) -> dict[str, pl.DataFrame]:
    """The rate at MLU 2, without links or chunks, and with counts pooled within each language.

    English rates are in marked third-singular contexts. `own_counts` does without the pooling.
    """
    pools = {
        language: pooled([child for child in children if child.language == language])
        for language in {child.language for child in children}
    }
    training, tasks = Training(runs=RUNS, seed=seed, replicates=replicates), []
    for child in children:
        pool = pools[child.language]
        lexicons = {
            code: each and each.covering(pool) for code, each in child.input.lexicons.items()
        }
        tasks.append(
            (model_for(child, links=0), replace(child.input, lexicons=lexicons), training, pool)
        )
    results = in_order(_simulate, tasks, jobs, "Simulating")
    windows = pl.concat(
        frame(rows).select(
            pl.lit(child.language).alias("language"),
            pl.lit(child.name).alias("target_child"),
            pl.all().mean(),
        )
        for child, rows in zip(children, results, strict=True)
    )
    published = pl.DataFrame(
        [(name, *rates) for name, rates in PUBLISHED.items()],
        ["target_child", "published_before", "published_after"],
        orient="row",
    )
    after = pl.col(f"window_{_MAIN_WINDOW}")
    main = windows.select(
        "language", "target_child", "before", after=after, change=after - pl.col("before")
    )
    return {
        "defaulting": main.join(published, on="target_child", how="left", maintain_order="left"),
        "windows": windows,
    }
