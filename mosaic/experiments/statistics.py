"""Differences, intervals and RMSE: rows in, rows out."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl
from scipy.special import stdtrit

from mosaic.arrays import Bools, Floats
from mosaic.experiments.settings import Comparing
from mosaic.learners.streams import Purpose, stream
from mosaic.measures.interface import RESAMPLES, Row
from mosaic.measures.verb_classes import SHARES

KEYS = ["target_child", "unit", "stage", "measure"]
OWN_COLUMNS = [
    *("child", "model", "difference", "reached", "learners", "model_sd"),
    *(f"{name}_{end}" for name in ("child", "model", "difference") for end in ("low", "high")),
]
NEAR_MLU_2 = 0.25


def frame(rows: Iterable[Row]) -> pl.DataFrame:
    """Empty columns are numbers that could not be computed. Counts are whole where they fit."""
    table = pl.DataFrame(list(rows), infer_schema_length=None)
    table = table.with_columns(pl.col(pl.Null).cast(pl.Float64))
    counts = [name for name in ("utterances", "verbal") if name in table]
    return table.with_columns(
        table[name].round().cast(pl.Int64) for name in counts if not (table[name] > 2.0**62).any()
    )


def over_learners(table: pl.DataFrame, by: Sequence[str]) -> pl.DataFrame:
    """The mean of each figure over replicates, and its standard deviation as `_sd`."""
    figures = [
        name
        for name, kind in table.schema.items()
        if kind.is_numeric() and name not in (*by, "replicate") and not name.endswith("_se")
    ]
    return table.group_by(by, maintain_order=True).agg(
        pl.col("mlu").count().alias("learners"),
        *(pl.col(name).mean().cast(table[name].dtype) for name in figures),
        *(pl.col(name).std().alias(f"{name}_sd") for name in figures),
    )


def side_by_side(rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each stage and measure, with a column for each name or part: its mean."""
    rows = rows.with_columns(source=pl.coalesce("part", "name"))
    value, source = pl.col("value"), pl.col("source")
    child, model = source == "child", source == "model"
    others = [s for s in rows["source"].unique(maintain_order=True) if s not in ("child", "model")]
    table = rows.group_by(KEYS, maintain_order=True).agg(
        *(value.filter(source == name).mean().alias(name) for name in ("child", "model", *others)),
        learners=value.filter(model).count(),
        model_sd=value.filter(model).std(),
        **{f"child_{end}": pl.col(end).filter(child).first() for end in ("low", "high")},
        **{f"model_{end}": pl.col(end).filter(model).first() for end in ("low", "high")},
    )
    learners, mean = table["learners"].to_numpy().astype(float), pl.col("model")
    margin = pl.col("model_sd") * pl.Series(
        stdtrit(learners - 1, 0.975) / np.sqrt(learners.clip(1))
    )
    several, difference = pl.col("learners") > 1, mean - pl.col("child")
    table = table.with_columns(
        model_low=pl.when(several).then(mean - margin).otherwise("model_low"),
        model_high=pl.when(several).then(mean + margin).otherwise("model_high"),
        reached=mean.filter(pl.col("measure") == "mlu").count().over(KEYS[:-1]) > 0,
    )

    def reach(child_end: str, model_end: str) -> pl.Expr:
        """The two intervals' arms, added in quadrature."""
        arms = pl.col(child_end) - pl.col("child"), (pl.col(model_end) - mean).fill_null(0)
        return (arms[0] ** 2 + arms[1] ** 2).sqrt()

    table = table.with_columns(
        difference=difference,
        difference_low=difference - reach("child_high", "model_low"),
        difference_high=difference + reach("child_low", "model_high"),
    )
    order = pl.col("target_child").replace_strict(
        {name: rank for rank, name in enumerate(rows["target_child"].unique(maintain_order=True))}
    )
    return table.sort(order, "unit", "stage", maintain_order=True).select(
        *KEYS, *OWN_COLUMNS, *others
    )


def near_two(mlus: Floats) -> Bools:
    """The stages within 0.25 of MLU 2, or else the nearest within 0.5."""
    gap = np.abs(mlus - 2)
    near: Bools = gap <= np.clip(gap.min(), NEAR_MLU_2, 2 * NEAR_MLU_2)
    return near


