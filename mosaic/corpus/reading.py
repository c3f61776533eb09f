"""From paths to a corpus."""

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from mosaic import progress
from mosaic.corpus import chat, limits, marks, plain
from mosaic.corpus.children import describe_speakers
from mosaic.corpus.cleaning import Cleaning, analyse
from mosaic.corpus.corpus import Corpus
from mosaic.corpus.exports import is_table, read_table
from mosaic.corpus.sources import Document, read_texts
from mosaic.corpus.speakers import NOBODY, Speaker, Transcript
from mosaic.errors import MosaicError
from mosaic.languages.mor import align

log = logging.getLogger(__name__)

Paths = str | Path | Iterable[str | Path]
_Part = tuple[list[Transcript], pl.DataFrame]

# Work is done in pieces of these sizes, so that only the result grows with the input.
_BATCH_CHARACTERS = 4_000_000
_BATCH_LINES = 100_000

_RAW = {
    "transcript": pl.Int32,
    **dict.fromkeys(["speaker", "main", "mor", "gra", "acts", "kind", "excluded"], pl.String),
}
_COLUMNS = (
    *("transcript", "file", "corpus", "child", "age_months", "language", "speaker", "role"),
    *("group", "main", "mor", "gra", "text", "excluded", "kind", "imitation", "routine", "tags"),
)


def _chat_part(batch: list[tuple[Transcript, str]]) -> _Part:
    rows = chat.read_tiers([text for _, text in batch])
    return [each for each, _ in batch], chat.mark_speakerless(rows)


def _parts(texts: Iterable[tuple[Document, str]]) -> Iterator[_Part]:
    """Transcripts and their raw lines, in the order given."""
    batch: list[tuple[Transcript, str]] = []
    size = utterances = 0
    for document, text in texts:
        if not text or text.isspace():
            if document.alone:
                raise MosaicError(f"{document.label} is empty. Give a file with utterances in it.")
            log.warning(f"{document.label} is empty.")
            continue
        plain.refuse_other_formats(document, text)
        is_chat = chat.is_chat(text)
        utterances += text.count("\n*" if is_chat else "\n")
        if utterances > limits.MAX_UTTERANCES:
            raise MosaicError(
                f"With {document.label}, the input is past the limit of "
                f"{limits.MAX_UTTERANCES:,} utterances. Give fewer at a time."
            )
        if batch and (not is_chat or size > _BATCH_CHARACTERS):
            yield _chat_part(batch)
            batch, size = [], 0
        if is_chat:
            batch += chat.split_transcripts(document, text)
            size += len(text)
        elif is_table(document, text):
            yield read_table(document, text)
        elif document.suffix == ".cha" and not document.alone and "\n*" not in "\n" + text:
            raise MosaicError(f"{document.label} has no CHAT headers or tiers. Mend or remove it.")
        else:
            yield plain.read_plain(document, text)
    if batch:
        yield _chat_part(batch)


def _cleaned(lines: pl.DataFrame) -> pl.DataFrame:
    found = analyse(lines["main"], Cleaning(), lines["language"][0])
    lines = lines.with_columns(
        found["words"], found["items"], pl.coalesce("excluded", found["excluded"])
    )
    excluded = pl.col("excluded")
    return lines.with_columns(
        text=pl.when(excluded.is_null()).then("words"),
        kind=pl.coalesce("kind", marks.kind()),
        routine=marks.routine(),
        tags=pl.when(excluded.is_null()).then(align(lines["mor"], lines["items"])),
    ).drop("items")


def _in_order(lines: pl.DataFrame, speakers: pl.DataFrame) -> pl.DataFrame:
    """By child as first met, then by age, then as given. Transcripts are numbered in that order."""
    ranks = {name: rank for rank, name in enumerate(speakers["child"].unique(maintain_order=True))}
    # A transcript without an age stays beside its neighbour in the folder.
    age = pl.col("age_months").forward_fill().backward_fill().over("child")
    order = lines.select(
        pl.arg_sort_by(pl.col("child").replace_strict(ranks), age, "position")
    ).to_series()
    lines = lines if order.is_sorted() else lines[order]
    old = lines["transcript"].unique(maintain_order=True)
    new = pl.int_range(len(old), dtype=pl.Int32, eager=True)
    return lines.with_columns(pl.col("transcript").replace_strict(old, new)).select(_COLUMNS)


def read_corpus(paths: Paths) -> Corpus:
    """Read CHAT, plain text or CSV from files, folders and zips. See docs/data.md.

    >>> read_corpus("example:nl-child").speech(default_speaker="child")  # doctest: +SKIP
    """
    given = [Path(each) for each in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    if not given:
        raise MosaicError("No transcripts were given. Name a file, a folder or a zip.")
    sources: list[dict[str, Any]] = []
    transcripts: list[Transcript] = []
    frames = [pl.DataFrame(schema=_RAW)]
    for found, rows in _parts(read_texts(given, sources)):
        frames.append(rows.with_columns(pl.col("transcript") + len(transcripts)))
        transcripts += found
    lines = pl.concat(frames, how="diagonal").with_row_index("position")
    if lines.is_empty():
        raise MosaicError(
            f"There are no utterances in {', '.join(map(str, given))}. "
            "Give CHAT with main tiers (*MOT: ...), or text with one utterance a line."
        )
    if len(nobody := lines.filter(pl.col("speaker") == NOBODY)):
        number, first = nobody.select("transcript", "main").row(0)
        log.warning(
            f"Left out {len(nobody):,} line(s) that name no speaker, "
            f"such as {first[:40]!r} in {transcripts[number].file}."
        )
    for number, code in lines.select("transcript", "speaker").unique(maintain_order=True).rows():
        transcripts[number].speakers.setdefault(code, Speaker(code))
    for each in transcripts:
        each.speakers = {code: one.completed() for code, one in each.speakers.items()}
    speakers, aliases = describe_speakers(transcripts)
    lines = lines.join(
        speakers, on=["transcript", "speaker"], nulls_equal=True, maintain_order="left"
    )
    lines = pl.concat(
        _cleaned(piece)
        for language in lines.partition_by("language")
        for piece in language.iter_slices(_BATCH_LINES)
    )
    lines = lines if lines["position"].is_sorted() else lines.sort("position")
    lines = _in_order(lines.with_columns(imitation=marks.imitation()), speakers)
    return Corpus(lines, sources, aliases)


def corpus_of(source: Paths | Corpus) -> Corpus:
    """A corpus as it is, or read from paths."""
    if isinstance(source, Corpus):
        return source
    with progress.step("Reading"):
        return read_corpus(source)
