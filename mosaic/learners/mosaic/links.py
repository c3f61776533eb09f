"""Generative links: between words that share the words before them and the words after."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from mosaic.arrays import Floats, Ints, offsets_of
from mosaic.compiling import compiled
from mosaic.errors import MosaicError

MOST_LINKS = 20_000_000


class Rows(NamedTuple):
    """A sparse matrix: row r holds `items[offsets[r]:offsets[r + 1]]`, in rising order."""

    offsets: Ints
    items: Ints


def _rows(rows: Ints, items: Ints, count: int) -> Rows:
    keys = np.sort(rows.astype(np.int64) << 32 | items)
    return Rows(offsets_of(np.bincount(rows, minlength=count)), keys.astype(np.int32))


@dataclass(frozen=True, eq=False)
class Links:
    """Each linked pair once, with the overlap on its weaker side."""

    words: int
    first: Ints
    second: Ints
    overlap: Floats

    @classmethod
    def none(cls, words: int) -> Self:
        return cls(words, np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0))

    def __len__(self) -> int:
        return len(self.overlap)

    def above(self, threshold: float) -> Self:
        keep = self.overlap > threshold
        return type(self)(self.words, self.first[keep], self.second[keep], self.overlap[keep])

    def between(self, word: int, other: int) -> float:
        """The overlap of two words; 0 if they are not linked."""
        forth, back = (
            (self.first == a) & (self.second == b) for a, b in [(word, other), (other, word)]
        )
        return float(self.overlap[forth | back].sum())

    def renamed(self, names: Ints, words: int) -> Self:
        """Between the forms that entries are spoken as. Merged pairs keep their best overlap."""
        low, high = np.sort([names[self.first], names[self.second]], axis=0)
        best = np.argsort(-self.overlap, kind="stable")
        best = best[(low[best] != high[best]) & (low[best] >= 0)]
        keep = best[np.unique(low[best].astype(np.int64) << 32 | high[best], return_index=True)[1]]
        return type(self)(words, low[keep], high[keep], self.overlap[keep])

    @cached_property
    def neighbours(self) -> Rows:
        """The words that each word is linked to."""
        return _rows(np.r_[self.first, self.second], np.r_[self.second, self.first], self.words)

    @cached_property
    def neighbour_overlaps(self) -> Floats:
        """In the order of `neighbours.items`."""
        order = np.lexsort((np.r_[self.second, self.first], np.r_[self.first, self.second]))
        return np.tile(self.overlap, 2)[order]


def find_links(
    pairs: tuple[Ints, Ints], words: int, threshold: float, min_shared: int, jaccard: bool
) -> Links:
    """The links above a threshold, given the two-word phrases of a net."""
    # Words are numbered by how many contexts precede them, so likely partners are neighbours.
    by_size = np.argsort(np.bincount(pairs[1], minlength=words), kind="stable").astype(np.int32)
    left, right = np.argsort(by_size)[np.array(pairs)]
    following = np.bincount(left, minlength=words)
    able = (following >= min_shared) & (np.bincount(right, minlength=words) >= min_shared)
    # Contexts are numbered rarest first: then a word's first few rule out nearly every partner.
    rarity = np.argsort(np.argsort(following, kind="stable"))
    before = _rows(right[able[right]], rarity[left[able[right]]], words)
    users = _rows(rarity[left[able[right]]], right[able[right]], words)
    after = _rows(left[able[left]], right[able[left]], words)

    room = 1 << 16
    while True:
        ends, overlap = np.empty((2, room), np.int32), np.empty(room)
        found = _link(
            (before, after), users, (float(threshold), min_shared, jaccard), ends, overlap
        )
        if found <= room:
            first, second = by_size[ends[:, :found]]
            return Links(words, first, second, overlap[:found].copy())
        if found > MOST_LINKS:
            raise MosaicError(
                f"Overlap {threshold} gives over {MOST_LINKS:,} links. "
                "Raise --overlap or --min-shared."
            )
        room = found


@compiled
def _link(
    sides: tuple[Rows, Rows],
    users: Rows,
    limits: tuple[float, int, bool],
    ends: Ints,
    overlap: Floats,
) -> int:
    """Count the links, and write as many as there is room for."""
    threshold, min_shared, jaccard = limits
    (before_offsets, before), (after_offsets, after) = sides
    words = len(before_offsets) - 1
    owns_before, owns_after = np.full(words, -1, np.int32), np.full(words, -1, np.int32)
    hits, met, found = np.zeros(words, np.int32), np.empty(words + 1, np.int32), 0
    larger = users.offsets[:-1].copy()  # in each context's users, those after the current word
    for word in range(words):
        start, end = before_offsets[word], before_offsets[word + 1]
        for position in range(start, end):
            owns_before[before[position]] = word
            larger[before[position]] += 1
        for position in range(after_offsets[word], after_offsets[word + 1]):
            owns_after[after[position]] = word

        # A pair is found from its smaller word. That must share so many contexts that, even
        # with its commonest ones unread, two are among the rest.
        needed = max(min_shared, int(threshold * (end - start)))
        too_large = (end - start) / threshold + 1 if jaccard and threshold else np.inf
        unread, candidates = max(needed - 2, 0), 0
        for position in range(start, end - unread):
            for user in range(larger[before[position]], users.offsets[before[position] + 1]):
                other = users.items[user]
                if before_offsets[other + 1] - before_offsets[other] > too_large:
                    break
                met[candidates] = other
                candidates += hits[other] == 0
                hits[other] += 1

        for candidate in range(candidates):
            other = met[candidate]
            most, hits[other] = hits[other] + unread, 0
            own, others = end - start, before_offsets[other + 1] - before_offsets[other]
            if _overlap(min(most, own), own, others, limits) <= threshold:
                continue
            shared = 0
            for position in range(before_offsets[other], before_offsets[other + 1]):
                shared += owns_before[before[position]] == word
            weaker = _overlap(shared, own, others, limits)
            if weaker <= threshold:
                continue
            shared = 0
            for position in range(after_offsets[other], after_offsets[other + 1]):
                shared += owns_after[after[position]] == word
            own = after_offsets[word + 1] - after_offsets[word]
            others = after_offsets[other + 1] - after_offsets[other]
            weaker = min(weaker, _overlap(shared, own, others, limits))
            if weaker > threshold:
                if found < len(overlap):
                    ends[0, found], ends[1, found], overlap[found] = word, other, weaker
                found += 1
        if found > MOST_LINKS:
            break
    return found


@compiled
def _overlap(shared: int, own: int, others: int, limits: tuple[float, int, bool]) -> float:
    _, min_shared, jaccard = limits
    if shared < min_shared:
        return 0.0
    return shared / (own + others - shared if jaccard else min(own, others))
