"""The Chunk-Based Learner, after McCauley and Christiansen (2011)."""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from itertools import combinations, pairwise

import numpy as np

from mosaic.arrays import Bools, Ints
from mosaic.compiling import compiled
from mosaic.learners.baselines import SAMPLE, Sampled
from mosaic.learners.ngram import sample_ngrams
from mosaic.speech import Speech

Chunk = tuple[int, ...]
_START: Chunk = ()
_STORED_TIMES = 2
"""A pair that has stood in chunks this often is joined, whatever its probability."""
_LONGEST_SOUGHT = 4
"""The longest chunk that is looked for in a bag of words."""


@compiled
def chunk_starts(words: Ints, offsets: Ints, forms: int) -> Bools:
    """Where a chunk starts, for a learner that hears each utterance once."""
    slots = 1 << int(np.log2(2 * len(words) + 2) + 1)
    pairs = np.zeros((slots, 3), np.int64)  # a hash table of: the pair, times heard, times joined
    heard, starts = np.zeros(forms, np.int64), np.ones(len(words), np.bool_)
    total, seen = 0.0, 0
    for row in range(len(offsets) - 1):
        heard[words[offsets[row]]] += 1
        for at in range(offsets[row] + 1, offsets[row + 1]):
            pair = np.int64(words[at - 1]) * forms + words[at] + 1
            slot = pair * 2654435761 >> 16 & slots - 1
            while pairs[slot, 0] != 0 and pairs[slot, 0] != pair:
                slot = (slot + 1) & slots - 1
            pairs[slot, 0] = pair
            pairs[slot, 1] += 1
            heard[words[at]] += 1
            backward = pairs[slot, 1] / heard[words[at]]
            total, seen = total + backward, seen + 1
            if backward > total / seen or pairs[slot, 2] >= _STORED_TIMES:
                starts[at] = False
                pairs[slot, 2] += 1
    return starts


class Chunkatory:
    """The chunks heard so far, and which followed which."""

    def __init__(self) -> None:
        self.counts, self.pairs = Counter[Chunk](), Counter[tuple[Chunk, Chunk]]()
        self._commonest: dict[Chunk, Chunk] = {}

    def hear(self, chunks: list[Chunk]) -> None:
        self.pairs.update(pairwise([_START, *chunks]))
        for chunk in chunks:
            self.counts[chunk] += 1
            words = tuple(sorted(chunk))
            if self.counts[chunk] > self.counts[self._commonest.setdefault(words, chunk)]:
                self._commonest[words] = chunk

    def chunks_in(self, bag: list[int]) -> list[Chunk]:
        """The longest stored chunks that the words make up, and of those the commonest first."""
        left, chunks = list(bag), []
        for size in range(min(_LONGEST_SOUGHT, len(left)), 1, -1):
            while found := [
                self._commonest[words]
                for words in combinations(sorted(left), size)
                if words in self._commonest
            ]:
                chunks.append(max(found, key=self.counts.__getitem__))
                for word in chunks[-1]:
                    left.remove(word)
        return chunks + [(word,) for word in left]

    def in_order(self, chunks: list[Chunk]) -> list[int]:
        """Each next chunk is the one with the highest backward probability of the last placed."""
        left, last, words = list(chunks), _START, list[int]()
        while left:
            chances = [self.pairs[last, each] / max(self.counts[each], 1) for each in left]
            words += (last := left.pop(chances.index(max(chances))))
        return words


class ChunkBased(Sampled):
    """Joins words whose backward transitional probability is above the running mean.

    The paper has no free speech. Here it strings chunks together by which followed which.
    """

    def __init__(self, speech: Speech, rng: np.random.Generator) -> None:
        starts = np.flatnonzero(chunk_starts(speech.words, speech.offsets, len(speech.vocabulary)))
        chunks = Speech(
            speech.vocabulary,
            speech.words,
            np.append(starts, len(speech.words)),
            np.ones(len(starts)),
        )
        self._chunks, self._firsts = chunks, np.searchsorted(starts, speech.offsets)
        _, first, kinds = np.unique(
            chunks.texts().rank("dense").to_numpy(), return_index=True, return_inverse=True
        )
        as_words = Speech(("",) * len(first), kinds, self._firsts, speech.weights)
        chains = sample_ngrams(as_words, rng, 2, SAMPLE)
        said = chunks.take(first[chains.words])
        super().__init__(
            speech, replace(said, offsets=said.offsets[chains.offsets], weights=chains.weights)
        )

    @cached_property
    def chunked(self) -> list[list[Chunk]]:
        """Each utterance of the input, as the chunks that it was heard in."""
        chunks = [tuple(each) for each in self._chunks.rows()]
        return [chunks[first:end] for first, end in pairwise(self._firsts.tolist())]

    def ordered(self, bags: Speech, heard: Ints) -> Speech:
        bags, known, done = bags.spelt_as(self.input), Chunkatory(), 0
        words = []
        for bag, until in zip(bags.rows(), heard.tolist(), strict=True):
            for chunks in self.chunked[done:until]:
                known.hear(chunks)
            done = until
            words += known.in_order(known.chunks_in(bag))
        return replace(bags, words=np.array(words))
