"""Figures over word tokens: how many are nouns, and how many verbs show tense."""

from mosaic.languages.readings import AMBIGUOUS, FINITE, NOUN
from mosaic.measures.interface import Measure, Tally
from mosaic.speech import Speech


class NounRichness(Measure):
    """Common nouns, out of common nouns and main verbs."""

    def __call__(self, speech: Speech) -> dict[str, Tally]:
        tokens = self.lexicon.tokens(speech)
        nouns = tokens.count(tokens.readings == NOUN)
        return {"noun_richness": Tally(nouns, nouns + tokens.count(tokens.main_verbs))}


class Tensed(Measure):
    """The share of clauses whose verb shows tense or agreement.

    In the input, this is the Variational Learner's predictor (Legate & Yang, 2007). Each finite
    verb is a clause, and so is an utterance that has only non-finite verbs.
    """

    section = "tense"

    def __call__(self, speech: Speech) -> dict[str, Tally]:
        tokens, tense = self.lexicon.tokens(speech), self.lexicon.language.tense
        assert tense
        bare = tokens.forms.matching(tense.bare) & ~tokens.forms.matching(tense.not_present)
        finite = (tokens.readings == FINITE) | (tokens.readings == AMBIGUOUS)
        clauses = tokens.count(finite).clip(min=tokens.count(tokens.verbs) > 0)
        return {"tensed": Tally(tokens.count(finite & ~bare[speech.words]), clauses)}
