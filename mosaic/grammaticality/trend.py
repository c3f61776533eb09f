"""Shares of each label by transcript and by age, and their trend with age."""

import numpy as np
import polars as pl
from scipy import special

from mosaic.arrays import Floats
from mosaic.grammaticality.scheme import LABELS

MIN_CLUSTERS = 5
"""With fewer transcripts than this, their spread says little."""

_TREND = {
    "child": pl.String,
    "label": pl.String,
    "transcripts": pl.Int64,
    **dict.fromkeys(["intercept", "slope", "se", "p", "share_per_month"], pl.Float64),
}


def shares(utterances: pl.DataFrame, *by: str | pl.Expr) -> pl.DataFrame:
    """The number of labelled utterances in each group, and each label's share of them."""
    label = pl.col("label")
    return utterances.group_by(*by, maintain_order=True).agg(
        label.count().cast(pl.Int64).alias("utterances"),
        *((label == name).mean().alias(name) for name in LABELS[::-1]),
    )


def _random_intercepts(ages: Floats, hits: Floats, sizes: Floats) -> tuple[Floats, float]:
    """Coefficients of logit(p) = a + b * age + a normal intercept for each transcript, and b's SE.

    Each intercept is integrated out by Gauss-Hermite quadrature around its own mode.
    """
    from scipy import optimize

    nodes, weights = np.polynomial.hermite_e.hermegauss(15)
    design = np.column_stack([np.ones(len(ages)), (ages - ages.mean()) / ages.std()])

    def deviance(values: Floats) -> float:
        fixed, spread = design @ values[:2], values[2]
        observed = special.logit((hits + 0.5) / (sizes + 1))
        information = (hits + 0.5) * (sizes - hits + 0.5) / (sizes + 1)
        mode = spread * information * (observed - fixed) / (1 + spread**2 * information)
        for _ in range(8):
            p = special.expit(fixed + spread * mode)
            curvature = 1 + spread**2 * sizes * p * (1 - p)
            mode += np.clip((spread * (hits - sizes * p) - mode) / curvature, -1, 1)
        points = mode[:, None] + nodes / np.sqrt(curvature)[:, None]
        odds = fixed[:, None] + spread * points
        terms = hits[:, None] * odds - sizes[:, None] * np.logaddexp(0, odds)
        logs = special.logsumexp(terms + (nodes**2 - points**2) / 2, axis=1, b=weights)
        return -float((logs - np.log(curvature) / 2).sum())

    start = [special.logit(hits.sum() / sizes.sum()), 0, 0.5]
    best = optimize.minimize(deviance, start, method="BFGS", jac="3-point").x
    steps = 1e-3 * np.eye(3)[:2]
    curvatures = [
        [
            deviance(best + a + b) - deviance(best + a - b)
            - deviance(best - a + b) + deviance(best - a - b)
            for a in steps
        ]
        for b in steps
    ]  # fmt: skip
    variance = np.linalg.pinv(np.array(curvatures) / 4e-6)[1, 1]
    slope = best[1] / ages.std()
    error = np.sqrt(variance) / ages.std() if variance > 0 else np.nan
    return np.array([best[0] - slope * ages.mean(), slope]), float(error)


def _trend(transcripts: pl.DataFrame, label: str) -> tuple[float | None, ...]:
    ages, sizes, share = transcripts["age_months", "utterances", label].to_numpy().T
    if len(ages) < MIN_CLUSTERS or np.ptp(ages) == 0 or np.ptp(share) == 0:
        return (None,) * 5
    (intercept, slope), error = _random_intercepts(ages, np.round(share * sizes), sizes)
    p = 2 * special.stdtr(len(ages) - 2, -abs(slope / error))
    fitted = special.expit(intercept + slope * ages)
    return intercept, slope, error, p, slope * float(np.mean(fitted * (1 - fitted)))


def age_trend(transcripts: pl.DataFrame) -> pl.DataFrame:
    """`label ~ age + (1 | transcript)` for each child, and for all together (`child` empty).

    `slope` is in log odds per month. `share_per_month` is the mean change in the share.
    """
    dated = transcripts.filter(pl.col("age_months").is_not_null() & (pl.col("utterances") > 0))
    groups = [(child, part) for (child,), part in dated.group_by("child", maintain_order=True)]
    if len(groups) > 1:
        groups.append((None, dated))
    rows = [
        (child, label, len(part), *_trend(part, label))
        for child, part in groups
        for label in LABELS[::-1]
    ]
    return pl.DataFrame(rows, _TREND, orient="row").fill_nan(None)
