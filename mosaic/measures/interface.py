"""What every measure is: speech in, a ratio of weighted sums out for each named figure."""

from collections.abc import Callable, Mapping
from math import sqrt
from typing import NamedTuple

import numpy as np

from mosaic.arrays import Bools, Floats, Ints
from mosaic.speech import Speech

RESAMPLES = 1000
MIN_CLUSTERS = 5
"""With fewer transcripts than this, resampling them says little: utterances are resampled."""


class Tally(NamedTuple):
    """Each utterance's part in a figure, which is sum(weight * value) / sum(weight * base)."""

    value: Floats | Ints | Bools
    base: Floats | Ints | Bools


Measure = Callable[[Speech], Mapping[str, Tally]]


def total(speech: Speech, values: Floats | Ints | Bools) -> float:
    """The weighted sum of one number for each utterance."""
    return float((speech.weights * values).sum())


def figure(speech: Speech, tally: Tally) -> float | None:
    """The figure itself, or None where nothing counts towards it."""
    base = total(speech, tally.base)
    return total(speech, tally.value) / base if base else None


def total_error(speech: Speech, values: Floats | Ints | Bools) -> float:
    """The standard error that sampling a model's output gives a total; 0 if it is exact."""
    if not speech.sampled:
        return 0.0
    parts = (speech.weights * values)[speech.about["drawn"].to_numpy()]
    squares = float((parts**2).sum() - parts.sum() ** 2 / speech.draws)
    return sqrt(max(squares, 0.0) * speech.draws / (speech.draws - 1))


def sampling_error(speech: Speech, tally: Tally) -> float | None:
    """The same for a figure, by the delta method."""
    value = figure(speech, tally)
    if value is None:
        return None
    return total_error(speech, tally.value - value * tally.base) / total(speech, tally.base)


def interval(
    speech: Speech, tally: Tally, rng: np.random.Generator
) -> tuple[float, float] | tuple[None, None]:
    """A 95% bootstrap interval for a person's figure, resampling whole transcripts."""
    parts = speech.weights[:, None] * np.column_stack(tally)
    _, clusters = np.unique(speech.column("transcript", 0).to_numpy(), return_inverse=True)
    if clusters.max(initial=0) + 1 >= MIN_CLUSTERS:
        parts = np.column_stack([np.bincount(clusters, part) for part in parts.T])
    if np.count_nonzero(parts[:, 1]) < 2:
        return None, None
    # Equal units are drawn together, so the cost follows the kinds of unit, not their number.
    kinds, counts = np.unique(parts[:, 0] + 1j * parts[:, 1], return_counts=True)
    sums = rng.multinomial(counts.sum(), counts / counts.sum(), RESAMPLES) @ kinds
    sums = sums[sums.imag > 0]
    low, high = np.quantile(sums.real / sums.imag, [0.025, 0.975])
    return float(low), float(high)
