"""Which language each utterance is in, when a learner has heard several."""

import numpy as np
import polars as pl

from mosaic.arrays import Bools
from mosaic.speech import Speech


class LanguageGuesser:
    """Naive Bayes on the words of the input, whose `language` column says what each was in."""

    def __init__(self, heard: Speech) -> None:
        languages = heard.about["language"]
        self._codes = languages.unique(maintain_order=True).to_list()
        rows = np.array([languages.eq_missing(code).to_numpy() for code in self._codes])
        counts = np.array(
            [
                np.bincount(heard.words, own[heard.utterance_of_word], len(heard.vocabulary))
                for own in rows
            ]
        )
        # A word that a language lacks is as unlikely in a small sample of it as in a large one.
        shares = counts / counts.sum(axis=1, keepdims=True) + 0.01 / counts.sum()
        self._evidence = np.column_stack([np.log(shares), np.zeros(len(rows))])
        self._prior, self._forms = np.log(rows.mean(axis=1)), pl.Enum(heard.vocabulary)

    def is_in(self, code: str | None, speech: Speech) -> Bools:
        forms = pl.Series(speech.vocabulary, dtype=pl.String).cast(self._forms, strict=False)
        words = forms.to_physical().cast(pl.Int64).fill_null(-1).to_numpy()[speech.words]
        scores = [
            prior + np.bincount(speech.utterance_of_word, evidence[words], len(speech))
            for prior, evidence in zip(self._prior, self._evidence, strict=True)
        ]
        found: Bools = np.argmax(scores, axis=0) == self._codes.index(code)
        return found
