"""How well predicted labels match the annotators', by the protocol of Nikolaus et al. (2024).

Predictions have `fold`, `transcript`, `gold`, `predicted`, `categories`, and a probability for
each error category.
"""

import numpy as np
import polars as pl

from mosaic.grammaticality.scheme import CATEGORIES, LABELS, pcc

RESAMPLES = 1000

LIKELY = 0.5
"""The probability from which an error category is named."""

LEAST_F1, LEAST_CASES = 0.5, 20
"""What cross-validation must show for a category to count as predictable."""


def by_fold(predictions: pl.DataFrame) -> pl.DataFrame:
    """PCC is taken within each fold and between labels. Other ways flatter a model."""
    rows = []
    for (fold,), part in predictions.sort("fold").group_by("fold", maintain_order=True):
        gold, predicted = part["gold"].to_numpy(), part["predicted"].to_numpy()
        rows.append((fold, len(part), pcc(gold, predicted), float((gold == predicted).mean())))
    return pl.DataFrame(rows, ["fold", "utterances", "pcc", "accuracy"], orient="row")


def summary(predictions: pl.DataFrame) -> pl.DataFrame:
    """Means and standard deviations over folds."""
    return by_fold(predictions).select(
        pl.col("pcc").mean(),
        pcc_sd=pl.col("pcc").std(ddof=0),
        accuracy=pl.col("accuracy").mean(),
        accuracy_sd=pl.col("accuracy").std(ddof=0),
    )


def confusion(predictions: pl.DataFrame) -> pl.DataFrame:
    """For each true label, the share given each label (the paper's Table 4)."""
    shares = [(pl.col("predicted") == n).mean().alias(name) for n, name in enumerate(LABELS, -1)]
    table = predictions.group_by("gold").agg(pl.len().alias("utterances"), *shares).sort("gold")
    return table.with_columns(pl.col("gold").replace_strict(dict(enumerate(LABELS, -1))))


def by_category(predictions: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    """How often each kind of error is caught (the paper's Figure 3), and how well it is named.

    Naming is scored as users meet it: a name on an utterance that has no error counts as wrong.
    """
    coded = predictions.filter((pl.col("gold") != -1) | (pl.col("categories").list.len() > 0))
    caught, rows = (coded["predicted"] == -1).to_numpy(), []
    for name in CATEGORIES:
        has = coded["categories"].list.contains(name).to_numpy()
        if not (cases := int(has.sum())):
            continue
        recall = float(caught[has].mean())
        low, high = np.quantile(rng.binomial(cases, recall, RESAMPLES) / cases, [0.025, 0.975])
        named = caught & (coded[name].to_numpy() >= LIKELY)
        right = int((named & has).sum())
        precision = right / named.sum() if named.any() else None
        f1 = None if coded[name].is_nan().all() else 2 * right / (cases + named.sum())
        predictable = f1 is not None and bool(f1 >= LEAST_F1) and cases >= LEAST_CASES
        rows.append((name, cases, recall, low, high, precision, f1, predictable))
    figures = ["recall", "recall_low", "recall_high", "naming_precision", "naming_f1"]
    schema = {"category": str, "utterances": int, **dict.fromkeys(figures, float)}
    return pl.DataFrame(rows, {**schema, "predictable": bool}, orient="row")
