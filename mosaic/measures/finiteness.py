"""Non-finite, simple finite and compound finite utterances (Freudenthal, Pine & Gobet, 2003)."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from mosaic.arrays import Bools, Ints
from mosaic.languages.lexicon import Lexicon
from mosaic.languages.readings import AMBIGUOUS, FINITE, FIRST_OTHER
from mosaic.languages.third_singular import MARK, in_context
from mosaic.languages.tokens import Tokens
from mosaic.measures.interface import Tally
from mosaic.speech import Speech

CLASSES = (None, "non_finite", "simple_finite", "compound_finite", "ambiguous")
"""What each number from `classify` stands for. None: no verb that counts."""
UNCODED, NON_FINITE, SIMPLE_FINITE, COMPOUND_FINITE, UNDECIDED = range(len(CLASSES))
SHARES = {
    "non_finite": NON_FINITE,
    "simple_finite": SIMPLE_FINITE,
    "compound_finite": COMPOUND_FINITE,
}
HAND_CODE = "hand_code"
"""A column of `Speech.about` whose numbers, where they are not null, overrule the lexicon."""


def counted(tokens: Tokens) -> Bools:
    """The tokens that are verbs, in a context where their form shows finiteness."""
    return in_context(tokens) if tokens.forms.language.third_singular else tokens.verbs


def classes_of(tokens: Tokens, verbs: Bools) -> Ints:
    """Each utterance's class: by these of its verbs, or by its hand code."""
    speech, at = tokens.speech, np.flatnonzero(verbs)
    rows, readings = speech.utterance_of_word[at], tokens.readings[at]

    def any_verb(which: Bools) -> Bools:
        found = np.zeros(len(speech), np.bool_)
        found[rows[which]] = True
        return found

    copula = tokens.forms.of_lemmas(tokens.forms.language.copulas)[speech.words[at]]
    finite, non_finite = any_verb(readings == FINITE), any_verb(tokens.non_finite[at])
    classes = np.select(
        [~any_verb(~copula), finite & non_finite, finite, any_verb(readings == AMBIGUOUS)],
        [UNCODED, COMPOUND_FINITE, SIMPLE_FINITE, UNDECIDED],
        NON_FINITE,
    )
    if HAND_CODE in speech.about.columns:
        return speech.about[HAND_CODE].fill_null(pl.Series(classes)).to_numpy()
    return classes


def verbal(classes: Ints) -> Bools:
    """The utterances that make up the three shares."""
    found: Bools = (classes != UNCODED) & (classes != UNDECIDED)
    return found


@dataclass(frozen=True)
class Finiteness:
    """The three shares, each out of the utterances that have one of the three classes."""

    lexicon: Lexicon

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


@dataclass(frozen=True)
class MarkedFiniteness:
    """The non-finite share in third-singular contexts, with or without an overt subject.

    The contexts are given by marked verbs: see `third_singular.mark`.
    """

    lexicon: Lexicon

    def __call__(self, speech: Speech) -> dict[str, Tally]:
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
