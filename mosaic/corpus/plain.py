"""Plain text: one utterance a line, with or without its speaker in front."""

import re

import polars as pl

from mosaic.corpus.chat import mark_speakerless, read_tiers
from mosaic.corpus.sources import Document
from mosaic.corpus.speakers import USUAL_ROLES, Transcript
from mosaic.errors import MosaicError

BLOCK = 1000
"""Lines that stand for one transcript, where the input has none."""
_PARAGRAPH = 50
"""Words. Text that is mostly in longer lines, or in lines of several sentences, is prose."""

_PREFIX = r"^\s*\*?(\p{L}[\w-]{0,19}) ?[:\t]\s*"
_DRESSED = (
    r"^\s*[*_]{2}(\p{L}[\w -]{0,19}?):?[*_]{2}:?",  # **MOT**:
    r"^\s*[\[<(](\p{L}[\w -]{0,19}?):?[\]>)]:?\s",  # [MOT]
    r"^\s*\*?(\p{L}[\w-]{0,19}(?: [0-9A-Z]{1,2})?) ?(?:[\[(][^\])]*[\])])? ?:",  # Speaker 1 (0:03):
    r"^\s*(\p{L}[\w-]{0,19}) ?(?:[>|;]|[-–—]\s)",  # MOT - where
    r"^\s*\*?(\p{Lu}[\p{Lu}\d]{0,9}|Child|Mother|Father|Adult)\s",  # MOT where
)
"""Other ways to type a speaker before an utterance."""
_MOST_SPEAKERS = 20
_NUMBER = r"^\s*\[?[0-9][0-9:.]*([.):\]]\s|\t)\s*"
"""A line's number or time."""
_COMMENT = r"^\s*(#|//|```|@\p{Lu}|%\w+:)"
_LINE = pl.col("line")
_OTHER_FORMATS = {
    r"(?i)\s*<(!doctype|html|head|body)\b": (
        "a web page, probably TalkBank's login page. Log in, then download the corpus again"
    ),
    r"\s*<(\?xml|CHAT )": "XML. Download the corpus in CHAT format",
    r"\{\\rtf|%PDF": "a formatted document. Save it as plain text",
    r'\s*(\[\s*)?\{\s*"': "JSON. Give text, or a table written with --format csv",
    r"\s*\$ *\w+.*\n\s*[+=-]": "a SALT transcript. Convert it to CHAT, with CLAN's SALT2CHAT",
    r"\s*(WEBVTT|1\n\d\d:.* --> )": "subtitles. Give text with one utterance a line",
    r"(#.*\n)+1(-2)?\t.*\t.*\t": "a treebank. Give its sentences, one a line",
}


def refuse_other_formats(document: Document, text: str) -> None:
    """Any of these would pass for lines of speech."""
    for pattern, what in _OTHER_FORMATS.items():
        if re.match(pattern, text[:5000]):
            raise MosaicError(f"{document.label} is {what}.")


def _refuse_paragraphs(document: Document, lines: pl.DataFrame) -> None:
    sizes = lines["line"].str.len_bytes()
    words = lines["line"].str.count_matches(r"\s+")
    sentences = lines["line"].str.count_matches(r"[^.][.?!] +\pL") + 1
    long = (words > _PARAGRAPH) | (sentences > 3) | (sizes > 20 * _PARAGRAPH)
    if sizes.filter(long).sum() > sizes.sum() / 2 and (~long).sum() < 10 * long.sum():
        raise MosaicError(
            f"{document.label}, line {lines['number'].filter(long)[0]}: the text is in very long "
            "lines, not in utterances. Put each utterance on a line of its own."
        )


def _undressed(lines: pl.Series) -> pl.Series:
    """With each speaker as `MOT:`, if most lines start with a label in another style."""
    for pattern in _DRESSED:
        labels = lines.head(BLOCK).str.extract(pattern)
        names = set(labels.drop_nulls())
        usual = any(name.lower() in USUAL_ROLES for name in names)
        # Without a usual code, the labels must recur, and be no words such as I, A or OK.
        recurring = 1 < len(names) <= labels.count() / 2 and labels.count() > 0.9 * len(labels)
        most = labels.count() > len(labels) / 2 and len(names) <= _MOST_SPEAKERS
        if most and (usual or (recurring and not names <= {"I", "A", "OK"})):
            label = lines.str.extract(pattern).str.replace_all(" ", "_")
            return ("*" + label + ": " + lines.str.replace(pattern, "")).fill_null(lines)
    return lines


def _with_speakers(lines: pl.Series) -> pl.DataFrame | None:
    """The utterances, if speakers are named. `no: more` is a drawl, not a speaker."""
    codes = lines.str.extract(_PREFIX)
    sure = (
        lines.str.contains(r"^\s*(\*[\w-]+ ?|[A-Z][A-Z0-9]{2})[:\t]")
        | codes.str.to_lowercase().is_in(list(USUAL_ROLES))
    ).fill_null(False)
    tiers = lines.str.contains(r"^(\s|[%@]\w)") & ~sure
    if codes.count() > (~tiers).sum() / 2 and (sure.any() or codes.n_unique() < codes.count() / 2):
        sure = codes.is_not_null() & ~tiers
    elif not lines.str.contains(r"^\*[\w-]+:").any() and sure.sum() < (~tiers).sum() / 10:
        return None
    line = pl.when(sure).then(_LINE.str.replace(_PREFIX, "*${1}:")).when(tiers).then(_LINE)
    marked = lines.to_frame("line").select(line.otherwise("*:" + _LINE)).to_series()
    if not marked[0].startswith(("*", "@", "%")):
        marked[0] = "*:" + marked[0]
    return read_tiers(["\n" + marked.str.join("\n").item()])


def read_plain(document: Document, text: str) -> tuple[list[Transcript], pl.DataFrame]:
    lines = (
        pl.DataFrame({"line": [text]})
        .select(_LINE.str.split("\n"))
        .explode("line")
        .with_row_index("number", offset=1)
        .filter(_LINE.str.contains(r"\S"))
    )
    _refuse_paragraphs(document, lines)
    if lines["line"].str.contains(_NUMBER).sum() > max(1, 0.8 * len(lines)):
        lines = lines.with_columns(_LINE.str.replace(_NUMBER, ""))
    rows = _with_speakers(_undressed(lines["line"]))
    if rows is None:
        rows = lines.select(
            main=_LINE.str.strip_chars(),
            excluded=pl.when(_LINE.str.contains(_COMMENT)).then(pl.lit("comment")),
        )
    else:
        code = pl.col("speaker")  # Mot and MOT are one speaker
        rows = rows.with_columns(
            pl.when(code.str.len_chars() <= 3).then(code.str.to_uppercase()).otherwise(code)
        )
        rows = mark_speakerless(rows)
    if rows["main"].str.contains(r"\w.*\t.*\w").sum() > len(rows) / 2:
        raise MosaicError(
            f"{document.label} has columns, but no names for them. "
            "Add a first row that names them, with `text` above the utterances."
        )
    rows = rows.with_columns(transcript=pl.int_range(pl.len(), dtype=pl.Int32) // BLOCK)
    return [document.transcript("text") for _ in range(0, len(rows), BLOCK)], rows
