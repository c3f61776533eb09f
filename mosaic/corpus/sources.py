"""Finding the transcripts in files, folders and zips."""

import hashlib
import logging
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from mosaic.corpus import limits
from mosaic.corpus.own_tables import is_own_table
from mosaic.corpus.speakers import Transcript
from mosaic.errors import MosaicError
from mosaic.files.folders import at_home, is_result
from mosaic.files.presence import exists, is_file
from mosaic.files.text import MAX_FILE_BYTES, check_size, decode, readable

log = logging.getLogger(__name__)

EXAMPLES = {
    "example:nl": "invented-nl.txt",
    "example:en": "invented-en.txt",
    "example:nl-child": "invented-nl-child.zip",
    "example:en-child": "invented-en-child.zip",
}
_CHAT, _PLAIN = {".cha"}, {".txt", ".csv", ".tsv", ".train", ".dev", ".test"}
_JOINT = re.compile(r"(?m)^(?:= = =|==>) *(.+?) *(?:= = =|<==)[ \t]*$")
"""Names the next file among several that were joined, as in BabyLM's data and from `tail`."""
_COPY_NAME = re.compile(r"\W+\(?\d+\)?|.*(copy|cop[ií][ae]|kopie|backup|old|bak)\b.*")
_NOTES = re.compile(r"0*(readme|licen[cs]e|copying|metadata|types)\b", re.IGNORECASE)
_DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


@dataclass
class Document:
    """A file that has been found, but not yet read."""

    name: str
    """As tables show it: from the folder or zip that the user named."""
    place: PurePosixPath
    """In full, with a zip taken as a folder."""
    root: PurePosixPath
    """The place of the file, folder or zip that the user named."""
    container: Path
    label: str
    """As messages show it."""
    size: int
    load: Callable[[], bytes]

    def __post_init__(self) -> None:
        self.name = readable(self.name)
        if not str(self.place).isascii():
            self.place, self.root = (PurePosixPath(readable(p)) for p in (self.place, self.root))

    def transcript(self, form: Literal["chat", "table", "text"]) -> Transcript:
        return Transcript(self.name, self.place, self.root, form)

    @property
    def alone(self) -> bool:
        """Whether the user named this very file."""
        return self.root == self.place

    @property
    def suffix(self) -> str:
        return self.place.suffix.lower()


def _natural(name: object) -> list[str]:
    """So that session2 comes before session10."""
    parts = re.split(r"([0-9]+)", str(name).casefold())
    return [part.zfill(20) if index % 2 else part for index, part in enumerate(parts)]


def _hidden(name: str) -> bool:
    return (name.startswith((".", "~$")) and name not in (".", "..")) or name == "__MACOSX"


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(entry) as member:
            return member.read(entry.file_size + 1)
    except (*_DAMAGED, RuntimeError):
        raise MosaicError(
            f"{entry.filename} in {archive.filename} is damaged or needs a password. "
            "Download the zip again, or unpack it and give the folder."
        ) from None


def _in_zip(path: Path, stack: ExitStack) -> Iterator[Document]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(path))
    except zipfile.BadZipFile, NotImplementedError, ValueError:
        with path.open("rb") as file:
            page = re.search(rb"(?i)<(!doctype|html|head|body|script|form)", file.read(2000))
        if page:
            raise MosaicError(
                f"{path} is a web page, not a zip: probably TalkBank's login page. "
                "Log in at talkbank.org, then download the corpus again."
            ) from None
        raise MosaicError(f"{path} is not a whole zip. Download it again.") from None
    if "[Content_Types].xml" in archive.NameToInfo or "content.xml" in archive.NameToInfo:
        raise MosaicError(f"{path} is an office document. Save it as plain text or CSV.")
    base = PurePosixPath(path.resolve().with_suffix("").as_posix())
    for entry in sorted(archive.infolist(), key=lambda entry: _natural(entry.filename)):
        name = entry.filename.replace("\\", "/").lstrip("/")
        if not entry.is_dir() and not any(map(_hidden, name.split("/"))):
            load = partial(_unpack, archive, entry)
            label = f"{readable(name)} in {path}"
            yield Document(name, base / name, base, path, label, entry.file_size, load)


def _in_folder(path: Path, stack: ExitStack) -> Iterator[Document]:
    def fail(error: OSError) -> None:
        raise error

    top, walked = path.resolve(), set()
    root = PurePosixPath(top.as_posix())
    for folder, folders, names in os.walk(top, onerror=fail, followlinks=True):
        if (real := Path(folder).resolve()) in walked:
            folders.clear()
            continue
        walked.add(real)
        folders[:] = sorted((name for name in folders if not _hidden(name)), key=_natural)
        folders[:] = [name for name in folders if not is_result(Path(folder, name))]
        here = PurePosixPath(Path(folder).as_posix())
        named = Path(folder).relative_to(top.parent).as_posix()
        for name in sorted((name for name in names if not _hidden(name)), key=_natural):
            file, place = Path(folder, name), here / name
            if place.suffix.lower() == ".zip":
                yield from _in_zip(file, stack)
            elif is_file(file) or place.suffix.lower() in _CHAT:
                label, size = readable(file), file.stat().st_size
                yield Document(f"{named}/{name}", place, root, top, label, size, file.read_bytes)


def _alone(path: Path) -> Document:
    place = PurePosixPath(path.absolute().parent.resolve().as_posix(), path.name)
    document = partial(Document, path.name, place, place, path, str(path))
    if path.is_file():
        return document(path.stat().st_size, path.read_bytes)
    with path.open("rb") as pipe:  # which has no size to ask for
        data = pipe.read(MAX_FILE_BYTES + 1)
    return document(len(data), lambda: data)


