import csv
import io

import networkx as nx
import polars as pl
import pytest

import mosaic
from mosaic.learners.mosaic import production


def test_the_output_at_a_run_is_the_one_in_the_table(cli, english):
    row = pl.read_csv(english / "runs.csv").row(9, named=True)
    rows = cli("generate", english, "--run", 10, "--max", "all", "--format", "json").rows
    assert len({each["text"] for each in rows}) == len(rows) == row["utterances"]
    assert sum(each["novel"] for each in rows) / len(rows) == pytest.approx(row["novel"])
    rote = {each["text"] for each in rows if not each["novel"]}
    for each in rows:
        assert each["source"] in rote if each["novel"] else each["source"] is None
        assert (each["source"] or each["text"]).split()[1:] == each["text"].split()[1:]


@pytest.mark.parametrize("style", ["json", "csv", "lines", "table"])
def test_printing_in_blocks_changes_no_row(cli, english, monkeypatch, style):
    arguments = ("generate", english, "--run", 5, "--max", "all", "--format", style)
    whole = cli(*arguments).out
    monkeypatch.setattr(production, "_BLOCK", 97)
    words = [line.split() for line in cli(*arguments).out.splitlines()]
    assert words[2:] == [line.split() for line in whole.splitlines()][2:]
    assert style == "table" or cli(*arguments).out == whole


def test_a_stated_sample_is_printed_by_default(cli, english):
    outcome = cli("generate", english, "--mlu", 3, "--links", "all", "--format", "csv")
    lengths = [len(row["text"].split()) for row in csv.DictReader(io.StringIO(outcome.out))]
    assert len(lengths) == 1000 and "uniform sample of 1,000" in outcome.err
    assert sum(lengths) / 1000 == pytest.approx(3, abs=0.15)


def test_an_empty_net_says_nothing(cli, english):
    assert cli("generate", english, "--run", 0, "--format", "json").rows == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--mlu", 9), "never comes within"),
        (("--run", 16), "0 to 15"),
        (("--run", 2, "--mlu", 2), "not both"),
        (("--replicate", 2), "no replicate 2"),
    ],
)
def test_a_moment_that_does_not_exist_is_refused(cli, english, arguments, cause):
    assert cause in cli("generate", english, *arguments).err


@pytest.fixture(scope="module")
def net(tmp_path_factory):
    path = tmp_path_factory.mktemp("net") / "input.txt"
    path.write_text("and he walks\nand she walks\nso he jumps\nso she jumps\nhe sings\n")
    return mosaic.inspect(mosaic.train(path, runs=5, saturation=1, language="en"))


def test_a_words_contexts_and_links(net):
    found = {
        (relation, word): (overlap, heard)
        for _, relation, word, overlap, heard in net.word("He").rows()
    }
    assert found == {
        ("linked", "she"): (pytest.approx(2 / 3), 10),
        **{("before", word): (None, 5) for word in ("and", "so")},
        **{("after", word): (None, 5) for word in ("walks", "jumps", "sings")},
    }
    with pytest.raises(mosaic.MosaicError, match="not in the input"):
        net.word("zebra")


@pytest.mark.parametrize(
    ("text", "produced", "reason"),
    [
        ("She sings.", True, "he is linked to she (overlap 0.67)"),
        ("he sings", True, "rote"),
        ("sings he", False, "no links"),
        ("he sings he sings he sings", False, "no links"),
        ("he flies", False, "'flies' is not in the input"),
    ],
)
def test_why_an_utterance_can_be_produced(net, text, produced, reason):
    (row,) = net.why(text).to_dicts()
    assert row["produced"] == produced and reason in row["reason"]


def test_classes_and_graphml(cli, english):
    outcome = cli("inspect", english, "--graphml", "links.graphml", "--format", "json")
    graph = nx.read_graphml("links.graphml")
    assert len(graph.edges) == pl.read_csv(english / "runs.csv")["links"][-1]
    assert sum(row["size"] for row in outcome.rows) == len(graph)
    assert outcome.rows[0]["purity"] > 0.8
    assert "exists" in cli("inspect", english, "--graphml", "links.graphml").err
