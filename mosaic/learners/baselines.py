"""Speakers that learn nothing. A model that fits no better than these has explained nothing."""

from dataclasses import replace

import numpy as np

from mosaic.learners.development import Development
from mosaic.speech import Speech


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
        lengths = self._distinct.lengths
        wanted = np.bincount(stage.lengths, stage.weights, lengths.max(initial=0) + 1)
        weights = wanted[lengths] / np.bincount(lengths)[lengths]
        return replace(self._distinct, weights=weights).take(weights > 0)
