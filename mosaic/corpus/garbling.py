"""Refusing words whose letters were lost to a wrong encoding: they would pass for no verbs."""

from collections.abc import Iterator, Sequence

import polars as pl

from mosaic.errors import MosaicError
from mosaic.languages.analysis import dictionary
from mosaic.languages.language import Language, shipped_languages

_NAMES = {"utf_8": "UTF-8", "cp1252": "Windows-1252", "mac_roman": "Mac Roman"}
_NAMES |= {"cp850": "DOS code page 850", "cp437": "DOS code page 437"}
_LOST = "?\ufffd"
_SUSPECT = r"\pL\?\pL|[^\x00-\x7f]"
_WORD = r"[^\x00-\x3e@\[-`{-\x7f]+"
"""Between ASCII spaces and signs, since a garbled letter can be any other sign."""
_FEWEST_LETTERS = 3
_FEWEST_AMONG_SOUND = 3
"""Garbled forms that condemn a file whose other accents are sound."""


def _readings(word: str, accented: str) -> Iterator[tuple[str, str]]:
    """What the word may have been, and what would then have happened to it."""
    for sign in set(word) & set(_LOST):
        for letter in accented:
            yield word.replace(sign, letter), "an encoding such as ASCII that lacks its letters"
    for read_as in _NAMES:
        for saved_as, name in _NAMES.items():
            try:
                meant = word.encode(read_as).decode(saved_as)
            except UnicodeError:
                continue
            if meant != word and set(meant) & set(accented):
                yield meant, f"{name} that was read as {_NAMES[read_as]}"


def _diagnosis(word: str, languages: Sequence[Language]) -> str | None:
    """Nothing for a word of the language, None for one that is neither that nor garbled."""
    for language in languages:
        known = dictionary(language.dictionary.code) if language.dictionary else {}
        if word in known or word.lower() in known or word.capitalize() in known:
            return ""
        for meant, cause in _readings(word, language.accented):
            if len(meant) >= _FEWEST_LETTERS and (meant in known or meant.capitalize() in known):
                return f"'{word}' is '{meant}' in {cause}"
    if len(word) > _FEWEST_LETTERS and len(set(word)) > 2 and all("À" <= c <= "ÿ" for c in word):
        return f"'{word}' is another alphabet, in an encoding such as Windows-1251"
    return None


def refuse_garbled(lines: pl.DataFrame, language: Language | None, files: Sequence[str]) -> None:
    """`lines` are in one language, and `files` has the name of each transcript."""
    main, word = pl.col("main"), pl.col("word")
    uses = (
        lines.filter(main.str.contains(_SUSPECT))
        .select("transcript", word=main.str.replace_all(r"\S*@u\S*", "").str.extract_all(_WORD))
        .explode("word")
        .with_columns(word.str.strip_chars("?"))
        .filter(word.str.contains(_SUSPECT), word.str.contains(r"\pL"))
        .unique(maintain_order=True)
    )
    if uses.is_empty():
        return
    unknown = lines["language"][0] is None
    languages = [language] if language else [*shipped_languages().values()] if unknown else []
    found = {each: _diagnosis(each, languages) for each in uses["word"].unique()}
    cause = pl.col("cause")
    certain = cause.str.contains("in UTF-8 that")  # two signs for one letter are no typing error
    garbled = (
        uses.with_columns(cause=word.replace_strict(found, return_dtype=pl.String))
        .group_by("transcript", maintain_order=True)
        .agg(cause.filter(cause != ""), sound=(cause == "").sum(), certain=certain.any())
        .filter(
            pl.col("certain")
            | (cause.list.len() >= (pl.col("sound") + 1).clip(upper_bound=_FEWEST_AMONG_SOUND))
        )
    )
    if len(garbled):
        raise MosaicError(
            f"{files[garbled['transcript'][0]]} has garbled words: {garbled['cause'][0][0]}. "
            "Save the original again as UTF-8. To save mosaic's own text, use --out."
        )
