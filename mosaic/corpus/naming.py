"""The user's own word on what names the child: `--child-from`."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath

import polars as pl

from mosaic.corpus.identity import Identity, grouped, path_names
from mosaic.corpus.recordings import Recording
from mosaic.corpus.speakers import age_in_months
from mosaic.errors import MosaicError
from mosaic.files.tables import read_csv, refuse_rows

REMEDY = (
    "Say what names the child with --child-from: folder, a folder further up (2), file, "
    "a pattern ('{child}##.cha'), or a table with the columns file and child."
)
_SIGNS = {"{child}": "([^/]+?)", "*": "[^/]*", "?": "[^/]", "#": "[0-9]"}
_Naming = Callable[[Recording], str | None]


def ways_to_name(path: PurePosixPath) -> list[str]:
    """A file's name with ever fewer of its folders, with its suffix and without, in lower case."""
    paths = (each.parts for each in (path, path.with_suffix("")))
    return ["/".join(parts[n:]).casefold() for parts in paths for n in range(len(parts))]


def _by_table(path: Path) -> _Naming:
    table = read_csv(path, ["file", "child"])
    file = pl.col("file").str.replace_all(r"\\", "/").str.to_lowercase()
    table = table.with_columns(file).unique(pl.exclude("line"), keep="first", maintain_order=True)
    empty = pl.any_horizontal(pl.col("file", "child").is_null())
    refuse_rows(path, table.filter(empty), "the file or the child is missing. Add it.")
    refuse_rows(path, table.filter(~file.is_first_distinct()), "{file} is listed again. Keep one.")
    rows = {row["file"]: row for row in table.to_dicts()}

    def name(recording: Recording) -> str | None:
        ways = ways_to_name(recording.transcript.place)
        row = next((rows[each] for each in ways if each in rows), {})
        if typed := row.get("age"):
            if (age := age_in_months(typed)) is None:
                raise MosaicError(f"{path}, line {row['line']}: write the age as in 2;3.15.")
            recording.age, recording.age_evidence = age, "--child-from"
        return row.get("child")

    return name


def _by_pattern(pattern: str) -> _Naming:
    parts = re.split(r"(\{child\}|[*?#])", pattern.replace("\\", "/"))
    body = "".join(_SIGNS.get(part, re.escape(part)) for part in parts)
    compiled = re.compile(rf"/{body}(\.\w+)?$", re.IGNORECASE)
    return lambda each: match[1] if (match := compiled.search(str(each.transcript.place))) else None


def _naming(child_from: str) -> _Naming:
    if child_from == "file":
        return lambda each: str(each.transcript.place.with_suffix(""))
    if child_from == "folder" or (child_from.isdecimal() and int(child_from)):
        up = int(child_from.replace("folder", "1")) - 1
        return lambda each: next(map(str, each.transcript.place.parents[up:-1]), None)
    if child_from.count("{child}") == 1:
        return _by_pattern(child_from)
    if Path(child_from).suffix:
        return _by_table(Path(child_from))
    raise MosaicError(f"'{child_from}' does not tell children apart. {REMEDY}")


def identify_as_told(recordings: Sequence[Recording], child_from: str) -> list[Identity]:
    found = []
    for name, part in grouped(recordings, _naming(child_from)).items():
        if name is None:
            raise MosaicError(
                f"--child-from {child_from} names no child for {part[0].transcript.file}. "
                "Change it, or --skip that file."
            )
        # Twins share their files.
        twins = len({id(each.transcript) for each in part}) < len(part)
        codes = grouped(part, lambda each: each.child.code) if twins else {None: part}
        found += [
            Identity(own, path_names([*name.split("/"), code or ""]), "--child-from")
            for code, own in codes.items()
        ]
    return found
