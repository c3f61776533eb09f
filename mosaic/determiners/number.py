"""Which noun forms are singular and unmarked: *dog*, but not *dogs* or *doggy*."""

import polars as pl

from mosaic.errors import MosaicError
from mosaic.languages.analysis import lemmatiser
from mosaic.languages.language import Language


def is_diminutive(noun: str, language: Language | None) -> bool:
    pattern = language.articles.diminutives if language else None
    return bool(pattern and pattern.search(noun))


def is_unmarked(nouns: pl.Series, language: Language) -> pl.Series:
    """By the file's endings if it has any: a dictionary takes *building* for a form of *build*."""
    if plurals := language.articles.plurals:
        singulars = language.articles.singulars
        return pl.Series(
            [
                bool(not plurals.search(noun) or (singulars and singulars.search(noun)))
                and not is_diminutive(noun, language)
                for noun in nouns
            ],
            dtype=pl.Boolean,
        )
    if language.dictionary is None:
        raise MosaicError(
            f"There is no {language.name} dictionary to tell singulars from plurals. "
            "Use --preparation complete-ln."
        )
    # A longer lemma is a verb's, which says nothing about the noun: fiets, fietsen.
    lemmas = [lemmatiser().lemmatize(noun, language.dictionary.code).lower() for noun in nouns]
    same = [
        lemma == noun or len(lemma) > len(noun) for noun, lemma in zip(nouns, lemmas, strict=True)
    ]
    return pl.Series(same, dtype=pl.Boolean)
