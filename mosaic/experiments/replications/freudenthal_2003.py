"""Freudenthal, Pine and Gobet (2003): input size by generativity, and what it left open."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from mosaic.corpus.inputs import Input
from mosaic.experiments.children import Child
from mosaic.experiments.closeness import model_fit
from mosaic.experiments.evaluate import evaluate, figures_of
from mosaic.experiments.replications.pooling import pooled
from mosaic.experiments.settings import ChildSettings, Comparing, Training
from mosaic.experiments.statistics import frame, side_by_side
from mosaic.experiments.trained import Trained, cohort_of
from mosaic.languages.lexicon import build_lexicon
from mosaic.learners.registry import model_of
from mosaic.measures.bilingual import measures_after
from mosaic.measures.by_stage import StagedChild
from mosaic.measures.finiteness import Finiteness
from mosaic.measures.interface import Row, figure
from mosaic.measures.verb_classes import SHARES
from mosaic.workers import in_order

EARLY, LATE = 1.4, 2.8
_LEVELS = (EARLY, 1.75, 2.1, 2.45, LATE, 3.15, 3.5)
_SIZES = (13_000, 27_000, 40_000)
_READINGS: dict[str, dict[str, Any]] = {
    "ours": {},
    "printed": {"overlap": 0.1, "link_length": "all"},
    "slower": {"count_preceding": False},
}
"""Of what the paper leaves open. `slower` leaves preceding-word nodes out of the net's size."""
_THRESHOLDS: dict[str, dict[str, Any]] = {
    "one link, 0.2": {},
    "all links, 0.2": {"links": "all"},
    "all links, 0.1": {"links": "all", "overlap": 0.1},
    "all links, 0.5 falling to 0.2": {"links": "all", "overlap_start": 0.5},
    "all links, 0.5 falling to 0.1": {"links": "all", "overlap_start": 0.5, "overlap": 0.1},
}
_PAPERS_CHILDREN = {"peter": 13_000, "matthijs": 14_000}
_DIVIDE = 2.5
"""Stages below this MLU are early, and the others late."""
_FIGURES = ("run", "mlu", "novel", "non_finite", "simple_finite", "compound_finite")


@dataclass(frozen=True)
class _InputSet:
    corpus: str
    heard: Input
    pooled: bool
    size: int
    in_paper: bool
    """Whether it is one of the design's four, and not there to part size from pooling."""
    child: StagedChild | None = None


def _input_sets(corpus: str, children: list[Child]) -> Iterator[_InputSet]:
    """The paper's sets, where there are several children; then each size of one child's alone."""
    children = sorted(
        children, key=lambda c: (c.name.lower() not in _PAPERS_CHILDREN, -len(c.input.speech))
    )
    small, middle, large = _SIZES
    settings = ChildSettings()
    for child in children[:2]:
        staged = child.staged(model_of(None), settings) if child.corpus else None
        staged = staged and staged.within(settings.fit_from, settings.fit_to)
        size = min(_PAPERS_CHILDREN.get(child.name.lower(), small), len(child.input.speech))
        yield _InputSet(corpus, child.input, False, size, True, staged)
        yield from (
            _InputSet(corpus, child.input, False, n, len(children) == 1)
            for n in _SIZES[1:]
            if n <= len(child.input.speech)
        )
    if len(children) > 1:
        assert children[0].lexicon
        lexicon = build_lexicon(children[0].lexicon.language, pooled(children))
        two = f"{children[0].name} + {children[1].name}"
        for name, pool, sizes in ((two, children[:2], [middle]), ("all", children, [small, large])):
            heard = Input(name, pooled(pool), {lexicon.language.header_code: lexicon})
            for size in sorted({min(size, len(heard.speech)) for size in sizes}):
                yield _InputSet(corpus, heard, True, size, size != small)


def _levels(learner: Trained) -> Iterator[Row]:
    """The figures at each MLU, also of the rote and the novel output, and with a main verb."""
    assert learner.input.lexicon
    measures = measures_after(learner.input)
    stricter = Finiteness(learner.input.lexicon.under({"main_verb": True}))
    parts = [f"{part}_{share}" for part in ("rote", "novel", "main_verb") for share in SHARES]
    for level in _LEVELS:
        row: Row = {"target_mlu": level, **dict.fromkeys([*_FIGURES, *parts])}
        if (moment := learner.matcher.at(level)) is not None:
            output = learner.matcher.output(moment)
            for each in figures_of(learner, output, moment, measures):
                name = f"{each.get('part', '')}_{each['measure']}".lstrip("_")
                row |= {name: each["value"]} if name in row else {}
            row |= {
                f"main_verb_{name}": figure(output, each) for name, each in stricter(output).items()
            }
        yield row


