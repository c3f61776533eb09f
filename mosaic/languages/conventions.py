"""Finding what each convention of coding is about. All go by the words, as a model has no more."""

from collections.abc import Callable

import numpy as np

from mosaic.arrays import Bools, Ints
from mosaic.languages.readings import CODE, FINITE, INFINITIVE, NAME, NOUN, PARTICIPLE, UNKNOWN
from mosaic.languages.settings import Conventions
from mosaic.languages.tokens import OUTSIDE, Tokens

_NOMINAL = [
    NOUN,
    NAME,
    UNKNOWN,
    *(CODE[each] for each in ("determiner", "pronoun", "numeral", "adjective")),
]
_INTERJECTION = CODE["interjection"]


def _where(tokens: Tokens, candidates: Bools, test: Callable[[Ints], Bools]) -> Bools:
    found, at = np.zeros(len(tokens.readings), np.bool_), np.flatnonzero(candidates)
    found[at] = test(at)
    return found


def lexical_verbs(tokens: Tokens) -> Bools:
    """Verbs that are no auxiliary or copula, and `do` and `have` in `he does it`, not `does he`."""
    language = tokens.forms.language
    cues, has = language.conventions, tokens.has
    subjects = language.arguments.subjects if language.arguments else ()

    def has_object(at: Ints) -> Bools:
        left, right = tokens.next_to(at, -1), tokens.next_to(at, 1)
        leads = (
            (left != OUTSIDE) & ~has(left, language.wh_words) & ~tokens.reads(left, [_INTERJECTION])
        )
        takes = (leads | (language.third_singular is None)) & tokens.reads(right, _NOMINAL)
        inverted = has(right, subjects) & (language.third_singular is not None)
        main: Bools = ~inverted & (takes | (tokens.readings[at] != FINITE))
        return main & ~has(at, cues.never_main)

    sometimes = _where(tokens, tokens.main_verbs & tokens.among(cues.also_main), has_object)
    always: Bools = tokens.verbs & ~tokens.among(language.auxiliaries + language.copulas)
    return always | sometimes


def plural_presents(tokens: Tokens) -> Bools:
    """An infinitive's form that is an utterance's first verb, beside a plural subject or before
    another verb, a determiner or a pronoun: `wij spelen`, `gaan ze slapen`, `staan de koeien`.
    """
    language, rows = tokens.forms.language, tokens.speech.utterance_of_word
    subjects = language.conventions.plural_subjects
    verbs = tokens.count(tokens.verbs)
    earlier: Ints = np.cumsum(tokens.verbs) - tokens.verbs
    first: Bools = earlier == earlier[tokens.speech.offsets[rows]]
    helping = tokens.among(language.auxiliaries)

    def is_present(at: Ints) -> Bools:
        left, right = tokens.next_to(at, -1), tokens.next_to(at, 1)
        beside = tokens.has(left, subjects) | tokens.has(right, subjects)
        fronted = tokens.reads(right, [CODE["determiner"], CODE["pronoun"]])
        governs = helping[at] & (verbs[rows[at]] > 1) & ~tokens.reads(right, [INFINITIVE])
        return (beside | fronted | governs) & ~tokens.reads(left, [CODE["particle"]])

    return _where(tokens, first & (tokens.readings == INFINITIVE) & bool(subjects), is_present)


def left_out(tokens: Tokens, verbs: Bools, non_finite: Bools, conventions: Conventions) -> Bools:
    """The utterances that do not count, of those with these `verbs`."""
    language, has = tokens.forms.language, tokens.has
    cues, readings = language.conventions, tokens.readings
    found = np.zeros(len(tokens.speech), np.bool_)

    def opens(at: Ints) -> Bools:
        return tokens.next_to(at, -1, lambda left: tokens.reads(left, [_INTERJECTION])) == OUTSIDE  # type: ignore[no-any-return]

    def any_verb(reading: int, test: Callable[[Ints], Bools]) -> Bools:
        return tokens.count(_where(tokens, verbs & (readings == reading), test)) > 0

    if conventions.main_verb:
        found |= tokens.count(verbs & lexical_verbs(tokens)) == 0
    if conventions.progressives == "left-out":
        found |= any_verb(PARTICIPLE, lambda at: has(at, cues.progressives))
    if conventions.plurals == "left-out":
        found |= tokens.count(plural_presents(tokens)) > 0
    if conventions.imperatives == "left-out":
        subjects = language.arguments.subjects if language.arguments else ()
        for reading in (FINITE, INFINITIVE) if language.third_singular else (FINITE,):
            found |= any_verb(
                reading,
                lambda at: (
                    opens(at) & has(at, cues.imperatives) & ~has(tokens.next_to(at, 1), subjects)
                ),
            )
    if conventions.vocatives == "left-out":
        found |= any_verb(
            INFINITIVE, lambda at: has(left := tokens.next_to(at, -1), cues.vocatives) & opens(left)
        )
    if conventions.marked_infinitives == "left-out":
        found |= non_finite & any_verb(
            INFINITIVE, lambda at: has(tokens.next_to(at, -1), cues.infinitive_markers)
        )
    return found
