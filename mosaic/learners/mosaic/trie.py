"""Finding a node's child. Node 0 is the root, so 0 also stands for "no such child"."""

from typing import NamedTuple

import numpy as np

from mosaic.arrays import Ints
from mosaic.compiling import compiled


class Trie(NamedTuple):
    """An open-addressed table of nodes, each known by its parent and its last word."""

    slots: Ints
    parent: Ints
    word: Ints


@compiled
def slot_of(slots: Ints, parents: Ints, words: Ints, parent: int, word: int) -> int:
    """The slot that holds this child, or the empty one where it belongs."""
    mask = len(slots) - 1
    slot = ((parent * 0x2545F4914F6CDD1D + word * 0x1B03738712FAD5C9) >> 32) & mask
    while True:
        node = slots[slot]
        if node == 0 or (parents[node] == parent and words[node] == word):
            return slot
        slot = (slot + 1) & mask


@compiled
def _fill(slots: Ints, parent: Ints, word: Ints, nodes: int) -> None:
    for node in range(1, nodes):
        slots[slot_of(slots, parent, word, int(parent[node]), int(word[node]))] = node


def index(parent: Ints, word: Ints, nodes: int) -> Trie:
    """A table of the first `nodes` nodes, with room for as many as the arrays hold."""
    slots = np.zeros(1 << (5 * len(parent) // 4).bit_length(), np.int32)
    _fill(slots, parent, word, nodes)
    return Trie(slots, parent, word)


@compiled
def trace(trie: Trie, words: Ints, offsets: Ints, times: Ints) -> tuple[Ints, Ints, Ints]:
    """Sort utterances through the trie, each as if heard `times` times.

    Gives how often each node's phrase occurs and, for each word token, the node of the phrase
    that runs to it from the utterance's start, and from it to the utterance's end.
    """
    slots, parent, word = trie
    counts = np.zeros(len(parent), np.int64)
    initial = np.zeros(len(words), np.int32)
    final = np.zeros(len(words), np.int32)
    for utterance in range(len(times)):
        if times[utterance] == 0:
            continue
        start, end = offsets[utterance], offsets[utterance + 1]
        for first in range(start, end):
            node = 0
            for last in range(first, end):
                node = int(slots[slot_of(slots, parent, word, node, int(words[last]))])
                if node == 0:
                    break
                counts[node] += times[utterance]
                if first == start:
                    initial[last] = node
            final[first] = node
    return counts, initial, final
