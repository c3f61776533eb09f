"""Speakers that learn nothing. A model that fits no better than these has explained nothing."""

from dataclasses import replace

import numpy as np
import polars as pl

from mosaic.corpus.plain import BLOCK
from mosaic.learners.development import Development
from mosaic.speech import Speech

SAMPLE = 50_000
"""Utterances that a rival with no MLU of its own says."""


def at_lengths_of(stage: Speech, speech: Speech) -> Speech:
    lengths = speech.lengths
    wanted = np.bincount(stage.lengths, stage.weights, lengths.max(initial=0) + 1)
    weights = wanted[lengths] / np.bincount(lengths)[lengths]
    return replace(speech, weights=weights).take(weights > 0)


class Caregivers(Development):
    """The input's distinct utterances, whatever the child's stage."""

    end = 1

    def __init__(self, speech: Speech, rng: np.random.Generator) -> None:
        self.input, self._distinct = speech, speech.distinct()

    def output(self, moment: int) -> Speech:
        return self._distinct

    def stand_in(self, stage: Speech) -> Speech:
        return self._distinct


class LengthMatched(Caregivers):
    """Input utterances at the child's lengths: weighted, which is sampling without its noise."""

    def stand_in(self, stage: Speech) -> Speech:
        return at_lengths_of(stage, self._distinct)


class Sampled(LengthMatched):
    """For a learner whose MLU does not grow: what it `said` is weighted in the same way."""

    def __init__(self, speech: Speech, said: Speech) -> None:
        self.input, self._said = speech, said
        # As a person's repeats are removed within each transcript.
        blocks = pl.DataFrame({"transcript": np.arange(len(said)) // BLOCK})
        self._distinct = replace(replace(said, about=blocks).distinct(), about=pl.DataFrame())

    def speak(self, moment: int, utterances: int, rng: np.random.Generator) -> Speech:
        return self._said.drawn(utterances, rng)
