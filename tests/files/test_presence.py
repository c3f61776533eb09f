import errno
import os
from pathlib import Path

import pytest


@pytest.fixture
def locked(tmp_path, monkeypatch):
    """A folder that can be listed and not entered. Real permissions would not stop root."""
    folder = tmp_path / "corpus" / "locked"
    folder.mkdir(parents=True)
    for file in (folder / "b.txt", folder.with_name("a.txt")):
        file.write_text(f"this is {file.stem}\n")
    stat = os.stat

    def refusing(path, *arguments, **options):
        if not isinstance(path, int) and "locked" in Path(os.fsdecode(path)).parts[:-1]:
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return stat(path, *arguments, **options)

    monkeypatch.setattr(os, "stat", refusing)


@pytest.mark.parametrize(
    "command",
    [
        "corpus corpus",
        "corpus corpus/locked/b.txt",
        "generate corpus/locked/model",
        "grammaticality train corpus/locked/labels.csv --out model",
    ],
)
def test_a_forbidden_file_is_neither_skipped_nor_called_missing(cli, locked, command):
    outcome = cli(*command.split())
    assert outcome.status == 1
    assert "Permission denied" in outcome.err
