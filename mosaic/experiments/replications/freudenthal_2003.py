"""Freudenthal, Pine and Gobet (2003): input size by generativity, and what it left open."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from mosaic.corpus.corpus import Corpus
from mosaic.corpus.lexicons import adults_lexicon
from mosaic.experiments.cases import Case, pooled
from mosaic.experiments.design import Design
from mosaic.experiments.evaluation import fit_of, staged
from mosaic.experiments.matching import Matcher
from mosaic.experiments.outcomes import Row, frame
from mosaic.experiments.simulation import as_mosaic
from mosaic.experiments.stage_rows import Counterpart, stage_rows
from mosaic.experiments.targets import Target
from mosaic.languages.lexicon import Lexicon
from mosaic.measures.finiteness import Finiteness
from mosaic.speech import Speech
from mosaic.workers import in_order

EARLY, LATE = 1.4, 2.8
_LEVELS = (EARLY, 1.75, 2.1, 2.45, LATE, 3.15, 3.5)
_SIZES = (13_000, 27_000, 40_000)
_READINGS: dict[str, dict[str, Any]] = {
    "ours": {},
    "printed": {"overlap": 0.1, "link_length": "all"},
}
_THRESHOLDS: dict[str, dict[str, Any]] = {
    "one link, 0.2": {},
    "all links, 0.2": {"links": "all"},
    "all links, 0.1": {"links": "all", "overlap": 0.1},
    "all links, 0.5 falling to 0.2": {"links": "all", "overlap_start": 0.5},
    "all links, 0.5 falling to 0.1": {"links": "all", "overlap_start": 0.5, "overlap": 0.1},
}
_PAPERS_CHILDREN = ("peter", "matthijs")
_DIVIDE = 2.5
"""Stages below this MLU are early, and the others late."""
_FIGURES = ("run", "mlu", "novel", "non_finite", "simple_finite", "compound_finite")


@dataclass(frozen=True)
class _Input:
    corpus: str
    name: str
    pooled: bool
    size: int
    speech: Speech
    lexicon: Lexicon
    target: Target | None


def _inputs(name: str, cases: list[Case]) -> Iterator[_Input]:
    """The paper's sets, where there are several children; then each size of one child's alone."""
    cases = sorted(cases, key=lambda c: (c.name.lower() not in _PAPERS_CHILDREN, -len(c.input)))
    small, middle, large = _SIZES
    for case in cases[:2]:
        target = case.target(Design.of({}).settings) if case.said else None
        for size in _SIZES:
            if size == small or size <= len(case.input):
                own = target if size == small else None
                size = min(size, len(case.input))
                yield _Input(name, case.name, False, size, case.input, case.lexicon, own)
    if len(cases) > 1:
        everyone = Corpus(pl.concat(case.heard.lines for case in cases), [])
        lexicon = adults_lexicon(everyone, cases[0].lexicon.language)
        two = f"{cases[0].name} + {cases[1].name}"
        for label, pool, sizes in ((two, cases[:2], [middle]), ("all", cases, [small, large])):
            speech = pooled(pool)
            for size in sorted({min(size, len(speech)) for size in sizes}):
                yield _Input(name, label, True, size, speech, lexicon.covering(speech), None)


def _simulate(task: tuple[_Input, int, int]) -> dict[str, list[Row]]:
    heard, replicates, seed = task
    design = Design.of({"input_size": heard.size, "seed": seed})
    nets = [as_mosaic(design.train(heard.speech, heard.lexicon, r + 1)) for r in range(replicates)]
    labels = {
        "corpus": heard.corpus,
        "input": heard.name,
        "pooled": heard.pooled,
        "size": heard.size,
    }
    found: dict[str, list[Row]] = defaultdict(list)
    for reading, links, net in product(reversed(_READINGS), (1, "all"), nets):
        matcher = Matcher(net.producing(links=links, **_READINGS[reading]))
        for level in _LEVELS:
            row: Row = {**labels, "reading": reading, "links": str(links), "target_mlu": level}
            row |= dict.fromkeys([*_FIGURES, "rote_non_finite", "novel_non_finite"])
            if match := matcher.at(level):
                output = Counterpart(matcher.development.output(match.moment), match.moment)
                for each in stage_rows(matcher, output, 0, [Finiteness(heard.lexicon)], "model"):
                    name = f"{each['source']}_{each['measure']}".removeprefix("model_")
                    row |= {name: each["value"]} if name in row else {}
            found["learners"].append(row)
    for name, changes in _THRESHOLDS.items() if heard.target else ():
        assert heard.target
        table = staged([Matcher(net.producing(**changes)) for net in nets], heard.target)
        early, late = fit_of(table, fit_to=_DIVIDE), fit_of(table, fit_from=_DIVIDE)
        whole = fit_of(table)
        found["falling_threshold"].append(
            {"corpus": heard.corpus, "child": heard.name, "condition": name}
            | {"early": early.get("rmse"), "late": late.get("rmse"), "rmse": whole.get("rmse")}
            | {"unreached": whole.get("unreached")}
        )
        if not changes:
            found["figure_1"] += table.with_columns(target_child=pl.lit(heard.name)).to_dicts()
    return found


def _growth(means: pl.DataFrame) -> pl.DataFrame:
    """R squared of a straight line and of an exponential, each fitted by least squares."""
    from scipy.optimize import minimize_scalar

    def explained(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
        def missed(rate: float) -> float:
            curve = np.exp(rate * (x - x.max()))
            return float(((y - curve * (curve @ y) / (curve @ curve)) ** 2).sum())

        best = minimize_scalar(missed, bounds=(0, 20), method="bounded").fun
        return np.corrcoef(x, y)[0, 1] ** 2, 1 - best / (len(y) * y.var())

    rows = []
    keys = ["corpus", "input", "size", "reading", "links"]
    for part in means.drop_nulls("novel").partition_by(keys, maintain_order=True):
        mlu, share = part["mlu"].to_numpy(), part["novel"].to_numpy()
        row = part.select(keys).row(0, named=True)
        for name, values in (("share", share), ("per_rote", share / (1 - share))):
            fits = explained(mlu, values) if len(part) > 3 and values.var() else (None, None)
            row |= dict(zip([f"{name}_linear", f"{name}_exponential"], fits, strict=True))
        rows.append(row)
    return frame(rows)


def _beside_published(means: pl.DataFrame) -> pl.DataFrame:
    rows = []
    for part in means.partition_by("corpus", "reading", maintain_order=True):
        late, early = part.filter(target_mlu=LATE), part.filter(target_mlu=EARLY)
        smallest, largest = (
            pl.col("size") == pl.col("size").min(),
            pl.col("size") == pl.col("size").max(),
        )
        best = late.filter(largest, links="all")
        figures = [
            ("Non-finite, largest input, all links", 0.24, best["non_finite"].mean()),
            ("Simple to compound, the same", 2.45, best["simple_to_compound"].mean()),
            ("Novel, one link", 0.45, late.filter(links="1")["novel"].mean()),
            ("Novel, all links", 0.62, late.filter(links="all")["novel"].mean()),
            ("Non-finite among novel", 0.22, late["novel_non_finite"].mean()),
            ("Non-finite among rote", 0.64, late["rote_non_finite"].mean()),
            ("Fewest runs", 11, late["run"].min()),
            ("Most runs", 17, late["run"].max()),
            (
                f"Novel at MLU {EARLY}, one child, one link",
                0.13,
                early.filter(smallest, links="1", pooled=False)["novel"].mean(),
            ),
            (
                f"Novel at MLU {EARLY}, largest input, all links",
                0.32,
                early.filter(largest, links="all")["novel"].mean(),
            ),
        ]
        labels = part.select("corpus", "reading").row(0, named=True)
        rows += [{**labels, "figure": n, "published": float(p), "value": v} for n, p, v in figures]
    return (
        frame(rows)
        .pivot("reading", values="value")
        .select("corpus", "figure", "published", *_READINGS)
    )


def replicate(
    cases: list[Case], replicates: int, seed: int, jobs: int | None
) -> dict[str, pl.DataFrame]:
    """Each corpus is a study of its own. The published figures are for Dutch, at MLU 2.8."""
    corpora = defaultdict(list)
    for case in cases:
        corpora[(case.heard.lines["corpus"][0] or case.name).capitalize()].append(case)
    tasks = [(each, replicates, seed) for name in corpora for each in _inputs(name, corpora[name])]
    results = in_order(_simulate, tasks, jobs, "Simulating")
    tables = {
        name: frame(rows)
        for name in ("learners", "falling_threshold", "figure_1")
        if (rows := [row for found in results for row in found.get(name, [])])
    }
    keys = ["corpus", "input", "pooled", "size", "reading", "links", "target_mlu"]
    means = (
        tables["learners"]
        .group_by(keys, maintain_order=True)
        .agg(
            pl.col("mlu").count().alias("learners"),
            pl.col(pl.Float64).exclude("target_mlu").mean(),
            non_finite_sd=pl.col("non_finite").std(),
        )
    )
    ratio = pl.col("simple_finite") / pl.col("compound_finite")
    means = means.with_columns(simple_to_compound=pl.when(ratio.is_finite()).then(ratio))
    shown = [
        *keys[:-1],
        "learners",
        "run",
        "novel",
        "non_finite",
        "non_finite_sd",
        "simple_to_compound",
    ]
    return {
        "published": _beside_published(means),
        "figures_3_and_4": means.filter(target_mlu=LATE).select(shown),
        "novelty_growth": _growth(means),
        **tables,
        "means": means,
    }
