"""Non-finite, simple finite and compound finite utterances (Freudenthal, Pine & Gobet, 2003)."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import polars as pl

from mosaic.arrays import Ints
from mosaic.languages.readings import FINITE, FIRST_OTHER
from mosaic.languages.third_singular import MARK
from mosaic.measures.interface import Measure, Row, Tally
from mosaic.measures.per_verb import correlations, per_verb
from mosaic.measures.verb_classes import CLASSES, NON_FINITE, SHARES, classes_of, counted, verbal
from mosaic.speech import Speech

_per_verb = lru_cache(maxsize=32)(per_verb)
"""A child's stages and input are the same for every learner."""


class Finiteness(Measure):
    """The three shares, each out of the utterances that have one of the three classes."""

    def __call__(self, speech: Speech) -> dict[str, Tally]:
        classes = self.classify(speech)
        base = verbal(classes)
        return {name: Tally(classes == code, base) for name, code in SHARES.items()}

    def classify(self, speech: Speech) -> Ints:
        """For each utterance, an index into `CLASSES`."""
        tokens = self.lexicon.tokens(speech)
        return classes_of(tokens, counted(tokens))

    def labels(self, speech: Speech) -> pl.Series:
        """For each utterance, the name of its class."""
        return pl.Series("finiteness", CLASSES, pl.String).gather(self.classify(speech))

    def details(
        self, stage: Speech, output: Speech, heard: Speech, replicate: int, rng: np.random.Generator
    ) -> dict[str, list[Row]]:
        child, said = (_per_verb(each, self.lexicon) for each in (stage, heard))
        found = correlations(child, per_verb(output, self.lexicon), said)
        return {"verbs": [{"replicate": replicate, **found}]}

    def methods(self) -> str:
        return (
            "Distinct utterances were coded by word form, with one lexicon built from adults' "
            "speech, as non-finite, simple finite or compound finite; those whose only verb was "
            "the copula were left out."
        )

    def in_marked_contexts(self, speech: Speech) -> dict[str, Tally]:
        """The non-finite share where `third_singular.mark` found the context, subject or none."""
        plain = tuple(word.removesuffix(MARK) for word in speech.vocabulary)
        marked = np.array([word.endswith(MARK) for word in speech.vocabulary], bool)[speech.words]
        tokens = self.lexicon.tokens(replace(speech, vocabulary=plain))
        # A marked word is a verb, even where the words that showed it are gone.
        lost = np.flatnonzero(marked & ~tokens.verbs)
        possible = tokens.forms.possible[speech.words[lost]]
        readings = tokens.readings.copy()
        readings[lost] = np.where(
            possible, np.bitwise_count((possible & -possible) - 1), FIRST_OTHER
        )
        tokens = replace(tokens, readings=readings)
        marked &= tokens.verbs
        in_marked = (tokens.count(marked) > 0)[speech.utterance_of_word]
        classes = classes_of(tokens, marked | in_marked & (readings == FINITE))
        # The 2009 rate is over utterances with a main verb, which `does he` and `it will` lack.
        auxiliary = tokens.forms.of_lemmas(self.lexicon.language.auxiliaries)[speech.words]
        base = verbal(classes) & (tokens.count(tokens.verbs & ~auxiliary) > 0)
        return {"non_finite_3s": Tally(base & (classes == NON_FINITE), base)}
