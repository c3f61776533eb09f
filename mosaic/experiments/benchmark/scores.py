"""From a benchmark's rows to its scores: by band, by child, by language and overall."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np
import polars as pl
from scipy.special import stdtrit

from mosaic.experiments.benchmark.entries import OTHER_CHILDREN, REFERENCES, SAME_CHILD
from mosaic.experiments.statistics import NO_FIGURES, frame
from mosaic.measures.interface import Row
from mosaic.measures.registry import paired_measures
from mosaic.measures.verb_classes import SHARES

FINITENESS = "finiteness_rmse"
_CELL = ["target_child", "unit", "stage", "measure"]
_WORST_SQUARE = 2 / 3
"""The largest mean squared error over three shares that add up to 1."""
_PATTERNS_EACH_WAY = 5


def _beside_the_child(rows: pl.DataFrame, children: pl.DataFrame) -> pl.DataFrame:
    """Each speaker's `value` with the child's `own`, wherever the child has one."""
    rows = rows.filter(~pl.col("measure").is_in([name for name in NO_FIGURES if name != "unheard"]))
    # nu has no upper bound. This scale has one, so that a miss can count as the worst.
    value = pl.col("value")
    rows = rows.with_columns(
        value=pl.when(pl.col("measure") == "nu").then(value / (1 + value)).otherwise(value)
    ).drop_nulls("value")
    own, half = (rows.filter(role=each).select(*_CELL, own="value") for each in ("child", "half"))
    others = rows.filter(pl.col("role").is_in(["learner", "baseline"]))
    others = others.select("name", "replicate", *_CELL, "value")
    figures = own.filter(~pl.col("measure").is_in([*paired_measures()])).join(
        children, "target_child"
    )
    peers = (
        figures.rename({"target_child": "peer", "own": "value"})
        .with_columns(replicate=pl.col("peer").rank("dense").cast(pl.Int64))
        .join(figures.drop("own"), ["language", *_CELL[1:]])
        .filter(pl.col("peer") != pl.col("target_child"))
        .with_columns(name=pl.lit(OTHER_CHILDREN))
    )
    others = pl.concat([others, peers.select(others.columns)])
    same = pl.col("name") == SAME_CHILD
    return pl.concat([others.remove(same).join(own, _CELL), others.filter(same).join(half, _CELL)])


def _cells(pairs: pl.DataFrame) -> pl.DataFrame:
    """A score for each speaker, replicate, band and measure: paired figures, and else distances."""
    paired, keys = pl.col("measure").is_in([*paired_measures()]), ["name", "replicate", *_CELL]
    miss, shares = pl.col("value") - pl.col("own"), pl.col("measure").is_in(SHARES)
    finiteness = (
        pairs.filter(shares)
        .sort(keys)
        .with_columns(measure=pl.lit(FINITENESS))
        .group_by(keys)
        .agg(score=(miss**2).mean())
    )
    rest = pairs.remove(shares).select(
        *keys, score=pl.when(paired).then("value").otherwise(miss.abs())
    )
    return pl.concat([finiteness, rest])


def child_scores(
    rows: pl.DataFrame, children: pl.DataFrame, learners: Sequence[str], replicates: int
) -> pl.DataFrame:
    """For each speaker, child and measure, the mean over bands.

    Where a learner has no figure and the child has one, it gets the worst score that there is,
    and the band counts in `missed`. So no failure improves a mean.
    """
    cells, paired = _cells(_beside_the_child(rows, children)), paired_measures()
    own = rows.filter(role="child").with_columns(name=pl.lit("child"), role=pl.lit("learner"))
    due = _cells(_beside_the_child(pl.concat([rows.filter(role="child"), own]), children))
    due = (
        due.filter(name="child")
        .select(_CELL)
        .join(pl.DataFrame({"name": learners}, {"name": pl.String}), how="cross")
        .join(pl.DataFrame({"replicate": range(1, replicates + 1)}), how="cross")
    )
    optional = pl.col("measure").is_in([name for name, each in paired.items() if each.optional])
    due = due.join(cells, due.columns, how="left").filter(
        ~optional | (pl.col("score").count().over("name", "measure") > 0)
    )
    worst = {FINITENESS: _WORST_SQUARE} | {name: each.worst for name, each in paired.items()}
    order = ["detectability", FINITENESS, *paired, *rows["measure"].unique(maintain_order=True)]
    score = pl.col("score")
    return (
        pl.concat([due.select(cells.columns), cells.filter(pl.col("name").is_in(REFERENCES))])
        .sort(cells.columns)  # so that sums come out the same to the last digit
        .group_by("name", *_CELL, maintain_order=True)
        .agg(
            score.fill_null(pl.col("measure").replace_strict(worst, default=1.0)).mean(),
            missed=score.null_count() > 0,
        )
        .group_by("name", "target_child", "measure")
        .agg(score.mean(), pl.len().alias("bands"), pl.sum("missed"))
        .with_columns(
            value=pl.when(pl.col("measure") == FINITENESS).then(score.sqrt()).otherwise(score)
        )
        .join(children, "target_child")
        .sort(
            pl.col("measure").cast(pl.Enum([*dict.fromkeys(order)])),
            pl.col("name").cast(pl.Enum([*learners, *REFERENCES])),
            "language",
            "target_child",
        )
        .select(
            pl.col("name").alias("learner"),
            "language",
            "target_child",
            "measure",
            "value",
            "bands",
            "missed",
        )
    )


def _over_children(values: Mapping[str, Sequence[float]]) -> Iterator[Row]:
    """Each language's mean, and then theirs, with Student's interval over children.

    For `all`, the spread within languages is pooled, so a language with one child adds its share.
    """
    for language, groups in [
        *((name, [each]) for name, each in values.items()),
        ("all", [*values.values()]),
    ]:
        mean, sizes = np.mean([np.mean(each) for each in groups]), np.array([*map(len, groups)])
        row: Row = {"language": language, "value": float(mean), "low": None, "high": None}
        if freedom := int((sizes - 1).sum()):
            variance = sum(np.var(each) * len(each) for each in groups) / freedom
            margin = stdtrit(freedom, 0.975) * np.sqrt(variance * (1 / sizes).sum()) / len(sizes)
            row |= {"low": float(mean - margin), "high": float(mean + margin)}
        yield row | {"children": int(sizes.sum())}


def _by_language(scores: pl.DataFrame, column: str) -> dict[str, list[float]]:
    return dict(scores.group_by("language", maintain_order=True).agg(column).rows())


def summary(scores: pl.DataFrame) -> pl.DataFrame:
    rows = []
    for (learner, measure), own in scores.group_by("learner", "measure", maintain_order=True):
        missed = {name: sum(each) for name, each in _by_language(own, "missed").items()}
        rows += [
            {"learner": learner, "language": row["language"], "measure": measure}
            | row
            | {"missed": missed.get(row["language"], sum(missed.values()))}
            for row in _over_children(_by_language(own, "value"))
        ]
    return frame(rows)


def paired_differences(scores: pl.DataFrame) -> pl.DataFrame:
    """Each speaker's score less each other's, over the children that both have."""
    rows = []
    for (measure,), own in scores.group_by("measure", maintain_order=True):
        for first, second in combinations(own.partition_by("learner", maintain_order=True), 2):
            both = first.join(second, "target_child", maintain_order="left")
            both = both.with_columns(pl.col("value") - pl.col("value_right"))
            names = {"learner": first["learner"][0], "other": second["learner"][0]}
            found = _over_children(_by_language(both, "value")) if len(both) else ()
            rows += [names | {"measure": measure} | row for row in found]
    return frame(rows)


def diagnosis(patterns: pl.DataFrame, children: pl.DataFrame) -> pl.DataFrame:
    """For each learner and language, the patterns that most give it away, over all bands.

    The shares and examples are from the band where the pattern tells most.
    """
    if patterns.is_empty():
        return pl.DataFrame()
    strongest = pl.col("target_child", "child", "learner", "^.*_example$").sort_by(
        pl.col("weight") * pl.sum("weight").sign()
    )
    return (
        patterns.join(children, "target_child")
        .group_by("name", "language", "pattern")
        .agg(pl.sum("weight"), strongest.last())
        .with_columns(
            said=pl.when(pl.col("weight") > 0)
            .then(pl.lit("too often"))
            .otherwise(pl.lit("too seldom"))
        )
        .sort("name", "language", "said", -pl.col("weight").abs(), "pattern")
        .group_by("name", "language", "said", maintain_order=True)
        .head(_PATTERNS_EACH_WAY)
        .rename({"learner": "learner_share", "child": "child_share"})
        .rename({"name": "learner"})
        .drop("weight")
    )
