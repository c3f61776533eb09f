"""Lexstat, after Chang, Lieven and Tomasello (2005, 2006): word order from pairs of words."""

from dataclasses import replace

import numpy as np
import polars as pl

from mosaic.arrays import Ints
from mosaic.compiling import compiled
from mosaic.learners.baselines import SAMPLE, Sampled
from mosaic.speech import Speech

_TOGETHER, _ADJACENT, _BEFORE = range(3)
_TERMINATORS = 2


@compiled
def _in_order(
    words: Ints, offsets: Ints, bags: Ints, bag_offsets: Ints, heard: Ints, forms: int
) -> Ints:
    """Every utterance and bag starts with its terminator, which stays where it is."""
    counts, done, said = {0: 0}, 0, bags.copy()

    def key(first: int, second: int, kind: int) -> int:
        return (first * forms + second) * 3 + kind

    def share(first: int, second: int, kind: int) -> float:
        together = counts.get(key(min(first, second), max(first, second), _TOGETHER), 0)
        return counts.get(key(first, second, kind), 0) / max(together, 1)

    for bag in range(len(heard)):
        for row in range(done, heard[bag]):
            found = set()
            for early in range(offsets[row], offsets[row + 1]):
                for late in range(early + 1, offsets[row + 1]):
                    a, b = words[early], words[late]
                    found.add(key(min(a, b), max(a, b), _TOGETHER))
                    found.add(key(a, b, _BEFORE))
                    if late == early + 1:
                        found.add(key(a, b, _ADJACENT))
            for each in found:
                counts[each] = counts.get(each, 0) + 1
        done, end = heard[bag], bag_offsets[bag + 1]
        for place in range(bag_offsets[bag] + 1, end - 1):
            best, highest = place, -1.0
            for at in range(place, end):
                score = (end - place) * share(said[place - 1], said[at], _ADJACENT)
                for other in range(place, end):
                    score += share(said[at], said[other], _BEFORE) * (other != at)
                if score > highest:
                    best, highest = at, score
            said[place], said[best] = said[best], said[place]
    return said


def _with_terminators(speech: Speech) -> tuple[Ints, Ints]:
    """A question mark or a full stop goes first, as word 1 or 0."""
    asks = speech.column("kind").cast(pl.String).eq_missing("question").to_numpy()
    words = np.insert(speech.words.astype(np.int64) + _TERMINATORS, speech.offsets[:-1], asks)
    return words, speech.offsets + np.arange(len(speech) + 1)


class Lexstat(Sampled):
    """Counts which word follows which, and which comes anywhere before which.

    It cannot choose words, so its free speech is heard utterances, shuffled and put in order.
    """

    def __init__(self, speech: Speech, rng: np.random.Generator) -> None:
        self.input = speech
        distinct = speech.distinct()
        bags = distinct.take(rng.permutation(len(distinct))[:SAMPLE]).shuffled(rng)
        said = self.ordered(bags, np.full(len(bags), len(speech)))
        super().__init__(speech, replace(said, about=pl.DataFrame()))

    def ordered(self, bags: Speech, heard: Ints) -> Speech:
        bags = bags.spelt_as(self.input)
        words, offsets = _with_terminators(bags)
        forms = len(bags.vocabulary) + _TERMINATORS
        said = _in_order(*_with_terminators(self.input), words, offsets, heard, forms)
        return replace(bags, words=np.delete(said, offsets[:-1]) - _TERMINATORS)
