"""A corpus as the classifier reads it: English only, cleaned as its training text was."""

import polars as pl

from mosaic.corpus.cleaning import Cleaning, clean
from mosaic.corpus.corpus import Corpus
from mosaic.corpus.selection import Selection
from mosaic.errors import MosaicError
from mosaic.grammaticality.scheme import MIN_WORDS
from mosaic.grammaticality.turns import bare, in_context, with_turns, word_count
from mosaic.languages.detection import detect_language
from mosaic.languages.language import find_language
from mosaic.speech import Speech

_STYLE = Cleaning(keep_retracings=True, keep_fillers=True, keep_case=True, keep_punctuation=True)
_NEEDED = ("transcript", "speaker", "group", "language", "main", "excluded")
_FOREIGN = (pl.col("language") != "eng").fill_null(False)
_PIECE = 50_000
"""Lines cleaned at one time, which bounds the memory needed."""


def as_labelled(main: pl.Series) -> pl.Series:
    """Main tiers as Nikolaus et al. wrote them: repetitions and fillers stay, "gonna" does not."""
    pieces = [main[start : start + _PIECE] for start in range(0, max(len(main), 1), _PIECE)]
    text = pl.concat(clean(piece, _STYLE, find_language("en"))["text"] for piece in pieces)
    for pattern, result in (
        ("_", " "),
        (r"\b([Gg])onna\b", "${1}oing to"),
        (r"\bhafta\b", "have to"),
        (r"\bhasta\b", "has to"),
        (r"^[ ,]+", ""),
        (r"( ,)* ([,.?!])", "${2}"),
    ):
        text = text.str.replace_all(pattern, result)
    return text


def conversations_of(lines: pl.DataFrame) -> pl.DataFrame:
    """A corpus's lines with the classifier's `text`: null if left out or in another language."""
    text, plain = pl.col("text"), pl.col("group").is_null()
    ended = (
        pl.when(text.str.contains("[.?!]$"))
        .then(text)
        .when(plain)
        .then(bare(text))
        .otherwise(text + ".")
    )
    # Unlabelled text is a list of utterances, not a conversation: each line stands alone.
    alone = -1 - pl.int_range(pl.len())
    return lines.with_columns(as_labelled(lines["main"])).with_columns(
        transcript=pl.when(plain).then(alone).otherwise("transcript"),
        text=pl.when(pl.col("excluded").is_null() & ~_FOREIGN).then(ended),
    )


def require_english(speech: Speech, asked: str | None, whose: str) -> None:
    """For speech that has no header to say what it is."""
    found = find_language(asked or detect_language(speech) or "")
    if found and found.code == "en":
        return
    cause = f"is {found.name if found else asked}" if found or asked else "may not be English"
    remedy = "" if asked else " If it is English, add --language en."
    raise MosaicError(f"{whose} {cause}, and the classifier knows only English.{remedy}")


def _check_language(said: pl.DataFrame, corpus: Corpus, asked: str | None) -> None:
    if said["foreign"].all():
        raise MosaicError(
            f"This speech is in {corpus.language or 'another language'}, and "
            "the classifier knows only English. Give English transcripts."
        )
    for (child,), part in said.group_by("child", maintain_order=True):
        if asked or part["language"].has_nulls():
            require_english(Speech.from_texts(part["text"]), asked, f"The speech in {child}")


def utterances_of(
    corpus: Corpus, selection: Selection | None, turns: int, language: str | None
) -> pl.DataFrame:
    """The chosen utterances (the child's by default), with the conversation before each.

    `as_read` and `context` are for the classifier. `unlabelled` says why one gets no label.
    """
    about = ("child", "transcript", "file", "age_months", "speaker", "language", "text")
    said = corpus.kept(selection, "child").select("row", *about)
    said = said.with_columns(foreign=corpus.lines.select(_FOREIGN).to_series().gather(said["row"]))
    _check_language(said, corpus, language)
    # Whole transcripts, a few at a time: the turns of every line at once would fill the memory.
    wanted = corpus.lines.with_row_index("row").filter(
        pl.col("transcript").is_in(said["transcript"].unique().to_list())
    )
    piece = pl.int_range(pl.len()).first().over("transcript") // _PIECE
    read = []
    for lines in wanted.select("row", *_NEEDED, piece=piece).partition_by("piece"):
        turned = with_turns(conversations_of(lines).drop_nulls("text"), turns)
        turned = turned.join(said.select("row"), on="row", how="semi")
        read.append(in_context(turned, turns).rename({"text": "as_read"}).hstack(turned[["row"]]))
    unlabelled = (
        pl.when("foreign")
        .then(pl.lit("in another language"))
        .when(word_count(pl.col("text")) < MIN_WORDS)
        .then(pl.lit("of one word"))
    )
    said = said.join(pl.concat(read), on="row", how="left", maintain_order="left")
    return said.select(*about, "as_read", "context", unlabelled=unlabelled)
