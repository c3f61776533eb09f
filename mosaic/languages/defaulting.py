"""Defaulting to a verb's commonest form, as in the 2015 version of MOSAIC."""

import numpy as np
import polars as pl

from mosaic.errors import MosaicError
from mosaic.languages.lexicon import Lexicon
from mosaic.languages.readings import FINITE, INFINITIVE
from mosaic.speech import Speech

_FUSED = r"['_-]"


def default_forms(
    speech: Speech, lexicon: Lexicon, window: int, min_tokens: int = 5, share: float = 0.65
) -> dict[str, str]:
    """Each finite present form that gives way, and the form that replaces it.

    Present forms and infinitives are counted in the last `window` words of each utterance, an
    infinitive only if no finite verb precedes it there. A form with `share` of a verb's
    `min_tokens` or more is its default. Copulas and auxiliaries never default.
    """
    language = lexicon.language
    if language.tense is None:
        raise MosaicError(f"Defaulting needs [tense] in the language file for {language.name}.")
    rules, tokens = language.defaulting, lexicon.tokens(speech)
    forms, words, rows = tokens.forms, speech.words, speech.utterance_of_word

    whole = pl.DataFrame({"word": forms.words, "lemma": forms.lemmas})
    word, lemma = pl.col("word"), pl.col("lemma")
    # A form that carries a clitic or a particle cannot stand in for one that does not.
    particles = (word.str.starts_with(p) & ~lemma.str.starts_with(p) for p in language.particles)
    fused = whole.select(pl.any_horizontal(word.str.contains(_FUSED), *particles)).to_series()
    plain = ~fused.fill_null(True).to_numpy()
    plain &= ~forms.of_lemmas(language.auxiliaries + language.copulas)[:-1]
    present = (
        plain
        & ~(forms.matching(language.tense.not_present) | forms.matching(rules.imperatives))[:-1]
    )
    infinitive = plain & forms.words.eq_missing(forms.lemmas).to_numpy()

    inside = speech.offsets[rows + 1] - np.arange(len(words)) <= window
    finite = inside & (tokens.readings == FINITE)
    before = np.cumsum(finite) - finite
    governed = before > before[speech.offsets[rows]]
    counted = finite & present[words]
    counted |= inside & (tokens.readings == INFINITIVE) & infinitive[words] & ~governed
    if rules.subjects:
        counted &= tokens.count(forms.matching(rules.subjects)[words])[rows] > 0
    if rules.imperatives:
        counted &= speech.column("kind", "").ne_missing("imperative").to_numpy()[rows]

    uses = pl.col("uses")
    table = whole.with_columns(
        uses=np.bincount(words[counted], speech.weights[rows[counted]], len(whole)),
        yields=present & (forms.usual[:-1] == FINITE),
    )
    defaults = (
        table.group_by("lemma")
        .agg(default=word.sort_by(uses, word).last(), most=uses.max(), uses=uses.sum())
        .filter(uses >= min_tokens, pl.col("most") / uses >= share)
    )
    pairs = table.filter("yields").join(defaults, on="lemma").filter(word != pl.col("default"))
    return dict(pairs.select("word", "default").sort("word").rows())
