"""The Chunk-Based Learner's boundaries in plain Python."""

from collections import Counter


def chunk_starts(utterances):
    heard, pairs, joined, starts = Counter(), Counter(), Counter(), []
    total = seen = 0
    for words in utterances:
        for place, word in enumerate(words):
            heard[word] += 1
            together = False
            if place:
                pair = words[place - 1], word
                pairs[pair] += 1
                backward = pairs[pair] / heard[word]
                total, seen = total + backward, seen + 1
                together = backward > total / seen or joined[pair] >= 2
                joined[pair] += together
            starts.append(not together)
    return starts
