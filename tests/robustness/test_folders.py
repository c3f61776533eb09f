"""Whatever stops a command, or stands in its way, nothing is lost."""

import os
import resource
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import mosaic
from tests.robustness.small import SWEEP, TRAIN, contents, names

WRITER = """
import os, sys
from pathlib import Path
from mosaic.files.folders import whole_folder, write_record

def rename(source, target, rename=Path.rename):
    if not (steps := steps_left.pop()):
        os.kill(os.getpid(), 9)
    steps_left.append(steps - 1)
    return rename(source, target)

Path.rename, steps_left = rename, [int(sys.argv[2])]
with whole_folder(Path(sys.argv[1]), overwrite=True) as draft:
    (draft / "theirs.csv").write_text("theirs")
    write_record(draft, "fit", 1, {})
    print("writing", flush=True)
    sys.stdin.read()
"""


@contextmanager
def other_writer(folder, killed_at_rename=-1):
    """A process that is writing `folder`, and goes on to finish when the block ends."""
    command = [sys.executable, "-c", WRITER, folder, str(killed_at_rename)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        yield process


@pytest.mark.parametrize("command", [TRAIN, SWEEP])
def test_a_second_writer_is_refused_before_any_work(cli, speech, command):
    with other_writer("out"):
        outcome = cli(*command, speech, "--out", "out", "--overwrite")
    assert "Another mosaic command" in outcome.err and "lexicon" not in outcome.err
    assert names() == ["out"] and names("out") == ["record.json", "theirs.csv"]


def test_two_commands_without_out_get_a_folder_each(cli, speech):
    with other_writer("results/speech"):
        assert cli(*TRAIN, speech).status == 0
    assert names("results") == ["speech", "speech-2"]
    assert "theirs.csv" in names("results/speech") and mosaic.load("results/speech-2")


def test_a_place_is_held_from_before_the_work(cli, speech, monkeypatch):
    def train(*_, **__):
        rival = [sys.executable, "-c", WRITER, "out", "-1"]
        raise mosaic.MosaicError(subprocess.run(rival, input=b"", capture_output=True).stderr)

    monkeypatch.setattr(mosaic, "train", train)
    assert "Another mosaic command" in cli(*TRAIN, speech, "--out", "out").err


@pytest.mark.parametrize("rename", [0, 1])
def test_a_kill_during_overwrite_leaves_the_earlier_result(cli, speech, model, rename):
    before = contents(model)
    with other_writer("model", rename) as process:
        pass
    assert process.returncode == -9
    assert contents("model.before-overwrite" if rename else "model") == before
    assert "already holds a result" in cli(*TRAIN, speech, "--out", "model").err
    assert names() == ["model"] and contents(model) == before


def test_the_draft_of_a_killed_command_is_no_part_of_the_next_result(cli, speech, trained):
    with other_writer("out") as process:
        process.kill()
    assert cli(*TRAIN, speech, "--out", "out").status == 0
    assert names() == ["out"] and names("out") == names(trained)


def test_overwrite_keeps_what_others_put_in_the_folder(cli, speech, model):
    shutil.copy(speech, "model/input.txt")
    assert (
        cli("compare", model, "--child", speech, "--measures=finiteness", "--out=model/c").status
        == 0
    )
    before, compared = contents(model), contents("model/c")
    assert cli(*TRAIN, "model/input.txt", "--seed=1", "--out=model", "--overwrite").status == 0
    after = contents(model)
    assert set(after) == set(before) and after["net-1.npz"] != before["net-1.npz"]
    assert contents("model/c") == compared and names() == ["model"]


def test_places_that_would_lose_something_are_refused_at_once(cli, speech, model):
    Path("theirs").mkdir()
    Path("theirs/record.json").write_text("{}")
    Path("loop").symlink_to("loop")
    os.mkfifo("pipe")
    shutil.copy(speech, "file")
    before, listed = contents("."), names()
    for *arguments, cause in [
        (*TRAIN, speech, "--out=theirs", "not a mosaic result"),
        (*TRAIN, speech, "--out=file", "not a mosaic result"),
        (*TRAIN, speech, "--out=file/inside", "file/inside"),
        (*TRAIN, speech, "--out=loop", "loop"),
        (*TRAIN, speech, "--out=.", "working in"),
        (*TRAIN, speech, "--out=new/" + "x" * 300, "too long"),
        ("compare", "model", "--child", speech, "--out", model, "replace the model"),
        ("lexicon", "file", "--out=file", "is the input"),
        ("lexicon", "file", "--out=pipe", "no ordinary file"),
        ("inspect", "model", "--graphml=theirs", "a folder"),
    ]:
        outcome = cli(*arguments, "--overwrite")
        assert outcome.status == 1 and cause in outcome.err and outcome.err.count("\n") == 1
    assert contents(".") == before and names() == listed


def test_a_link_leads_to_the_result_and_stays_a_link(cli, speech, model):
    Path("link").symlink_to(model)
    Path("words.csv").symlink_to("elsewhere.csv")
    assert cli(*TRAIN, speech, "--seed=1", "--out=link", "--overwrite").status == 0
    assert cli("lexicon", speech, "--language=en", "--out=words.csv").status == 0
    assert mosaic.load(model).training.seed == 1
    assert Path("link").is_symlink() and "dog" in Path("elsewhere.csv").read_text()


def test_a_result_inside_the_input_is_not_read_as_speech(cli, speech):
    shutil.copy(speech, ".")
    assert cli(*TRAIN, ".").status == 0
    assert mosaic.read_corpus(".").lines.height == mosaic.read_corpus(speech).lines.height


@contextmanager
def files_no_larger_than(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    "command",
    [
        [*TRAIN, "model/input.txt", "--out"],
        [*SWEEP, "model/input.txt", "--out"],
        ["compare", "model", "--measures=finiteness", "--child=model/input.txt", "--out"],
        ["lexicon", "model/input.txt", "--language=en", "--out"],
        ["inspect", "model", "--graphml"],
    ],
    ids=lambda command: command[0],
)
def test_a_full_disk_is_named_and_spares_the_earlier_result(cli, speech, model, command):
    shutil.copy(speech, "model/input.txt")
    assert cli(*command, "out/x").status == 0
    before = contents("out")
    with files_no_larger_than(max(map(len, before.values())) // 3):
        outcome = cli(*command, "out/x", "--overwrite")
    assert outcome.status == 1 and "out/x" in outcome.err and "Make room" in outcome.err
    shutil.rmtree("out/x.unfinished", ignore_errors=True)
    assert contents("out") == before and names("out") == ["x"]


def test_a_sweep_that_got_nowhere_does_not_block_its_correction(cli, speech):
    assert "Every condition failed" in cli(*SWEEP, speech, "--input-size=999", "--out=s").err
    assert cli(*SWEEP, speech, "--out=s").status == 0 and names() == ["s"]


def test_a_sweep_is_not_taken_as_done_when_its_lexicon_source_changed(cli, speech):
    arguments = (*SWEEP, speech, "--lexicon-from", shutil.copy(speech, "adults.txt"), "--out=s")
    assert cli(*arguments).status == 0
    Path("adults.txt").write_text("they dog the ball\n")
    assert "different sweep" in cli(*arguments).err


@pytest.mark.parametrize("name", ["notes.txt", "tasks/notes.txt", "record.json"])
def test_a_sweep_leaves_alone_a_folder_that_only_has_its_name(cli, speech, name):
    (own := Path("study.unfinished", name)).parent.mkdir(parents=True)
    own.write_text("mine")
    assert "did not make it" in cli(*SWEEP, speech, "--out", "study").err
    assert own.read_text() == "mine"


def test_overwriting_keeps_what_was_edited(cli, speech, model):
    for edit in ("first", "second"):
        (model / "lexicon.csv").write_text(edit)
        outcome = cli(*TRAIN, speech, "--out", model, "--overwrite")
        assert "Your edited lexicon.csv is kept" in outcome.err
    kept = {file.name: file.read_text() for file in model.glob("*.edited*")}
    assert kept == {"lexicon.edited.csv": "first", "lexicon.edited-2.csv": "second"}


def test_overwriting_one_table_keeps_its_corrections(cli, speech):
    Path("codes.csv").write_text(mine := "text,finiteness\nhe go,non_finite\n")
    assert cli("score", speech, "--each", "--out", "codes.csv", "--overwrite").status == 0
    assert Path("codes.edited.csv").read_text() == mine
