"""How much of one speaker's speech another never said."""

from functools import lru_cache
from hashlib import blake2b

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mosaic.languages.lexicon import Lexicon
from mosaic.measures.interface import Measure, Tally
from mosaic.speech import Speech


def _running_codes(speech: Speech) -> NDArray[np.uint64]:
    """Running sums of a code for each word and its distance from the utterance's end."""
    forms = _form_codes(speech.vocabulary)
    distance = np.repeat(speech.offsets[1:], speech.lengths) - np.arange(len(speech.words))
    codes = forms[speech.words] + distance.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        codes = (codes ^ codes >> np.uint64(31)) * np.uint64(multiplier)
    return np.concatenate([np.zeros(1, np.uint64), np.cumsum(codes)])


@lru_cache(maxsize=4)
def _form_codes(vocabulary: tuple[str, ...]) -> NDArray[np.uint64]:
    """Not polars' own hash, which differs between versions and would change a seeded result."""
    digests = b"".join(blake2b(form.encode(), digest_size=8).digest() for form in vocabulary)
    return np.frombuffer(digests, "<u8")


def fingerprints(speech: Speech) -> NDArray[np.uint64]:
    """A 64-bit code for each utterance, which depends on its words alone."""
    return np.diff(_running_codes(speech)[speech.offsets])


class Novelty:
    """`unheard`: the share of utterances that are not one of `heard`, nor the ending of one."""

    def __init__(self, heard: Speech) -> None:
        running = _running_codes(heard)
        endings = np.repeat(running[heard.offsets[1:]], heard.lengths) - running[:-1]
        self._endings = pl.Series(endings).unique()

    def __call__(self, speech: Speech) -> dict[str, Tally]:
        known = pl.Series(fingerprints(speech)).is_in(self._endings.implode()).to_numpy()
        return {"unheard": Tally(~known, np.ones(len(speech)))}


class Unheard(Measure):
    """`Novelty` as a measure."""

    def __init__(self, lexicon: Lexicon, heard: Speech) -> None:
        super().__init__(lexicon)
        self._novelty = Novelty(heard)

    def __call__(self, speech: Speech) -> dict[str, Tally]:
        return self._novelty(speech)
