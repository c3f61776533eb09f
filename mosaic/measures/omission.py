"""Subject against object omission, with verbs that need both."""

import numpy as np

from mosaic.arrays import Ints
from mosaic.languages.readings import CODE, FINITE, NAME, NOUN, UNKNOWN
from mosaic.measures.interface import Measure, Tally
from mosaic.speech import Speech

_NOMINAL = [NOUN, NAME, UNKNOWN]
_MODIFIERS = [CODE["determiner"], CODE["adjective"], CODE["numeral"]]


class Omission(Measure):
    """Both rates come from the same utterances: one main verb, transitive, and no wh-word.

    A pronoun's case gives its role. Other noun phrases get theirs from the word order.
    """

    section = "arguments"

    def __call__(self, speech: Speech) -> dict[str, Tally]:
        language, tokens = self.lexicon.language, self.lexicon.tokens(speech)
        rules = language.arguments
        assert rules
        has, reads, count = tokens.has, tokens.reads, tokens.count
        at, rows = np.arange(len(speech.words)), speech.utterance_of_word
        base = count(tokens.main_verbs & tokens.among(rules.transitive)) == 1
        base &= (count(tokens.main_verbs) == 1) & (count(has(at, language.wh_words)) == 0)

        # Each noun phrase is counted at its last word, unless a preposition governs it.
        right = tokens.next_to(at, 1)
        noun = reads(at, _NOMINAL)
        opens = has(at, rules.determiners) & reads(right, [NOUN, UNKNOWN, CODE["adjective"]])
        outer = tokens.next_to(
            at, -1, lambda left: reads(left, _MODIFIERS) | opens[left] & (left >= 0)
        )
        free = ~opens & (tokens.verbs | ~reads(outer, [CODE["preposition"]]))
        subject, object_ = free & has(at, rules.subjects), free & has(at, rules.objects)
        compound = reads(at, [NOUN]) & reads(right, [NOUN])
        neutral = free & (noun & ~compound | has(at, rules.either)) & ~subject & ~object_

        pivots = tokens.verbs if rules.verb_final else tokens.main_verbs
        seen: Ints = np.cumsum(pivots) - pivots
        early = neutral & (seen == seen[speech.offsets[rows]])
        if rules.verb_final:
            # Before a non-finite verb stands the object, or else a named agent.
            early &= (count(tokens.readings == FINITE) > 0)[rows] | reads(at, [NAME])
        cased_subject, cased_object, others = count(subject) > 0, count(object_) > 0, count(neutral)
        by_order = count(early) > 0
        if rules.verb_final:
            by_order |= others + cased_object > 1
            left_over = others - (by_order & ~cased_subject)
        else:
            left_over = others - count(early)
        return {
            "subject_omission": Tally(base & ~cased_subject & ~by_order, base),
            "object_omission": Tally(base & ~cased_object & (left_over < 1), base),
        }