def fit_table(
    rows: pl.DataFrame,
    span: Comparing | None = None,
    seed: int = 0,
    figures: Sequence[str] = tuple(SHARES),
    unreached_error: float = np.nan,
) -> pl.DataFrame:
    """For each child and source, RMSE over the `figures` of the stages in range that it reaches.

    The interval resamples stages. `miss_at_2` is the first figure less the child's, over the
    stages near MLU 2. With an `unreached_error`, the stages that are not reached count as that.
    """
    span, rng, found = span or Comparing(), stream(seed, 0, Purpose.SCORING), []
    rows = rows.filter(unit="stage").with_columns(source=pl.coalesce("part", "name"))
    ranked = rows.filter(pl.col("role") != "child").sort(
        pl.col("name") != "model", pl.col("role") != "baseline", maintain_order=True
    )
    sources = ["child", *dict.fromkeys(["model", *ranked["source"].unique(maintain_order=True)])]
    means = rows.group_by("target_child", "source", "stage", "measure", maintain_order=True).agg(
        pl.mean("value")
    )
    for (name,), part in means.group_by("target_child", maintain_order=True):
        values = {key[1:4]: key[4] for key in part.rows()}
        stages = part.filter(source="child", measure="mlu")
        if not any(("child", stage, figures[0]) in values for stage in stages["stage"]):
            continue
        child, *others = np.array(
            [
                [[values.get((source, n, each)) for each in figures] for n in stages["stage"]]
                for source in sources
            ],
            float,
        )
        mlu, scored = stages["value"].to_numpy(), ~np.isnan(child).any(axis=1)
        wanted = scored & (mlu >= span.fit_from) & (mlu <= span.fit_to)
        near = near_two(np.where(scored, mlu, np.inf))
        for source, other in zip(sources[1:], others, strict=True):
            errors = np.nan_to_num(other - child, nan=unreached_error)
            known = ~np.isnan(errors).any(axis=1)
            squares = (errors[wanted & known] ** 2).mean(axis=1)
            row: Row = {"target_child": name, "source": source}
            row |= dict.fromkeys(["rmse", "rmse_low", "rmse_high"])
            if len(squares):
                row["rmse"] = np.sqrt(squares.mean())
            if len(squares) > 2:
                again = np.sqrt(rng.choice(squares, (RESAMPLES, len(squares))).mean(axis=1))
                row["rmse_low"], row["rmse_high"] = np.quantile(again, [0.025, 0.975])
            row |= {"stages": len(squares), "unreached": int((wanted & ~known).sum())}
            row["child_at_2"] = child[near, 0].mean() if near.any() else None
            row["miss_at_2"] = errors[near & known, 0].mean() if (near & known).any() else None
            found.append(row)
    return frame(found)


def model_fit(rows: pl.DataFrame, **options: Any) -> Row:
    """The model's row of `fit_table`, for one child; empty if they have no such figures."""
    table = fit_table(rows.filter(pl.col("part").is_null()), **options)
    return table.drop("target_child", "source").row(0, named=True) if len(table) else {}


def fitted_figures(rows: pl.DataFrame, with_shares_alone: bool = True) -> list[str]:
    """What RMSE is over: the three finiteness shares if they were measured, or else all figures."""
    own = rows.filter(role="child", unit="stage")["measure"].unique(maintain_order=True)
    names = [name for name in own if name not in ("mlu", "unheard", "coverage", "non_finite_3s")]
    return list(SHARES) if not names or (with_shares_alone and "non_finite" in names) else names


def over_languages(fits: pl.DataFrame) -> pl.DataFrame:
    """Children's fits as means by language, and then `all`, each language weighted equally."""
    languages = fits.group_by("language", maintain_order=True).agg(
        pl.len().alias("children"),
        pl.col("unreached").sum(),
        pl.col("rmse").mean(),
        pl.col("miss_at_2").abs().mean().alias("absolute_miss_at_2"),
    )
    together = languages.select(
        pl.lit("all").alias("language"),
        pl.col("children", "unreached").sum(),
        pl.col(pl.Float64).mean(),
    )
    return pl.concat([languages, together])
