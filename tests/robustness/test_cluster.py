"""A Dask cluster that cannot do the work says so, and soon."""

import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from mosaic import cluster
from mosaic.errors import MosaicError
from mosaic.workers import completed

distributed = pytest.importorskip("distributed")

WITHOUT_MOSAIC = """
import runpy, sys
sys.modules["mosaic"] = None
runpy.run_module("distributed.cli.dask_worker", run_name="__main__")
"""
WORKER = ["--nthreads=1", "--no-nanny", "--no-dashboard", "--host=127.0.0.1"]


@pytest.fixture
def start(monkeypatch):
    monkeypatch.setattr(cluster, "WAIT_FOR_ANSWER", 3)
    with ExitStack() as stack:

        def process(*arguments):
            started = subprocess.Popen([sys.executable, *arguments], stderr=subprocess.DEVNULL)
            stack.enter_context(started)
            stack.callback(started.kill)
            return started

        yield process


@pytest.fixture
def scheduler(start, tmp_path):
    file = tmp_path / "scheduler.json"
    options = ["--host=127.0.0.1", "--port=0", "--no-dashboard", f"--scheduler-file={file}"]
    process = start(
        "-m", "distributed.cli.dask_scheduler", "--dashboard-address=127.0.0.1:0", *options
    )
    with distributed.Client(scheduler_file=file, set_as_default=False) as client:
        return process, client.scheduler.address


def test_no_workers(scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "WAIT_FOR_WORKERS", 1)
    with pytest.raises(MosaicError, match="has had no worker"):
        list(completed(abs, [1], cluster=scheduler[1]))


def test_a_worker_without_mosaic(scheduler, start):
    start("-c", WITHOUT_MOSAIC, scheduler[1], *WORKER)
    with pytest.raises(MosaicError, match=r"worker at .* has no mosaic"):
        list(completed(time.sleep, [60], cluster=scheduler[1]))


def test_a_scheduler_that_dies(scheduler, start):
    process, address = scheduler
    start("-m", "distributed.cli.dask_worker", address, *WORKER)
    results = completed(time.sleep, [0, 1, 1, 1, 60], cluster=address)
    next(results)
    process.kill()
    with pytest.raises(MosaicError, match="has stopped"):
        list(results)
