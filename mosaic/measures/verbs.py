"""Finiteness by the verb's place in the utterance."""

import numpy as np

from mosaic.languages.readings import FINITE
from mosaic.measures.interface import Measure, Tally
from mosaic.measures.verb_classes import counted
from mosaic.speech import Speech

SHORTEST_FOR_POSITION = 3
"""In two words, second place and last place are the same."""


class FinalVerbs(Measure):
    """Of the utterances that end in a main verb, the share where it is non-finite."""

    def __call__(self, speech: Speech) -> dict[str, Tally]:
        tokens, last = self.lexicon.tokens(speech), speech.offsets[1:] - 1
        verb = (counted(tokens, self.lexicon.conventions) & tokens.main_verbs)[last]
        non_finite = verb & tokens.non_finite[last]
        finite = verb & (tokens.readings[last] == FINITE)
        return {"final_non_finite": Tally(non_finite, non_finite | finite)}


class VerbPosition(Measure):
    """Where a lone finite or non-finite verb stands: among the first two words, or last."""

    def __call__(self, speech: Speech) -> dict[str, Tally]:
        tokens = self.lexicon.tokens(speech)
        lone = (tokens.count(tokens.verbs) == 1) & (speech.lengths >= SHORTEST_FOR_POSITION)
        verbs = (
            counted(tokens, self.lexicon.conventions)
            & tokens.main_verbs
            & lone[speech.utterance_of_word]
        )
        place = np.arange(len(speech.words)) - speech.offsets[speech.utterance_of_word]
        places = {"early": place < 2, "last": place == speech.lengths[speech.utterance_of_word] - 1}
        kinds = {"finite": tokens.readings == FINITE, "non_finite": tokens.non_finite}
        return {
            f"{kind}_{name}": Tally(tokens.count(verbs & form & there), tokens.count(verbs & form))
            for kind, form in kinds.items()
            for name, there in places.items()
        }
