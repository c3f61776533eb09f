"""Finding each determiner's noun from word forms alone, so for people and models alike."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from mosaic import progress
from mosaic.arrays import Bools, Ints
from mosaic.determiners.number import is_unmarked
from mosaic.languages.lexicon import Lexicon
from mosaic.speech import Speech

MIN_LETTERS = 3
_FURTHEST = 8
"""How many words after a determiner its noun may come."""
_NOT_WORDS = ["xxx", "yyy", "www", "xx", "yy"]
_HEAD_SHARE = 0.5
_INDEFINITE_SHARE = 0.1
# The lexicon's parts of speech do not say how these behave after an article.
_ENGLISH_NOUNS = ["one", "ones", "while"]
_ENGLISH_MODIFIERS = ["same", "other", "few", "most", "least", "best", "little", "more"]

_WORD, _BARE, _POS = pl.col("word"), pl.col("bare"), pl.col("pos")
_MODIFYING = ["adjective", "adverb", "numeral", "name", "determiner"]


class _Phrases(NamedTuple):
    """Positions of determiners that have a noun, of those nouns, and of all the words read."""

    determiners: Ints
    heads: Ints
    read: Ints


@dataclass(frozen=True, eq=False)
class HeadFinder:
    """`nominal` lists forms that are seldom nouns, except after an article: *a drink*."""

    lexicon: Lexicon
    definite: tuple[str, ...]
    indefinite: tuple[str, ...]
    last_noun: bool = True
    singulars: bool = True
    nominal: tuple[str, ...] = ()

    @property
    def _english(self) -> bool:
        return self.lexicon.language.code == "en"

    def taught_by(self, adults: Speech) -> Self:
        """A child's *a* before a verb is often a filler; an adult's shows the verb to be a noun."""
        adults = self._unelided(adults)
        forms = self._forms(adults)
        phrases = self._scan(adults, forms, forms["possible"].to_numpy())
        sure = forms["word"].is_in(self.indefinite).to_numpy()[adults.words[phrases.determiners]]
        heads, read, indefinite = (
            np.bincount(adults.words[at], minlength=len(forms))
            for at in (phrases.heads, phrases.read, phrases.heads[sure])
        )
        nominal = (heads > 0) & (heads >= _HEAD_SHARE * read)
        if not self._english:
            # Any word can follow the pronoun in "le mettre", "het niet" and "das stimmt".
            uses, verb = forms["uses"].to_numpy(), forms["verb"].to_numpy()
            mostly_heads = ~verb & (heads > _HEAD_SHARE * uses)
            nominal &= mostly_heads | (indefinite > _INDEFINITE_SHARE * uses)
        found = forms.filter(nominal).filter("possible")
        return replace(self, nominal=tuple(found["bare"].unique().sort()))

    def pairs(self, speech: Speech) -> pl.DataFrame:
        """In order: the `utterance`'s row, `determiner`, `definite`, `noun` and `weight`."""
        speech = self._unelided(speech)
        forms = self._forms(speech)
        starts, heads, _ = self._scan(speech, forms, forms["nominal"].to_numpy())
        rows = speech.utterance_of_word[starts]
        determiners = forms["word"].gather(speech.words[starts])
        nouns = forms["bare"].gather(speech.words[heads])
        wanted = nouns.unique()
        wanted = wanted.filter(wanted.str.len_chars() >= MIN_LETTERS)
        if self.singulars:
            wanted = wanted.filter(is_unmarked(wanted, self.lexicon.language))
        return pl.DataFrame(
            {
                "utterance": rows,
                "determiner": determiners,
                "definite": determiners.is_in(self.definite),
                "noun": nouns,
                "weight": speech.weights[rows],
            }
        ).filter(nouns.is_in(wanted.implode()))

    def _unelided(self, speech: Speech) -> Speech:
        """Part an elided determiner from the word that it is written with: *l'eau*."""
        elided = [re.escape(word) for word in (*self.definite, *self.indefinite) if word[-1] == "'"]
        if not elided:
            return speech
        texts = speech.texts().str.replace_all(rf"(?i)(^| )({'|'.join(elided)})(\w)", "$1$2 $3")
        return replace(Speech.from_texts(texts), weights=speech.weights)

    def _forms(self, speech: Speech) -> pl.DataFrame:
        """What each word of the vocabulary can do in a noun phrase. *dog's* is judged as *dog*."""
        language, english = self.lexicon.language, self._english
        words = pl.DataFrame({"word": speech.vocabulary}, schema={"word": pl.String}).select(
            _WORD.str.to_lowercase(),
            proper=_WORD.str.contains(r"^\p{Lu}\p{Ll}") & (language.capitalised == "name"),
        )
        words = words.with_columns(
            bare=_WORD.str.replace(r"(.)'(s|ll|d|re|ve)?$", "$1") if english else _WORD
        )
        determiner = _WORD.is_in([*self.definite, *self.indefinite])
        with progress.shown_by(None):
            lexicon = self.lexicon.covering(Speech.from_texts(words["bare"].unique()))
        table = lexicon.table.rename({"word": "bare"})
        forms = words.join(table, on="bare", how="left", maintain_order="left")
        real = ~determiner & ~_WORD.is_in(_NOT_WORDS)
        common = real & ~pl.col("proper") & ~(english & _BARE.is_in(_ENGLISH_MODIFIERS))
        main_verb = (_POS == "verb") & ~pl.col("lemma").is_in(
            [*language.auxiliaries, *language.copulas]
        )
        participle = pl.col("class").is_in(["participle", "ambiguous"])
        return forms.select(
            "word",
            "bare",
            determiner=determiner,
            noun=common & (_POS.is_in(["noun", "unknown"]) | english & _BARE.is_in(_ENGLISH_NOUNS)),
            possible=common & (main_verb | _POS.is_in(_MODIFYING)),
            nominal=common & (pl.col("also").str.contains(r"\bnoun") | _BARE.is_in(self.nominal)),
            modifier=real & (~common | _POS.is_in(_MODIFYING) | participle),
            verb=_POS == "verb",
            uses=pl.col("count").fill_null(0),
            closes=_WORD != _BARE,
        ).fill_null(False)

    def _scan(self, speech: Speech, forms: pl.DataFrame, nominal: Bools) -> _Phrases:
        """All phrases are read together, a word at a time.

        A `nominal` form is the noun only if no plain noun follows.
        """
        noun, modifier, closes = (forms[name].to_numpy() for name in ("noun", "modifier", "closes"))
        starts = np.flatnonzero(forms["determiner"].to_numpy()[speech.words])
        ends = speech.offsets[speech.utterance_of_word[starts] + 1]
        heads, firm = np.full(len(starts), -1), np.zeros(len(starts), np.bool_)
        reading, read = np.arange(len(starts)), []
        # Elsewhere a compound is one word or has its head first: brandweerauto, pomme de terre.
        compounds = self.last_noun and self._english
        for step in range(1, _FURTHEST + 1):
            reading = reading[starts[reading] + step < ends[reading]]
            at = starts[reading] + step
            word, found = speech.words[at], firm[reading]
            weak = nominal[word] & (heads[reading] < 0)
            read.append(at[heads[reading] < 0])
            taken = noun[word] | weak
            heads[reading[taken]] = at[taken]
            firm[reading] |= noun[word]
            goes_on = np.where(noun[word], compounds, (weak | modifier[word]) & ~found)
            reading = reading[goes_on & ~closes[word]]
        return _Phrases(starts[heads >= 0], heads[heads >= 0], np.concatenate(read))
