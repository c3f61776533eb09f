"""Intervals hold their 95% where the truth is known."""

import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from mosaic.experiments.closeness import paired_difference, rmse_with_interval
from mosaic.measures.interface import Tally
from mosaic.measures.intervals import intervals
from mosaic.speech import Speech

LEAST = 0.93
"""What 95% can come to in this many trials."""


def stage(rng, transcripts, size):
    rows = np.repeat(transcripts, rng.poisson(size, len(transcripts)) + 1)
    words = np.zeros(len(rows), np.int32)
    return Speech(
        ("a",),
        words,
        np.arange(len(rows) + 1),
        np.ones(len(rows)),
        pl.DataFrame({"transcript": rows}),
    )


@pytest.mark.parametrize("spread", [0, 0.6])
@pytest.mark.parametrize(
    ("stages", "transcripts", "size"), [(12, 2, 30), (4, 1, 100), (3, 8, 6), (1, 3, 50)]
)
def test_a_childs_intervals_hold(stages, transcripts, size, spread):
    rng, held = np.random.default_rng(0), []
    for _ in range(600 // stages):
        said = [stage(rng, np.arange(transcripts) + n * transcripts, size) for n in range(stages)]
        shares, lengths, truths = [], [], []
        for speech, level in zip(said, np.linspace(1, -3, stages), strict=True):
            own = rng.normal(0, spread, stages * transcripts)[speech.about["transcript"]]
            shares.append(Tally(rng.random(len(own)) < expit(level + own), np.ones(len(own))))
            lengths.append(Tally(1 + rng.poisson(np.maximum(2 + own / 2, 0)), np.ones(len(own))))
            truths.append(expit(level + spread * np.random.default_rng(1).normal(size=4000)).mean())
        found = zip(intervals(said, shares), intervals(said, lengths, False), truths, strict=True)
        held += [(a <= truth <= b, c <= 3 <= d) for (a, b), (c, d), truth in found]
    assert np.mean(held, axis=0).min() >= LEAST


def test_a_share_of_none_has_an_interval_above_it():
    speech = stage(np.random.default_rng(0), np.arange(6), 5)
    ((low, high),) = intervals([speech], [Tally(np.zeros(len(speech)), np.ones(len(speech)))])
    assert low == 0 and 0.05 < high < 0.3


@pytest.mark.parametrize("stages", [3, 6, 20])
@pytest.mark.parametrize("bias", [0, 0.1])
def test_the_intervals_of_fit_hold(stages, bias):
    rng, held = np.random.default_rng(0), []
    truths = [np.sqrt(2 / 3 * 0.1**2 + 2 / 3 * each**2) for each in (bias, 0.05)]
    for _ in range(1500):
        noise = rng.normal(0, 0.1, (stages, 3))
        noise -= noise.mean(axis=1, keepdims=True)  # the child's own, which both learners meet
        ours, theirs = (
            ((noise + np.array([each, -each, 0])) ** 2).mean(axis=1) for each in (bias, 0.05)
        )
        (_, a, b), (_, c, d) = rmse_with_interval(ours), paired_difference(ours, theirs)
        held.append((a <= truths[0] <= b, c <= truths[0] - truths[1] <= d))
    assert np.mean(held, axis=0).min() >= LEAST
