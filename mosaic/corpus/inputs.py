"""The speech that learners hear, with the lexicon of each language in it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mosaic import progress
from mosaic.corpus.corpus import Corpus
from mosaic.corpus.lexicons import SUBSTANTIAL, lexicons_by_language
from mosaic.corpus.selection import Selection
from mosaic.languages.bilingual import LanguageGuesser
from mosaic.languages.lexicon import Lexicon
from mosaic.languages.settings import Coding, Conventions
from mosaic.speech import Speech

POOLED = "pooled"
Lexicons = Mapping[str | None, Lexicon | None]
"""By the codes of a corpus's `language` column, the main language first."""


@dataclass(frozen=True, eq=False)
class Input:
    name: str
    speech: Speech
    lexicons: Lexicons

    @cached_property
    def languages(self) -> list[str | None]:
        """Those with a substantial share of it, in the order of `lexicons`."""
        if "language" not in self.speech.about:
            return list(self.lexicons)
        spoken = self.speech.about["language"]
        least = min(SUBSTANTIAL * len(spoken), spoken.unique_counts().to_numpy().max())
        return [code for code in self.lexicons if spoken.eq_missing(code).sum() >= least]

    @property
    def lexicon(self) -> Lexicon | None:
        return self.lexicons[self.languages[0]]

    @cached_property
    def is_mixed(self) -> bool:
        return self.speech.column("language").n_unique() > 1

    @cached_property
    def guesser(self) -> LanguageGuesser | None:
        return LanguageGuesser(self.speech) if self.is_mixed else None

    def part_in(self, language: str | None, speech: Speech) -> Speech:
        """Of what a learner says after this input, the utterances in one language."""
        return speech.take(self.guesser.is_in(language, speech)) if self.guesser else speech


def lexicons_of(corpus: Corpus, selection: Selection, coding: Coding) -> Lexicons:
    """For all the chosen speech, so that children of one language share a lexicon."""
    lines = corpus.select(selection).lines.drop_nulls("text")
    with progress.step("Building the lexicon"):
        return lexicons_by_language(
            corpus, Speech.from_texts(lines["text"], lines.select("language")), coding
        )


def speech_heard(corpus: Corpus, selection: Selection, pool: bool | None) -> dict[str, Speech]:
    """For each child, or for all together. Text without speakers is pooled by default."""
    chosen = corpus.select(selection)
    if pool is None:
        pool = chosen.lines["group"].null_count() == len(chosen.lines)
    if pool and len(chosen.children) > 1:
        return {POOLED: chosen.speech()}
    return {name: part.speech() for name, part in chosen.by_child().items()}


def origin_of(corpus: Corpus, selection: Selection, coding: Coding) -> dict[str, Any]:
    """For a result's record."""
    return {
        "sources": corpus.sources,
        "language": coding.language or corpus.language,
        "selection": selection.model_dump(mode="json"),
        "coding": coding.model_dump(mode="json"),
        "conventions": Conventions.take_from(coding.given()).given(),
    }
