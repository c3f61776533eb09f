"""Files and folders that appear whole or not at all."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from mosaic.errors import MosaicError
from mosaic.files.hand_work import carry_over, file_hash, free_name
from mosaic.files.presence import is_file
from mosaic.files.reservations import drafts_of, reserving
from mosaic.version import __version__

RECORD = "record.json"


@contextmanager
def _writing(target: Path) -> Iterator[None]:
    """The system would name a draft, or no file at all."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(target)) from None


def is_result(folder: Path) -> bool:
    """Other programs write files named record.json too."""
    try:
        return bool(json.loads((folder / RECORD).read_bytes())["mosaic"])
    except OSError, ValueError, TypeError, KeyError:
        return False


def kind_of(folder: Path) -> str | None:
    """The command that wrote it, if it is a result."""
    return json.loads((folder / RECORD).read_bytes()).get("kind") if is_result(folder) else None


def _set_aside(place: Path) -> Path:
    """Where an earlier result lies for the moment that it is being replaced: in plain sight."""
    return place.with_name(f"{place.name}.before-overwrite")


def _put_back(place: Path) -> None:
    if not place.exists() and is_result(_set_aside(place)):
        _set_aside(place).rename(place)


def check_free(target: Path, overwrite: bool = False) -> None:
    """Refuse, before any work, a place that `whole_folder` would refuse after it.

    Inside `reserving`, as every command is, other processes are then kept from it.
    """
    with _writing(target), reserving() as reservations:
        with suppress(FileNotFoundError):
            target.stat()  # refuses a loop of links, and a path through a file
        place = target.resolve()
        if Path.cwd().is_relative_to(place) or os.path.ismount(place):
            raise MosaicError(
                f"{target} is the folder that you are working in, or a whole disk, and a result "
                f"needs one of its own. Give --out a new one, such as {target / 'result'}."
            )
        reservations.take(target)
        _put_back(place)
        if not place.exists() or (place.is_dir() and not any(place.iterdir())):
            return
        if not is_result(place):
            raise MosaicError(f"{target} exists and is not a mosaic result. Choose another --out.")
        if not overwrite:
            raise MosaicError(
                f"{target} already holds a result. Choose another --out, or add --overwrite."
            )


@contextmanager
def whole_folder(target: Path, overwrite: bool = False) -> Iterator[Path]:
    """Yield a draft folder, which takes the name `target` once it is complete.

    Its record, which the caller writes, gains the hash of every other file.
    """
    with _writing(target), reserving() as reservations:
        check_free(target, overwrite)
        place, drafts = target.resolve(), reservations.take(target)
        draft, discarded = drafts / "new", drafts / "old"
        for leftover in (draft, discarded):
            shutil.rmtree(leftover, ignore_errors=True)
        draft.mkdir()
        yield draft
        hashes = {
            file.name: file_hash(file) for file in sorted(draft.iterdir()) if file.name != RECORD
        }
        _write_json(draft / RECORD, json.loads((draft / RECORD).read_bytes()) | {"sha256": hashes})
        check_free(target, overwrite)
        if not is_result(place):
            with suppress(FileNotFoundError):
                place.rmdir()
            draft.rename(place)
            return
        try:
            old = place.rename(free_name(_set_aside(place)))
            draft.rename(place)
        finally:
            _put_back(place)
        written = json.loads((old / RECORD).read_bytes()).get("sha256")
        carry_over(old, target, {**(written if isinstance(written, dict) else {}), RECORD: None})
        old.rename(discarded)


def check_file(target: Path, overwrite: bool = False) -> None:
    """Refuse, before any work, a file that should not or cannot be written."""
    with _writing(target), reserving() as reservations:
        if target.exists() and not target.is_file():
            kind = "a folder" if target.is_dir() else "no ordinary file"
            raise MosaicError(f"{target} is {kind}. Give a file name.")
        if target.exists() and not overwrite:
            raise MosaicError(f"{target} exists. Choose another name, or add --overwrite.")
        reservations.take(target)


def files_named(target: Path, suffixes: Sequence[str], overwrite: bool) -> list[Path]:
    """The one file if its name has a suffix, and else one of each kind. All may be written."""
    # The end of a name such as figure-2.1 is no suffix.
    suffix = target.suffix.lower() if target.suffix[1:2].isalpha() else ""
    if suffix and suffix not in suffixes:
        raise MosaicError(
            f"This cannot be saved as {suffix}. End the name in one of {', '.join(suffixes)}, "
            "or give no suffix for one file of each kind."
        )
    if target.is_dir():
        raise MosaicError(f"{target} is a folder. Give a file name.")
    files = [target] if suffix else [Path(f"{target}{each}") for each in suffixes]
    for file in files:
        check_file(file, overwrite)
    return files


@contextmanager
def whole_file(target: Path) -> Iterator[Path]:
    """Yield a draft path, which replaces `target` once it is complete."""
    with _writing(target):
        place = target.resolve()
        place.parent.mkdir(parents=True, exist_ok=True)
        home = drafts_of(place) if drafts_of(place).is_dir() else place.parent
        with tempfile.TemporaryDirectory(".partial", ".", home) as drafts:
            draft = Path(drafts, target.name)
            yield draft
            draft.replace(place)


def _write_json(path: Path, content: Mapping[str, Any]) -> None:
    text = json.dumps(content, indent=2, ensure_ascii=False, default=str)
    with whole_file(path) as draft:
        draft.write_text(text + "\n", encoding="utf-8", errors="backslashreplace")


def write_record(folder: Path, kind: str, version: int, content: Mapping[str, Any]) -> None:
    """Say what a folder is, in which format, and how to get the same numbers again."""
    record = {"kind": kind, "format": version, "mosaic": __version__, **content}
    _write_json(folder / RECORD, record)


def read_record(folder: Path, kind: str, version: int) -> dict[str, Any]:
    """A folder's record, if it is of this kind and no newer than `version`."""
    path = folder / RECORD
    if not is_file(path):
        raise MosaicError(f"{folder} has no {RECORD}. Give the folder that `mosaic {kind}` wrote.")
    try:
        record: dict[str, Any] = json.loads(path.read_bytes())
        found, newer = record["kind"], record["format"] > version
    except ValueError, KeyError, TypeError:
        raise MosaicError(f"{path} is damaged. Restore it, or run `mosaic {kind}` again.") from None
    if found != kind:
        raise MosaicError(f"{folder} was written by `mosaic {found}`. Give one by `mosaic {kind}`.")
    if newer:
        raise MosaicError(f"{path} has format {record['format']}, which needs a newer mosaic.")
    return record


def changed_files(folder: Path, record: Mapping[str, Any], names: Iterable[str]) -> list[Path]:
    """Those of a result's files that are missing, or no longer as they were written."""
    files = (folder / name for name in names)
    return [f for f in files if not f.is_file() or file_hash(f) != record["sha256"][f.name]]


def at_home(path: Path) -> Path:
    """With ~ as the home folder. A name such as ~draft.txt stays as it is."""
    return path.expanduser() if path.parts[:1] == ("~",) else path
