"""A Dask cluster as an executor that says when it can no longer work."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from pkgutil import resolve_name
from time import monotonic
from typing import Any, NamedTuple

from mosaic.errors import MosaicError
from mosaic.version import __version__

log = logging.getLogger(__name__)

WAIT_FOR_WORKERS = 45
WAIT_FOR_ANSWER = 10
"""In seconds."""
_QUEUE = 512
_VERSION = "mosaic.version:__version__"
_RESUME = "The same command then goes on from here."


class Pool(NamedTuple):
    executor: Executor
    queue: int
    """How many tasks to hand out at a time."""
    check: Callable[[], None] = lambda: None
    """Raises if the tasks that were handed out will never be done."""


class _Watch:
    def __init__(self, client: Any, address: str) -> None:
        self.client, self.address = client, address
        self._vetted: set[str] = set()
        self._alone_since: float | None = None

    def __call__(self) -> None:
        try:
            workers = set(self.client.nthreads(callback_timeout=WAIT_FOR_ANSWER))
        except Exception:  # Dask has several ways to say so
            raise MosaicError(
                f"The Dask scheduler at {self.address} has stopped. Start it again. {_RESUME}"
            ) from None
        if workers:
            self._alone_since = None
            self._vet(workers - self._vetted)
        elif self._alone_since is None:
            self._alone_since = monotonic()
            log.info(f"Waiting for a worker to join {self.address}.")
        elif monotonic() - self._alone_since > WAIT_FOR_WORKERS:
            raise MosaicError(
                f"The Dask scheduler at {self.address} has had no worker for {WAIT_FOR_WORKERS} "
                f"seconds. Start some. {_RESUME}"
            )

    def _vet(self, workers: set[str]) -> None:
        """A worker that cannot import a task drops it without a word."""
        if not workers:
            return
        found = self.client.run(resolve_name, _VERSION, workers=[*workers], on_error="return")
        for worker, answer in found.items():
            if not isinstance(answer, OSError):  # it has just left
                _require_mosaic(f"worker at {worker}", answer)
        self._vetted |= workers


def _require_mosaic(where: str, found: object) -> None:
    if found != __version__:
        has = f"mosaic {found}" if isinstance(found, str) else "no mosaic"
        raise MosaicError(f"The Dask {where} has {has}. Install {__version__} there. {_RESUME}")


@contextmanager
def cluster_at(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client
    except ImportError:
        raise MosaicError('A cluster needs Dask: in your clone, pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=WAIT_FOR_ANSWER, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MosaicError(f"No Dask scheduler answers at {address} ({error}). Check it.") from None
    try:
        found = None
        with suppress(ImportError):
            found = client.run_on_scheduler(resolve_name, _VERSION)
        _require_mosaic(f"scheduler at {address}", found)
        (check := _Watch(client, address))()
        yield Pool(client.get_executor(pure=False), _QUEUE, check)
    finally:
        with suppress(Exception):  # with the scheduler gone, its error must not hide ours
            client.close(timeout=WAIT_FOR_ANSWER)