def _documents(path: Path, stack: ExitStack, read_apart: Collection[Path]) -> list[Document]:
    """Beside CHAT files, text files are notes about them."""
    if not exists(path):
        hint = f"Use one of {', '.join(EXAMPLES)}" if "example" in path.name else "Check the path"
        if re.match("https?:", str(path)):
            hint = "Download the corpus, then give its path"
        raise MosaicError(f"{path} does not exist. {hint}.")
    if path.is_dir():
        found = list(_in_folder(path, stack))
    elif path.suffix.lower() in (".zip", ".docx", ".xlsx", ".odt", ".ods"):
        found = list(_in_zip(path, stack))
    else:
        return [_alone(path)]
    found = [each for each in found if not _NOTES.match(each.place.name) or each.suffix in _CHAT]
    wanted = _CHAT if any(each.suffix in _CHAT for each in found) else _PLAIN
    chosen = [each for each in found if each.suffix in wanted]
    if not chosen:
        raise MosaicError(f"{path} holds no .cha, .txt or .csv files. Give one that does.")
    unread, apart = (_PLAIN | {".zip"}) - wanted, {each.resolve() for each in read_apart}
    if others := [
        each.name
        for each in found
        if each.suffix in unread and Path(each.place).resolve() not in apart
    ]:
        log.warning(
            f"{path}: passed over {len(others):,} other file(s), such as {others[0]}. "
            "To read one, give its own path."
        )
    return chosen


def _check_size(documents: list[Document]) -> None:
    remedy = "Give fewer transcripts at a time."
    largest = max(documents, key=lambda each: each.size)
    total = sum(each.size for each in documents)
    check_size(largest.size, largest.label)
    if total > limits.MAX_BYTES:
        raise MosaicError(
            f"With {largest.container}, the input unpacks to {total / 1e6:,.0f} MB, past the "
            f"limit of {limits.MAX_BYTES / 1e6:,.0f} MB. {remedy}"
        )
    if len(documents) > limits.MAX_FILES:
        raise MosaicError(
            f"With {largest.container}, the input has {len(documents):,} files, past the limit "
            f"of {limits.MAX_FILES:,}. {remedy}"
        )


def _is_copy(document: Document, first: Document) -> bool:
    """Of two files with the same text: met by another way, or with a name such as `Zoe - Copy`.

    Longer transcripts are compared by their utterances, whatever they are called.
    """
    paths = (each.place.with_suffix("").parts for each in (document, first))
    names = (sorted(pair, key=len) for pair in zip(*paths, strict=False))
    return first.container != document.container or any(
        short in long and _COPY_NAME.fullmatch(long.replace(short, "", 1).lower())
        for short, long in names
    )


def _unjoined(document: Document, text: str) -> Iterator[tuple[Document, str]]:
    """The files that a text was joined from, each as if it lay in a folder of that text's name."""
    first, *rest = _JOINT.split(text) if "= =" in text or "<==" in text else [text]
    if first.strip() or not rest:
        yield document, first
    for name, part in zip(rest[::2], rest[1::2], strict=True):
        name, folder = name.replace("\\", "/").lstrip("./"), document.place.with_suffix("")
        if part.strip():
            label = f"{name} in {document.label}"
            yield replace(document, name=name, place=folder / name, root=folder, label=label), part


def _without_own_tables(documents: list[Document]) -> list[Document]:
    """Beside transcripts, a table that mosaic wrote from them would count their speech again."""
    if len(documents) == 1 or documents[0].suffix in _CHAT:
        return documents
    own = [is_own_table(each.load()) for each in documents]
    if any(own) and not all(own):
        first = documents[own.index(True)].label
        log.info(f"Passed over {sum(own):,} of mosaic's own tables, such as {first}.")
        return [each for each, is_own in zip(documents, own, strict=True) if not is_own]
    return documents


def locate(path: Path) -> Path:
    """Where an example's name leads. Any other path is itself."""
    name = EXAMPLES.get(str(path))
    return Path(__file__).with_name("examples") / name if name else at_home(path)


def read_texts(
    paths: Iterable[Path], sources: list[dict[str, Any]], read_apart: Collection[Path] = ()
) -> Iterator[tuple[Document, str]]:
    """Each document with its text. Appends each path's record to `sources`."""
    with ExitStack() as stack:
        found = {path: _documents(locate(path), stack, read_apart) for path in paths}
        _check_size([each for documents in found.values() for each in documents])
        seen: dict[bytes, Document] = {}
        repeats = []
        for path, documents in found.items():
            whole = hashlib.sha256()
            for document in _without_own_tables(documents):
                data = document.load()
                digest = hashlib.sha256(data).digest()
                whole.update(digest)
                first = seen.setdefault(digest, document)
                if first is not document and _is_copy(document, first) and data.strip():
                    repeats.append(f"{document.label}, the same as {first.label}")
                else:
                    yield from _unjoined(document, decode(data, document.label))
            if locate(path).is_file():
                with locate(path).open("rb") as file:
                    whole = hashlib.file_digest(file, "sha256")
            sources.append({"path": readable(path), "sha256": whole.hexdigest()})
            if any(each.container.name in EXAMPLES.values() for each in documents):
                sources[-1]["invented"] = True
                log.info(f"{path} is invented speech. It shows the tool, and is no evidence.")
        if repeats:
            log.warning(f"Read {len(repeats):,} repeated file(s) only once, such as {repeats[0]}.")
