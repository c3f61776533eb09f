"""Finiteness verb by verb, and by the verb's place in the utterance."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from mosaic.languages.lexicon import Lexicon
from mosaic.languages.readings import FINITE
from mosaic.measures.finiteness import (
    COMPOUND_FINITE,
    SHARES,
    SIMPLE_FINITE,
    Finiteness,
    classes_of,
    counted,
    verbal,
)
from mosaic.measures.interface import Tally
from mosaic.speech import Speech

SHORTEST_FOR_POSITION = 3
"""In two words, second place and last place are the same."""


def per_verb(speech: Speech, finiteness: Finiteness) -> pl.DataFrame:
    """For each main verb: its `uses`, and the share of them in each class. Commonest first.

    The finite verb of a compound is itself a simple finite use: in `he wants to go`, only `go`
    counts as compound.
    """
    tokens = finiteness.lexicon.tokens(speech)
    rows, verbs = speech.utterance_of_word, counted(tokens)
    classes = classes_of(tokens, verbs)
    # A hand code can bring in an utterance whose verbs would not have counted.
    verbs = verbs | (tokens.count(verbs) == 0)[rows]
    at = np.flatnonzero(verbs & tokens.main_verbs & verbal(classes)[rows])
    carries_tense = (classes[rows[at]] == COMPOUND_FINITE) & (tokens.readings[at] == FINITE)
    uses = pl.DataFrame(
        {
            "lemma": tokens.forms.lemmas.gather(speech.words[at]),
            "row": rows[at],
            "kind": np.where(carries_tense, SIMPLE_FINITE, classes[rows[at]]),
            "weight": speech.weights[rows[at]],
        }
    ).unique(["lemma", "row"], keep="first", maintain_order=True)
    weight = pl.col("weight")
    shares = {
        name: weight.filter(pl.col("kind") == code).sum() / weight.sum()
        for name, code in SHARES.items()
    }
    table = uses.group_by("lemma").agg(uses=weight.sum(), **shares)
    return table.sort("uses", "lemma", descending=[True, False])


@dataclass(frozen=True)
class FinalVerbs:
    """Of the utterances that end in a main verb, the share where it is non-finite."""

    lexicon: Lexicon

    def __call__(self, speech: Speech) -> dict[str, Tally]:
        tokens, last = self.lexicon.tokens(speech), speech.offsets[1:] - 1
        verb = (counted(tokens) & tokens.main_verbs)[last]
        non_finite = verb & tokens.non_finite[last]
        finite = verb & (tokens.readings[last] == FINITE)
        return {"final_non_finite": Tally(non_finite, non_finite | finite)}


@dataclass(frozen=True)
class VerbPosition:
    """Where a lone finite or non-finite verb stands: among the first two words, or last."""

    lexicon: Lexicon

    def __call__(self, speech: Speech) -> dict[str, Tally]:
        tokens = self.lexicon.tokens(speech)
        lone = (tokens.count(tokens.verbs) == 1) & (speech.lengths >= SHORTEST_FOR_POSITION)
        verbs = counted(tokens) & tokens.main_verbs & lone[speech.utterance_of_word]
        place = np.arange(len(speech.words)) - speech.offsets[speech.utterance_of_word]
        places = {"early": place < 2, "last": place == speech.lengths[speech.utterance_of_word] - 1}
        kinds = {"finite": tokens.readings == FINITE, "non_finite": tokens.non_finite}
        return {
            f"{kind}_{name}": Tally(tokens.count(verbs & form & there), tokens.count(verbs & form))
            for kind, form in kinds.items()
            for name, there in places.items()
        }
