"""One writer for each result folder, from before the work until it is saved."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from mosaic.errors import MosaicError


class BusyError(MosaicError):
    """Another process has reserved the place."""


def drafts_of(place: Path) -> Path:
    return place.with_name(f".{place.name}.partial")


class Reservations(ExitStack):
    """The locks are the system's, so those of a killed process lapse."""

    def __init__(self) -> None:
        super().__init__()
        self._held: set[Path] = set()

    def take(self, target: Path) -> Path:
        """A hidden folder beside `target`, for drafts. It goes with the reservation."""
        from filelock import FileLock, Timeout

        drafts = drafts_of(target.resolve())
        if drafts not in self._held:
            if drafts.exists() and not (drafts.is_dir() and _only_drafts(drafts)):
                raise MosaicError(f"{drafts} is not mosaic's. Rename it, or choose another --out.")
            new_parents = [each for each in drafts.parents if not each.exists()]
            for folder in reversed([drafts, *new_parents]):
                self.callback(_remove_if_empty, folder)
            drafts.mkdir(parents=True, exist_ok=True)
            try:
                self.enter_context(FileLock(drafts / "lock", timeout=0))
            except Timeout:
                raise BusyError(
                    f"Another mosaic command is writing {target}. Wait, or choose another --out."
                ) from None
            self.callback(shutil.rmtree, drafts, ignore_errors=True)
            self._held.add(drafts)
        return drafts


def _only_drafts(folder: Path) -> bool:
    """Ours is empty, or holds the lock of the process that made it."""
    return (folder / "lock").is_file() or not any(folder.iterdir())


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


_current: ContextVar[Reservations | None] = ContextVar("reservations", default=None)


@contextmanager
def reserving() -> Iterator[Reservations]:
    """What is reserved inside stays so until the outermost such block ends."""
    if (outer := _current.get()) is not None:
        yield outer
        return
    with Reservations() as reservations:
        reservations.callback(_current.reset, _current.set(reservations))
        yield reservations
