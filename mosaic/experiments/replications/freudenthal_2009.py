"""Freudenthal, Pine and Gobet (2009): optional infinitives across languages, near MLU 2."""

import logging

import numpy as np
import polars as pl

from mosaic.errors import MosaicError
from mosaic.experiments.cases import Case
from mosaic.experiments.design import Design
from mosaic.experiments.differences import near_two
from mosaic.experiments.matching import Matcher
from mosaic.experiments.outcomes import Row, describe, frame, tallies_of
from mosaic.experiments.targets import Target
from mosaic.experiments.verb_correlations import correlations
from mosaic.languages.lexicon import Lexicon
from mosaic.measures.finiteness import Finiteness
from mosaic.measures.interface import figure
from mosaic.measures.registry import available, lexical_measures
from mosaic.measures.verbs import per_verb
from mosaic.speech import Speech
from mosaic.workers import in_order

log = logging.getLogger(__name__)

_FIGURES = ("child", "model", "final_non_finite", "r_all_verbs", "r_three_uses")
PUBLISHED = {
    "Becky": (0.97, 0.72, 0.89, 0.35, 0.55),
    "Matthijs": (0.77, 0.65, 0.87, 0.71, 0.83),
    "Leo": (0.58, 0.49, 0.69, 0.48, 0.68),
    "Tim": (0.32, 0.32, 0.40, 0.45, 0.57),
    "Juan": (0.20, 0.15, 0.21, 0.40, 0.29),
    "Anne": (0.87,),
    "Peter": (0.74,),
    "Anais": (0.41,),
    "Lucia": (0.05,),
}
_RUNS = 30
"""Well past MLU 2, on any input that is large enough to study."""
_ORDER = ("en", "nl", "de", "fr", "es")


def design_for(case: Case, seed: int, **options: object) -> Design:
    marked = case.lexicon.language.third_singular is not None
    settings = {"model": "both-edges", "third_singular": marked, "runs": _RUNS, "seed": seed}
    return Design.of(settings | options)


def _early_speech(target: Target) -> Speech | None:
    near = near_two(np.array([stage.lengths.mean() for stage in target.stages]))
    texts = [stage.texts() for stage, wanted in zip(target.stages, near, strict=True) if wanted]
    return Speech.from_texts(pl.concat(texts)) if texts else None


def _simulate(task: tuple[Design, Speech, Lexicon, Speech, int]) -> Row:
    design, heard, lexicon, child, replicates = task
    finiteness = Finiteness(lexicon)
    row: Row = {"mlu": float(child.lengths.mean())}
    row["child"] = figure(child, finiteness(child)["non_finite"])
    matchers = [Matcher(design.train(heard, lexicon, r + 1)) for r in range(replicates)]
    found = [
        describe(matcher.development, match.moment, [finiteness])
        for matcher in matchers
        if (match := matcher.at(row["mlu"]))
    ]
    for name, column in (("non_finite", "model"), ("non_finite_3s", "model_marked")):
        rates = pl.Series([each.get(name) for each in found], dtype=pl.Float64)
        row |= {column: rates.mean(), f"{column}_sd": rates.std()}
    names = [name for name in ("final-verbs", "tensed") if name in available(lexicon)]
    for name, tally in tallies_of(heard, lexical_measures(lexicon, names)).items():
        row |= {} if name == "mlu" else {name: figure(heard, tally)}
    own, compounds = per_verb(child, finiteness), per_verb(heard, finiteness)
    for name, fewest in (("r_all_verbs", 1), ("r_three_uses", 3)):
        row[name] = correlations(own, own, compounds, fewest)["r_child_input"]
    return row


def replicate(
    cases: list[Case], replicates: int, seed: int, jobs: int | None
) -> dict[str, pl.DataFrame]:
    """`child` and `model` share one coding: in English, overt third-singular subjects.

    The published English rates take in subjectless utterances, as only `model_marked` does.
    """
    tasks, rows = [], []
    for case in cases:
        design = design_for(case, seed)
        if child := _early_speech(case.target(design.settings)):
            tasks.append((design, case.input, case.lexicon.covering(child), child, replicates))
            published = PUBLISHED.get(case.name, ())
            rows.append(
                {"language": case.language, "target_child": case.name}
                | {f"published_{name}": None for name in _FIGURES}
                | {f"published_{name}": x for name, x in zip(_FIGURES, published, strict=False)}
            )
        else:
            log.warning(f"{case.name} has no stage near MLU 2, and is left out.")
    if not tasks:
        raise MosaicError("No child here has a stage near MLU 2. Give younger children.")
    found = in_order(_simulate, tasks, jobs, "Simulating")
    table = frame(labels | row for labels, row in zip(rows, found, strict=True))
    pairs = [name for each in _FIGURES for name in (each, f"published_{each}")]
    table = table.select(
        "language",
        "target_child",
        "mlu",
        *pairs,
        pl.exclude("language", "target_child", "mlu", *pairs),
    )
    averaged = [name for name in ("child", "model", "final_non_finite", "tensed") if name in table]
    languages = table.group_by("language", maintain_order=True).agg(
        pl.len().alias("children"), pl.col(averaged).mean()
    )
    published_order = pl.col("language").replace_strict(_ORDER, range(len(_ORDER)), default=None)
    languages = languages.with_columns(
        pl.col("child", "model").rank("min", descending=True).name.suffix("_rank"),
        published_rank=published_order.rank("min"),
    )
    return {"children": table, "languages": languages.sort("child_rank")}
