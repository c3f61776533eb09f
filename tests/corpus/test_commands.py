import subprocess
import sys
import zipfile

import pytest

from mosaic.corpus import limits
from tests.corpus.samples import chat, write, write_zip

BODY = "*CHI:\tball .\n*CHI:\tball .\n*CHI:\ta big red ball .\n*CHI:\txxx .\n*MOT:\tIt’s a ball !"
LOGIN = "<!DOCTYPE html>\n<html><body>Please log in</body></html>"


def test_corpus(cli, tmp_path):
    write(tmp_path / "Ada" / "1.cha", chat(BODY))
    write(tmp_path / "Ada" / "2.cha", chat("*CHI:\tball .", child="CHI Child", age="2;6"))
    child, mother = cli("corpus", "Ada", "--format", "json").rows
    assert child == {
        **{"child": "Ada", "speaker": "CHI", "role": "Target_Child", "group": "child"},
        **{"transcripts": 2, "min_age": 24, "max_age": 30, "utterances": 4, "excluded": 1},
        **{"mlu": 2, "mlu_tokens": 1.75, "tagged": None, "reasons": "1 unintelligible"},
        **{"language": "eng", "child_evidence": "folder", "age_evidence": "header"},
    }
    assert (mother["role"], mother["mlu"]) == ("Mother", 3)
    each = cli("corpus", "Ada", "--by-transcript", "--speaker", "child", "--format", "json").rows
    assert [(row["file"], row["mlu"]) for row in each] == [("Ada/1.cha", 2.5), ("Ada/2.cha", 1)]


def test_extract(cli, tmp_path):
    write(tmp_path / "Ada" / "1.cha", chat(BODY))
    write(tmp_path / "Bo" / "1.cha", chat())
    assert cli("extract", "Ada").out == "it's a ball\n"
    outcome = cli("extract", "Ada", "Bo", "--child", "Ada", "--speaker", "child")
    assert outcome.out == "ball\nball\na big red ball\n"
    assert outcome.err.count("1 left out (1 unintelligible)") == 1
    assert "Pooling 2 children" in cli("extract", "Ada", "Bo").err


@pytest.mark.parametrize("style", ["lines", "table", "csv"])
def test_what_extract_prints_reads_back(cli, tmp_path, style):
    write(tmp_path / "Ada" / "1.cha", chat(BODY))
    printed = cli("extract", "Ada", "--speaker", "all", "--format", style).out
    write(tmp_path / "out.txt", printed)
    again = cli("extract", "out.txt", "--speaker", "all")
    assert again.out == "ball\nball\na big red ball\nit's a ball\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", None, "does not exist"),
        ("a.txt", " \n", "is empty"),
        ("a.cha", bytes(range(256)), "not a text file"),
        ("a.zip", LOGIN, "login page"),
        ("a.cha", LOGIN, "login page"),
        ("a.zip", b"PK\3\4 cut short", "not a whole zip"),
        ("a.cha", chat(""), "no utterances"),
        ("a.cha", chat("*CHI:\thi ."), "no caregiver speech"),
        ("a.txt", "look at the ball. " * 40, "line 1: the text is in very long lines"),
        ("a.txt", "Look. A ball! Is it red? It is.", "very long lines"),
        ("a.txt", '[{"text": "ball"}]', "--format csv"),
        ("a.txt", "{\\rtf1 ball}", "formatted document"),
        ("a.txt", "a ball\tAda\nthe cat\tAda\n", "has columns"),
        ("a.csv", "words\na ball\n", "no column named gloss or text"),
        ("a.csv", "text,age_months\nball,24\ncat,two\n", "line 3: 'two' is not an age"),
        ("a.csv", "text,age\nball,2.5\n", "years or months"),
        ("a.csv", "text,age\nball,91\ncat,183\n", "months or days"),
        ("a.csv", "text,by\na,Ann\nb,Bo\nc,Ann\nd,Bo\n", "the column by may say who speaks"),
        ("a.txt", "$ Child, Examiner\n+ CA: 2;3\nC he go.\n", "SALT"),
        ("a.csv", "gloss,token_order\nball,1\n", "a row for each word"),
    ],
)
def test_bad_input_names_the_file_and_the_cause(cli, tmp_path, name, content, message):
    if content is not None:
        write(tmp_path / name, content)
    outcome = cli("extract", name)
    assert (outcome.status, outcome.out) == (1, "")
    assert name in outcome.err
    assert message in outcome.err


def test_bad_zips(cli, tmp_path):
    write_zip(tmp_path / "none.zip", {"a.mp3": "x"})
    assert "holds no .cha" in cli("corpus", "none.zip").err
    path = write_zip(tmp_path / "bad.zip", {"a.cha": chat()})
    write(path, path.read_bytes()[:45] + b"damage" + path.read_bytes()[51:])
    assert "a.cha in bad.zip is damaged" in cli("corpus", "bad.zip").err


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_FILES", "MAX_UTTERANCES"])
def test_limits(cli, tmp_path, monkeypatch, limit):
    write_zip(tmp_path / "a.zip", {"1.cha": chat(), "2.cha": chat(BODY)})
    monkeypatch.setattr(limits, limit, 1)
    assert "past the limit" in cli("corpus", "a.zip").err


CAPPED = """
import resource, sys
import mosaic.corpus.overview, mosaic.cli.tables
from mosaic.cli.app import main
pages = int(open("/proc/self/statm").read().split()[0])
cap = pages * resource.getpagesize() + 200_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
sys.exit(main(["corpus", sys.argv[1]]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_a_zip_past_the_limit_is_refused_without_being_unpacked(tmp_path):
    path = tmp_path / "huge.zip"
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.cha", "w") as member,
    ):
        for _ in range(501):
            member.write(b"a" * 1_000_000)
    done = subprocess.run([sys.executable, "-c", CAPPED, path], capture_output=True, text=True)
    assert done.returncode == 1
    assert "501 MB, past the limit of 500 MB" in done.stderr


@pytest.mark.parametrize("command", ["corpus", "extract", "score", "lexicon"])
def test_out_writes_what_is_printed_in_a_form_that_excel_opens(cli, tmp_path, command):
    write(tmp_path / "Zoë" / "1.cha", chat("*CHI:\tcafé .\n*MOT:\ta café ."))
    assert cli(command, "Zoë", "--out", "t.csv").out == ""
    printed = cli(command, "Zoë", "--format", "csv").out
    assert (tmp_path / "t.csv").read_bytes() == printed.encode("utf-8-sig")
    assert "add --overwrite" in cli(command, "Zoë", "--out", "t.csv").err
    assert "is the input" in cli(command, "Zoë/1.cha", "--out", "Zoë/1.cha", "--overwrite").err


def test_extract_writes_lines_that_read_back(cli, tmp_path):
    cli("extract", write(tmp_path / "1.cha", chat("*MOT:\ta café .")), "--out", "lines.txt")
    assert cli("extract", "lines.txt").out == "a café\n"
