"""Each utterance's class by its verbs: non-finite, simple finite or compound finite."""

from dataclasses import replace

import numpy as np
import polars as pl

from mosaic.arrays import Bools, Ints
from mosaic.languages.conventions import left_out, plural_presents
from mosaic.languages.readings import AMBIGUOUS, FINITE
from mosaic.languages.settings import Conventions
from mosaic.languages.third_singular import in_context
from mosaic.languages.tokens import Tokens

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


def counted(tokens: Tokens, conventions: Conventions) -> Bools:
    """The tokens that are verbs, in a context where their form shows finiteness."""
    english_like = tokens.forms.language.third_singular
    return in_context(tokens, conventions.subjects) if english_like else tokens.verbs


def classes_of(tokens: Tokens, verbs: Bools, conventions: Conventions) -> Ints:
    """Each utterance's class: by these of its verbs, or by its hand code."""
    if conventions.plurals == "finite":
        tokens = replace(
            tokens, readings=np.where(plural_presents(tokens), FINITE, tokens.readings)
        )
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
    classes[left_out(tokens, verbs, classes == NON_FINITE, conventions)] = UNCODED
    if HAND_CODE in speech.about.columns:
        return speech.about[HAND_CODE].fill_null(pl.Series(classes)).to_numpy()
    return classes


def verbal(classes: Ints) -> Bools:
    """The utterances that make up the three shares."""
    found: Bools = (classes != UNCODED) & (classes != UNDECIDED)
    return found
