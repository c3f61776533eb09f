"""Bytes to text."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path

from mosaic.errors import MosaicError
from mosaic.files.presence import is_file

MAX_FILE_BYTES = 500_000_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SUSPECT = re.compile(r"[^\x00-\x7fɐ-ʯ](?:(?<![ß-ÿ])|[^\x00-\x7f])")
"""Garbling leaves more than phonetic letters, or a small accented letter on its own."""


def _guessed(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # CHAT's symbols look like noise to the library, so its scores are not used.
    fits = from_bytes(data, steps=1, chunk_size=64, threshold=1e9, cp_isolation=_ENCODINGS)
    match = min(fits, key=lambda fit: _ENCODINGS.index(fit.encoding), default=None)
    return None if match is None else str(match)


def decode(data: bytes, name: str) -> str:
    """A file's text, with composed accents and Unix line ends."""
    text = data.decode() if data.isascii() else _guessed(data)
    if text is None or "\0" in text:
        raise MosaicError(
            f"{name} is not a text file, or has an encoding such as Mac Roman that mosaic does not "
            "read. Save it as UTF-8 text."
        )
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else unicodedata.normalize("NFC", _mended(text))


def _mended(text: str) -> str:
    """Text that another program saved garbled. Its few accented words are quick to check."""
    if not _SUSPECT.search(text):
        return text
    import polars as pl  # only here, so that `--help` stays quick

    words = pl.Series([text]).str.extract_all(r"[A-Za-z]*[^\x00-\x7f][^ \t\n]* ?").explode()
    if all(_fixed(word) == word for word in filter(_SUSPECT.search, words.unique())):
        return text
    # As a whole first, which gives the library more to go by.
    return "\n".join(map(_fixed, _fixed.__wrapped__(text).split("\n")))


@lru_cache(maxsize=100_000)
def _fixed(text: str) -> str:
    from ftfy import fix_encoding

    return fix_encoding(text)


def readable(name: object) -> str:
    """A path or a typed word as text. Outside UTF-8, the system hands over bytes in disguise."""
    return str(name).encode(errors="surrogateescape").decode(errors="backslashreplace")


def check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise MosaicError(
            f"{name} holds {size / 1e6:,.0f} MB, past the limit of "
            f"{MAX_FILE_BYTES / 1e6:,.0f} MB for one file. Split it into smaller files."
        )


def read_text(path: Path) -> str:
    if not is_file(path):
        raise MosaicError(f"{path} does not exist, or is not a file. Check the path.")
    check_size(path.stat().st_size, str(path))
    return decode(path.read_bytes(), str(path))
