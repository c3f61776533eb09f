"""A rival with no bias towards either edge: an n-gram model that starts with short utterances."""

import numpy as np
import polars as pl

from mosaic.arrays import offsets_of
from mosaic.errors import MosaicError
from mosaic.learners.development import Development
from mosaic.speech import Speech

_LONGEST = 30


class Ngram(Development):
    """Samples whole utterances from the input's n-grams.

    An n-gram model has an adult's MLU from the start, so we add a limit that lifts: at moment m,
    each word after the first survives with chance m / end, and an utterance needs them all.
    """

    end = 1500

    def __init__(
        self, speech: Speech, rng: np.random.Generator, order: int = 2, utterances: int = 50_000
    ) -> None:
        if not (
            type(order) is type(utterances) is int and 1 <= order <= 9 and 1 <= utterances <= 10**6
        ):
            raise MosaicError("An n-gram needs an order of 1 to 9, and 1 to 1,000,000 utterances.")
        self.input = speech
        self._said = sample_ngrams(speech, rng, order, utterances)
        self._luck = rng.random(len(self._said))
        texts = self._said.texts().to_frame("text").with_row_index()
        self._first = texts.select(pl.col("index").min().over("text")).to_series().to_numpy()

    def output(self, moment: int) -> Speech:
        fluent = self._luck < (moment / self.end) ** (self._said.lengths - 1.0)
        return self._said.take(np.unique(self._first[fluent]))


def sample_ngrams(speech: Speech, rng: np.random.Generator, order: int, count: int) -> Speech:
    """Each next word is copied from a random place in the input that has the same context."""
    stop = len(speech.vocabulary)
    words = np.insert(speech.words, speech.offsets[1:], stop)
    starts = speech.offsets[:-1] + np.arange(len(speech))
    place = np.arange(len(words)) - np.repeat(starts, speech.lengths + 1)
    # Contexts are numbered: a place's own, and the one that its word leads to.
    context = np.zeros(len(words), np.int64)
    for back in range(1, order):
        earlier = np.where(place >= back, np.roll(words, back), stop)
        context = np.unique(context * (stop + 1) + earlier, return_inverse=True)[1]
    places, bounds = np.argsort(context, kind="stable"), offsets_of(np.bincount(context))

    said = np.full((count, _LONGEST + 1), stop, np.int32)
    going, state = np.arange(count), np.full(count, context[0])
    for position in range(_LONGEST + 1):
        chosen = places[rng.integers(bounds[state], bounds[state + 1])]
        said[going, position] = words[chosen]
        more = words[chosen] != stop
        going, state = going[more], context[chosen[more] + 1]
    return Speech.from_padded(speech.vocabulary, said)