def _simulate(task: tuple[_InputSet, Training]) -> dict[str, list[Row]]:
    given, training = task
    labels = {"corpus": given.corpus, "input": given.heard.name, "pooled": given.pooled}
    labels |= {"size": given.size, "in_paper": given.in_paper}
    found: dict[str, list[Row]] = defaultdict(list)
    trained: dict[str, list[Trained]] = {}
    for reading, links in product(_READINGS, (1, "all")):
        model = model_of(None, {"input_size": given.size, "links": links, **_READINGS[reading]})
        if (key := repr(model.training_settings)) not in trained:
            trained[key] = cohort_of(model, given.heard, training)
        for net in trained[key]:
            own = {**labels, "reading": reading, "links": str(links), "replicate": net.replicate}
            found["learners"] += (own | row for row in _levels(net.under(model)))
    model = model_of(None, {"input_size": given.size})
    nets = trained[repr(model.training_settings)]
    for name, changes in _THRESHOLDS.items() if given.child else ():
        assert given.child
        rows = evaluate([net.under(model.producing(**changes)) for net in nets], [given.child])
        spans = Comparing(fit_to=_DIVIDE), Comparing(fit_from=_DIVIDE), None
        early, late, whole = (model_fit(rows, span=span) for span in spans)
        found["falling_threshold"].append(
            {"corpus": given.corpus, "child": given.heard.name, "condition": name}
            | {"early": early.get("rmse"), "late": late.get("rmse"), "rmse": whole.get("rmse")}
            | {"unreached": whole.get("unreached")}
        )
        if not changes:
            found["figure_1"] += side_by_side(rows).to_dicts()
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


def _beside_published(means: pl.DataFrame, input_mlus: pl.DataFrame) -> pl.DataFrame:
    """Every figure in the paper's text. `child` is its figure for the real child."""
    rows = []
    for part in means.filter("in_paper").partition_by("corpus", "reading", maintain_order=True):
        late, early = part.filter(target_mlu=LATE), part.filter(target_mlu=EARLY)
        smallest, largest = (
            pl.col("size") == pl.col("size").min(),
            pl.col("size") == pl.col("size").max(),
        )
        best, one, every = (
            late.filter(largest, links="all"),
            late.filter(links="1"),
            late.filter(links="all"),
        )
        mlus = input_mlus.filter(corpus=part["corpus"][0])
        figures = [
            ("Non-finite, largest input, all links", 0.24, 0.17, best["non_finite"]),
            ("Simple to compound, the same", 2.45, 1.96, best["simple_to_compound"]),
            ("Novel, one link", 0.45, None, one["novel"]),
            ("Novel, all links", 0.62, None, every["novel"]),
            ("Non-finite among novel", 0.22, None, late["novel_non_finite"]),
            ("Non-finite among rote", 0.64, None, late["rote_non_finite"]),
            ("Runs, smallest input, one link", 17, None, one.filter(smallest)["run"]),
            ("Runs, 27,000 utterances, all links", 11, None, every.filter(size=_SIZES[1])["run"]),
            (
                f"Novel at MLU {EARLY}, smallest input, one link",
                0.13,
                None,
                early.filter(smallest, links="1")["novel"],
            ),
            (
                f"Novel at MLU {EARLY}, largest input, all links",
                0.32,
                None,
                early.filter(largest, links="all")["novel"],
            ),
            ("MLU of the largest input", 3.2, None, mlus.filter(largest)["mlu"]),
            ("MLU of the smaller inputs", 3.8, None, mlus.filter(~largest)["mlu"]),
        ]
        labels = part.select("corpus", "reading").row(0, named=True)
        rows += [
            {
                **labels,
                "figure": name,
                "child": child,
                "published": float(published),
                "value": values.mean(),
            }
            for name, published, child, values in figures
        ]
    return (
        frame(rows)
        .pivot("reading", values="value")
        .select("corpus", "figure", "child", "published", *_READINGS)
    )


def replicate(
    children: list[Child], replicates: int, seed: int, jobs: int | None
) -> dict[str, pl.DataFrame]:
    """Each corpus is a study of its own. The published figures are for Dutch, at MLU 2.8."""
    corpora = defaultdict(list)
    for child in children:
        corpora[child.collection].append(child)
    training = Training(seed=seed, replicates=replicates)
    tasks = [(each, training) for name in corpora for each in _input_sets(name, corpora[name])]
    results = in_order(_simulate, tasks, jobs, "Simulating")
    tables = {
        name: frame(rows)
        for name in ("learners", "falling_threshold", "figure_1")
        if (rows := [row for found in results for row in found.get(name, [])])
    }
    keys = ["corpus", "input", "pooled", "size", "in_paper", "reading", "links", "target_mlu"]
    means = (
        tables["learners"]
        .group_by(keys, maintain_order=True)
        .agg(
            pl.col("mlu").count().alias("learners"),
            pl.col(pl.Float64).exclude("target_mlu").mean(),
            non_finite_sd=pl.col("non_finite").std(),
        )
    )
    for prefix in ("", "rote_", "novel_", "main_verb_"):
        ratio = pl.col(f"{prefix}simple_finite") / pl.col(f"{prefix}compound_finite")
        means = means.with_columns(
            pl.when(ratio.is_finite()).then(ratio).alias(f"{prefix}simple_to_compound")
        )
    input_mlus = frame(
        {"corpus": each.corpus, "size": each.size, "mlu": float(each.heard.speech.lengths.mean())}
        for each, _ in tasks
        if each.in_paper
    )
    shown = [
        *keys[:-1],
        "learners",
        "run",
        "novel",
        "non_finite",
        "non_finite_sd",
        "^.*simple_to_compound$",
    ]
    return {
        "published": _beside_published(means, input_mlus),
        "figures_3_and_4": means.filter(target_mlu=LATE).select(shown),
        "novelty_growth": _growth(means),
        **tables,
        "means": means,
    }
