"""Maturation, a mechanism of ours: speech starts telegraphic, and fragments die out.

The published models keep saying every fragment that they ever stored, so their errors fall too
slowly, and they say auxiliaries as soon as they hear them, so their errors start too low.
"""

import numpy as np

from mosaic.arrays import Bools, Floats, offsets_of
from mosaic.learners.mosaic.rote import Rote
from mosaic.learners.mosaic.settings import ModelSettings
from mosaic.learners.mosaic.view import View


def weak_words(view: View, settings: ModelSettings) -> Bools:
    """Frequent words that seldom end an utterance: mostly articles, auxiliaries and clitics."""
    speech, times = view.net.input, view.net.times_heard(view.moment)
    uses = np.bincount(speech.words, view.token_counts(), len(speech.vocabulary))
    endings = np.bincount(speech.words[speech.offsets[1:] - 1], times, len(uses))
    weak: Bools = (uses > settings.weak_frequency * uses.sum()) & (
        endings < settings.weak_finality * uses
    )
    return weak


def matured(
    view: View, settings: ModelSettings, turn: Floats, auxiliaries: Bools
) -> tuple[Rote, Bools]:
    """What is said of each utterance heard, and which of those phrases are telegraphic.

    `turn`, from 0 to 1, says how late each input utterance matures.
    """
    net, speech, start = view.net, view.net.input, settings.mature_from or 1
    final, times = net.edge_nodes[1], net.times_heard(view.moment)

    def young(until: float) -> Bools:
        return turn >= (view.rote_mlu - start) / (until - start)

    # The young say the longest ending that they have; the mature, all of it or its last word.
    lengths = np.where(net.marked[final] <= view.moment, net.depth[final], 0)
    longest = np.maximum.reduceat(lengths, speech.offsets[:-1])
    as_it_is = (longest == speech.lengths) | young(settings.fragments_until)
    longest = np.where(as_it_is, longest, lengths[speech.offsets[1:] - 1])
    said = (times > 0) & (longest > 0)

    telegraphic = young(settings.telegraphic_until)[said]
    words, _ = net.spell(final[speech.offsets[1:][said] - longest[said]])
    phrase = np.repeat(np.arange(len(telegraphic)), longest[said])
    kept = ~((weak_words(view, settings) | auxiliaries)[words] & telegraphic[phrase])
    lengths = np.bincount(phrase[kept], minlength=len(telegraphic))
    some = lengths > 0
    rote = Rote.of(view, settings, words[kept], offsets_of(lengths[some]), times[said][some])
    return rote, telegraphic[some]
