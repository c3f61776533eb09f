"""Associations between the initial and final phrases of an utterance, for the both-edges rule.

They never affect which nodes are made, so they are replayed from the net's history when needed.
"""

from typing import NamedTuple

import numpy as np

from mosaic.arrays import Ints, spans
from mosaic.learners.mosaic.entries import forms_of
from mosaic.learners.mosaic.learning import edge_base
from mosaic.learners.mosaic.net import NEVER, Net
from mosaic.learners.mosaic.settings import Learning
from mosaic.learners.streams import Purpose, stream


class Associations(NamedTuple):
    """A row for each pair of nodes and each input utterance that associated them."""

    initial: Ints
    final: Ints
    utterance: Ints
    born: Ints
    begun: Ints
    """For each entry, the moment at which it was first heard, stored, at an utterance's start."""
    forms: Ints
    """For each entry, the number of its word form."""


def associate(net: Net, settings: Learning, seed: int, replicate: int) -> Associations:
    """A hearing joins a stored final phrase to the stored initial phrases before it.

    That is as likely as learning the initial phrase that would reach the final one's first word.
    """
    speech, (initial, final) = net.input, net.edge_nodes
    stored_at = np.where(np.arange(len(net.born)) > 0, net.born, NEVER)
    begun = np.full(len(speech.vocabulary), NEVER, np.int64)
    joined = np.zeros(len(speech.words), np.int64)  # initial phrases that each final one has
    found = [np.zeros((4, 0), np.int64)]
    for run in range(net.runs):
        moments = np.arange(run * net.run_size, (run + 1) * net.run_size)
        heard = net.order[moments] if len(net.order) else np.arange(net.run_size)
        starts, lengths = speech.offsets[heard], speech.lengths[heard]
        begins = stored_at[initial[starts]] <= moments
        np.minimum.at(begun, speech.words[starts[begins]], moments[begins] + 1)

        tokens, row = spans(starts, lengths), np.repeat(np.arange(len(heard)), lengths)
        draws = stream(seed, replicate, Purpose.ASSOCIATION, run + 1).random(len(tokens))
        able = begins[row] & (stored_at[final[tokens]] <= moments[row])
        tokens, row, draws = tokens[able], row[able], draws[able]
        if not settings.certain_association:
            base = edge_base(settings.slope, settings.midpoint, moments / net.run_size)
            distance = tokens - starts[row] + 1 + settings.left_handicap
            lucky = draws < base[row] ** distance**settings.distance_power
            tokens, row = tokens[lucky], row[lucky]
        while len(tokens):
            last = starts[row] + joined[tokens]
            more = (last < tokens) & (stored_at[initial[last]] <= moments[row])
            tokens, row, last = tokens[more], row[more], last[more]
            found.append(np.array([initial[last], final[tokens], heard[row], moments[row] + 1]))
            joined[tokens] += 1
    initials, finals, utterances, born = np.concatenate(found, axis=1)
    return Associations(initials, finals, utterances, born, begun, forms_of(speech)[1])
