"""Agreement between coders. Codes are numbers, a column for each coder, NaN where not coded."""

import numpy as np

from mosaic.arrays import Floats


def alpha(codes: Floats, ordered: bool = True) -> float | None:
    """Krippendorff's alpha, for ordered labels or for unordered ones."""
    values = np.unique(codes[~np.isnan(codes)])
    counts = (codes[:, :, None] == values).sum(axis=1)
    counts = counts[counts.sum(axis=1) > 1]
    # A label paired with itself has no distance, so the diagonal needs no correction.
    coincidences = counts.T @ (counts / (counts.sum(axis=1, keepdims=True) - 1))
    totals = counts.sum(axis=0)
    ranks = totals.cumsum() - totals / 2
    distances = np.subtract.outer(ranks, ranks) ** 2 if ordered else 1 - np.eye(len(values))
    if not (expected := totals @ distances @ totals):
        return None
    return float(1 - (totals.sum() - 1) * (coincidences * distances).sum() / expected)


def kappa(first: Floats, second: Floats) -> float | None:
    """Cohen's kappa, unweighted, for two coders who coded the same utterances."""
    if not len(first):
        return None
    chance = sum(np.mean(first == value) * np.mean(second == value) for value in np.unique(first))
    return None if chance == 1 else float((np.mean(first == second) - chance) / (1 - chance))
