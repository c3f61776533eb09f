"""A corpus as tables: who speaks in it, and what they say."""

from typing import Unpack

import polars as pl

from mosaic.corpus.corpus import Corpus, reasons
from mosaic.corpus.reading import Paths, corpus_of
from mosaic.corpus.selection import Selection
from mosaic.keywords import SelectionKeywords

_TEXT = pl.col("text")


def describe_corpus(
    source: Paths | Corpus, *, by_transcript: bool = False, **selection: Unpack[SelectionKeywords]
) -> pl.DataFrame:
    """A row for each speaker and language of each child. `selection` is as in `Selection`.

    `utterances` were kept and `excluded` were not, for these `reasons`. `mlu` counts a speaker's
    repeats within a transcript once; `mlu_tokens` counts them all.
    """
    chosen = Selection(**selection)
    corpus = corpus_of(source, chosen)
    lines = corpus.without_doubts().select(chosen, "all").lines
    role, age = pl.col("role"), pl.col("age_months")
    length = _TEXT.str.count_matches(" ", literal=True) + 1
    # One child can be a Child in some files and a Target_Child in others.
    usual_role = role.mode().min().over("child", "speaker", "group")
    keys = ["child", *(["transcript", "file", "age_months"] if by_transcript else [])]
    table = (
        lines.with_columns(
            role=pl.when(pl.col("group") == "child").then(usual_role).otherwise(role),
            first_use=pl.struct("transcript", "speaker", "text").is_first_distinct(),
            position=pl.int_range(pl.len()),
        )
        .group_by(*keys, "speaker", "role", "group", "language", maintain_order=True)
        .agg(
            transcripts=pl.col("transcript").n_unique(),
            min_age=age.min(),
            max_age=age.max(),
            utterances=_TEXT.count(),
            excluded=_TEXT.null_count(),
            mlu=length.filter("first_use").mean(),
            mlu_tokens=length.mean(),
            tagged=pl.when(pl.col("mor").count() > 0).then(pl.col("tags").count()),
            reasons=pl.col("excluded").drop_nulls(),
            position=pl.col("position").min(),
            files=pl.col("file").unique(maintain_order=True),
        )
        .sort(
            pl.col("position").min().over(keys),
            pl.col("group").replace_strict({"child": 0, "caregiver": 1}, default=2),
            -pl.col("utterances").cast(pl.Int64),
            maintain_order=True,
        )
    )
    why = pl.Series([reasons(each) or None for each in table["reasons"]], dtype=pl.String)
    unwanted = ["transcript", "min_age", "max_age"] if by_transcript else []
    identities = [corpus.identities[name] for name in table["child"]]
    ages = [
        ", ".join(dict.fromkeys(filter(None, map(child.age_evidence.get, files)))) or None
        for child, files in zip(identities, table["files"].to_list(), strict=True)
    ]
    return table.with_columns(
        reasons=why,
        child_evidence=pl.Series(
            ["unclear" if each.doubt else each.evidence for each in identities]
        ),
        age_evidence=pl.Series(ages, dtype=pl.String),
    ).drop("position", "files", *unwanted)


def extract(
    source: Paths | Corpus, *, language: str | None = None, **selection: Unpack[SelectionKeywords]
) -> pl.DataFrame:
    """Cleaned utterances, the caregivers' by default. `selection` is as in `Selection`.

    >>> extract("example:en-child", speaker="child", max_age=24)["speaker"][0]
    'CHI'
    """
    chosen = Selection(**selection)
    columns = ("file", "age_months", "speaker", "text", "child", "role", "group", "kind")
    corpus = corpus_of(source, chosen, language).without_doubts().in_one_language(language)
    return corpus.kept(chosen).select(*columns, "language")
