"""Verbs with a third-singular subject, the only place where English shows finiteness."""

from dataclasses import replace

import numpy as np

from mosaic.arrays import Bools, Ints
from mosaic.errors import MosaicError
from mosaic.languages.lexicon import Lexicon
from mosaic.languages.readings import CODE, FINITE, FIRST_OTHER, NAME, NOUN, UNKNOWN
from mosaic.languages.tokens import Tokens
from mosaic.speech import Speech

MARK = "@3s"


def in_context(tokens: Tokens, subjects: str = "overt") -> Bools:
    """Which tokens are verbs in a clause that has an overt third-singular subject.

    A verb with no subject of its own belongs to the clause of the verb before it. `subjects` can
    narrow this to a `pronoun`, or make the subject `optional`.
    """
    rules = tokens.forms.language.third_singular
    assert rules
    speech, readings = tokens.speech, tokens.readings
    has, reads = tokens.has, tokens.reads
    verbs = np.flatnonzero(tokens.verbs)
    finite = readings[verbs] == FINITE

    def singular(at: Ints) -> Bools:
        nouns = reads(at, [NOUN, NAME, UNKNOWN]) & ~has(at, rules.plurals)
        return has(at, rules.pronouns) | nouns & (subjects != "pronoun")

    # The subject comes first: "the ball go", but not "let the ball go" or "Ben and Ann go".
    left = tokens.next_to(verbs, -1, lambda at: has(at, rules.between))
    outer = tokens.next_to(left, -1, lambda at: has(at, rules.modifiers))
    governed = reads(outer, [*range(FIRST_OTHER), CODE["preposition"]]) & ~has(
        outer, rules.inverting
    )
    joined = has(outer, rules.joining) & reads(tokens.next_to(outer, -1), [NOUN, NAME])
    agrees = finite & has(verbs, rules.agreeing)
    leads = has(left, rules.nominatives) | singular(left) & (
        agrees | ~joined & (finite | ~governed)
    )
    leads |= agrees & has(left, rules.before_agreeing)

    # The subject follows an auxiliary: "does the ball go", "can he", but not "did it" alone.
    # After its own subject or another auxiliary it is no question: "we'll do a big one".
    inverts = has(verbs, rules.inverting) & (finite | ~reads(left, range(FIRST_OTHER)))
    inverts &= ~(has(verbs, rules.transitive) & has(left, rules.others))
    right = tokens.next_to(verbs, 1, lambda at: has(at, rules.modifiers) & ~has(at, rules.pronouns))
    then = tokens.next_to(right, 1, lambda at: has(at, rules.between) | reads(at, [NOUN]))
    clause = reads(then, range(FINITE + 1, FIRST_OTHER)) | has(right, rules.nominatives)
    follows = inverts & singular(right) & (clause | finite & ~has(verbs, rules.transitive))

    other = has(left, rules.others) & ~agrees | has(verbs, rules.fused_others)
    other |= inverts & ~agrees & has(tokens.next_to(verbs, 1), rules.others)
    first = np.diff(speech.utterance_of_word[verbs], prepend=-1) > 0
    fused = has(verbs, rules.fused)
    if subjects == "pronoun":
        fused &= has(verbs, tuple(f"{each}'*" for each in rules.pronouns))
    missing = (
        first & ~reads(left, [NOUN, NAME, UNKNOWN, CODE["pronoun"]]) & (subjects == "optional")
    )
    third = (leads | follows | fused | missing) & ~other
    opener = np.maximum.accumulate(np.where(third | other | first, np.arange(len(verbs)), 0))
    found = np.zeros(len(readings), np.bool_)
    found[verbs] = third[opener]
    return found


def mark(speech: Speech, lexicon: Lexicon) -> Speech:
    """Make verbs in third-singular contexts words of their own, as the 2009 study did by hand."""
    if lexicon.language.third_singular is None:
        raise MosaicError(
            f"{lexicon.language.name} shows finiteness with any subject, so it has no "
            "third-singular marking. Leave the marking off."
        )
    marked = in_context(lexicon.tokens(speech))
    ids, places = np.unique(speech.words[marked], return_inverse=True)
    words = speech.words.copy()
    words[marked] = len(speech.vocabulary) + places
    vocabulary = speech.vocabulary + tuple(speech.vocabulary[word] + MARK for word in ids)
    return replace(speech, vocabulary=vocabulary, words=words)
