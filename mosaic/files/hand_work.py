"""Overwriting replaces what mosaic can make again, and never what someone typed."""

import filecmp
import logging
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from hashlib import file_digest
from itertools import count
from pathlib import Path

log = logging.getLogger(__name__)

_FILLED_IN = re.compile(rb"(?i)\b(class|finiteness|label|is_grammatical)\b")
"""The columns that users correct or fill in."""


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def numbered(wanted: Path) -> Iterator[Path]:
    """`wanted`, `wanted`-2, `wanted`-3 ..."""
    yield wanted
    yield from (wanted.with_name(f"{wanted.name}-{number}") for number in count(2))


def free_name(wanted: Path) -> Path:
    """notes.txt, notes-2.txt ..."""
    names = (stem.with_name(stem.name + wanted.suffix) for stem in numbered(wanted.with_suffix("")))
    return next(path for path in names if not os.path.lexists(path))


def _edited_name(file: Path) -> Path:
    return free_name(file.with_name(f"{file.stem}.edited{file.suffix}"))


def carry_over(old: Path, new: Path, written: Mapping[str, str | None]) -> None:
    """Move into a new result what was added to the old one, or changed since it was `written`."""
    added = []
    for each in sorted(old.iterdir(), key=lambda each: (each.name in written, each)):
        if each.name not in written:
            added.append(each.rename(free_name(new / each.name)).name)
        elif written[each.name] and not (each.is_file() and file_hash(each) == written[each.name]):
            kept = each.rename(_edited_name(new / each.name))
            log.warning(
                f"Your edited {each.name} is kept as {kept}. The new result does not use it."
            )
    if added:
        log.info(f"Kept in {new}, from before: {', '.join(added)}.")


def keep_if_hand_made(file: Path, replacement: Path) -> None:
    """Copy aside a table of the kinds that users fill in, unless its replacement is the same."""
    if file.is_file() and not filecmp.cmp(file, replacement, shallow=False):
        with file.open("rb") as stream:
            start = stream.read(1000).replace(b"\0", b"")
        if _FILLED_IN.search(start):
            kept = shutil.copy2(file, _edited_name(file))
            log.warning(f"{file} may hold your corrections, so it is kept as {kept}.")
