"""Freudenthal and colleagues (2015): defaulting to a verb's commonest form."""

import polars as pl

from mosaic.experiments.cases import Case, pooled
from mosaic.experiments.design import Design
from mosaic.experiments.matching import Matcher
from mosaic.experiments.outcomes import Row, describe, frame
from mosaic.experiments.replications.freudenthal_2009 import design_for
from mosaic.experiments.simulation import as_mosaic
from mosaic.languages.lexicon import Lexicon
from mosaic.measures.finiteness import Finiteness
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


def _simulate(task: tuple[Design, Speech, Lexicon, Speech, int]) -> list[Row]:
    design, heard, lexicon, pool, replicates = task
    rate = "non_finite_3s" if design.settings.third_singular else "non_finite"
    rows = []
    for replicate in range(1, replicates + 1):
        own = as_mosaic(design.train(heard, lexicon, replicate))
        match, pooled = Matcher(own).at(_MLU), own.counting_defaults_in(pool)
        conditions = {"before": own, "own_counts": own.producing(defaulting=_MAIN_WINDOW)}
        conditions |= {f"window_{b}": pooled.producing(defaulting=b) for b in _WINDOWS}
        measures = [Finiteness(lexicon)]
        rows.append(
            {
                name: describe(learner, match.moment, measures)[rate] if match else None
                for name, learner in conditions.items()
            }
        )
    return rows


def replicate(
    cases: list[Case], replicates: int, seed: int, jobs: int | None
) -> dict[str, pl.DataFrame]:
    """The rate at MLU 2, without links or chunks, and with counts pooled within each language.

    English rates are in marked third-singular contexts. `own_counts` does without the pooling.
    """
    pools = {
        language: pooled([case for case in cases if case.language == language])
        for language in {case.language for case in cases}
    }
    tasks = [
        (
            design_for(case, seed, links=0),
            case.input,
            case.lexicon.covering(pools[case.language]),
            pools[case.language],
            replicates,
        )
        for case in cases
    ]
    results = in_order(_simulate, tasks, jobs, "Simulating")
    windows = pl.concat(
        frame(rows).select(
            pl.lit(case.language).alias("language"),
            pl.lit(case.name).alias("target_child"),
            pl.all().mean(),
        )
        for case, rows in zip(cases, results, strict=True)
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
