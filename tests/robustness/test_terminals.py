"""Pipes that close, odd names, and Ctrl-C."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import mosaic
from mosaic.workers import in_order
from tests.robustness.small import TRAIN, names

MOSAIC = [sys.executable, "-m", "mosaic"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices and names")


def test_work_is_saved_though_nobody_reads_the_output(model, tmp_path):
    read, write = os.pipe()
    os.close(read)
    command = [*MOSAIC, "train", "--continue", model, "--runs=4", "--out", tmp_path / "out"]
    assert subprocess.run(command, stdout=write, stderr=write).returncode == 1
    os.close(write)
    assert mosaic.load(tmp_path / "out").training.runs == 4


@linux_only
def test_a_closed_stdout_is_no_error(speech):
    done = subprocess.run([*MOSAIC, "extract", speech], preexec_fn=lambda: os.close(1))
    assert done.returncode == 0


@linux_only
def test_output_to_a_full_disk_ends_in_one_message(speech):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*MOSAIC, "extract", speech], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1 and done.stderr.splitlines()[-1].startswith(b"Error: No space")


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Zoë [1] *? {a} $x", "Zoë [1] *? {a} $x"),
        ("~draft", "~draft"),
        pytest.param("L\udce9a", "L\\xe9a", marks=linux_only, id="latin-1"),
    ],
)
def test_any_name_will_do_for_input_and_result(cli, speech, name, shown, monkeypatch):
    monkeypatch.setattr("mosaic.cli.console.stderr.quiet", True)
    shutil.copy(speech, f"{name}.txt")
    assert cli(*TRAIN, f"{name}.txt", "--out", name).status == 0
    assert list(mosaic.load(name).inputs) == [shown]
    assert cli("generate", name, "--format=json").rows and len(names()) == 2


def test_ctrl_c_reaches_the_command_and_not_its_workers():
    ours = signal.getsignal(signal.SIGINT)
    assert in_order(signal.getsignal, [signal.SIGINT] * 2, 2, "") == [signal.SIG_IGN] * 2
    assert signal.getsignal(signal.SIGINT) is ours


def test_workers_end_when_the_command_is_killed():
    code = (
        "from mosaic.workers import in_order;"
        "in_order(exec, ['import time; print(1, flush=True); time.sleep(90)'] * 2, 2, '')"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.kill()
        process.communicate(timeout=60)  # the pipe closes only when the last worker is gone
