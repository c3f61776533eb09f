import io

import polars as pl
import pytest

from mosaic.corpus.reading import read_corpus
from mosaic.errors import MosaicError
from mosaic.measures.scoring import score, score_each
from mosaic.measures.settings import Staging
from mosaic.measures.stages import split_stages
from tests.languages.helpers import chat


@pytest.fixture
def abel(tmp_path):
    """File names and ages are in opposite orders."""
    early = ["*CHI: slapen .", "*CHI: slapen .", "*MOT: hij slaapt .", "*CHI: bal ."]
    late = ["*CHI: slapen .", "*CHI: hij valt nu .", "*CHI: ik wil de bal pakken ."]
    chat(tmp_path / "Abel/b.cha", *early, age="2;00.00")
    chat(tmp_path / "Abel/a.cha", *late, age="2;06.00")
    return tmp_path / "Abel"


@pytest.fixture(scope="module")
def example():
    return read_corpus("example:en-child")


def test_repeats_go_within_a_transcript_only(abel):
    row = score(abel).row(0, named=True)
    assert (row["utterances"], row["tokens"], row["verbal"]) == (5, 6, 4)
    assert (row["mlu"], row["mlu_tokens"]) == (11 / 5, 2)
    assert (row["non_finite"], row["simple_to_compound"]) == (0.5, 1)
    assert score(abel, one_set=True)["utterances"].item() == 4


@pytest.mark.parametrize("kind", ["transcripts", "ages", "mlu"])
def test_stages_follow_development(abel, kind):
    table = score(abel, stage_by=kind)
    assert table.select("age_months", "mlu", "non_finite").rows() == [(24, 1, 1), (30, 3, 1 / 3)]
    assert table["simple_to_compound"].to_list() == [None, 1]


@pytest.mark.parametrize("kind", ["slices", "transcripts", "ages", "mlu"])
def test_cutting_into_stages_changes_no_total(example, kind):
    def totals(table):
        sums = pl.col("utterances", "tokens", "verbal").sum()
        words, verbs = pl.col("mlu").dot("utterances"), pl.col("non_finite").dot("verbal")
        return table.select(sums, words, verbs).row(0)

    staged = score(example, stage_by=kind, stages=3)
    assert len(staged) == 3
    assert totals(staged) == pytest.approx(totals(score(example)))
    stages = split_stages(example.speech(None, "child"), Staging(stage_by=kind, stages=3))
    assert list(map(len, stages)) == staged["utterances"].to_list()


def test_text_without_ages_is_staged_in_file_order(tmp_path):
    (tmp_path / "a.txt").write_text("bal\nbeer\nhij valt\nhij slaapt\n")
    assert score(tmp_path / "a.txt", stages=2, stage_by="ages")["mlu"].to_list() == [1, 2]
    with pytest.raises(MosaicError, match="5 stages cannot be cut from 4"):
        score(tmp_path / "a.txt", stages=5)


def test_intervals_resample_transcripts(tmp_path):
    """Utterances alike within a transcript tell no more than one of them would."""
    for number in range(6):
        verb = "slapen" if number % 2 else "slaapt"
        lines = (f"*CHI: {'ja ' * (n + 30 * number)}{verb} ." for n in range(30))
        chat(tmp_path / f"{number}.cha", *lines)
    row = score(tmp_path).row(0, named=True)
    assert row["non_finite_low"] < 0.25 < row["non_finite"] < 0.75 < row["non_finite_high"]


def test_children_are_scored_apart_each_in_their_language(abel, cli):
    chat(abel.parent / "Eve/a.cha", "*CHI: he goes .", language="eng", name="Eve")
    outcome = cli("score", abel.parent, "--format", "json")
    assert {row["child"]: row["simple_finite"] for row in outcome.rows} == {"Abel": 0.25, "Eve": 1}
    assert "Pooling" not in outcome.err
    assert score(abel.parent, target_child="Eve")["simple_finite"].item() == 1
    pooled = score(abel.parent, pool=True).select("language", "simple_finite")
    assert pooled.rows() == [("nld", 0.25), ("eng", 1)]


def test_pooling_is_asked_for_and_said(abel, cli):
    chat(abel.parent / "Iris/a.cha", "*CHI: hij valt .", name="Iris")
    outcome = cli("score", abel.parent, "--pool", "--format", "json")
    assert [(row["child"], row["verbal"]) for row in outcome.rows] == [("Abel + Iris", 5)]
    assert "Pooling 2 children" in outcome.err
    assert "one child" in cli("score", abel.parent, "--pool", "--stages", 2).err


def test_each_gives_back_the_figures_and_takes_corrections(abel, cli):
    each = pl.read_csv(io.StringIO(cli("score", abel, "--each", "--format", "csv").out))
    assert each["utterance"].to_list() == [1, 2, 4, 1, 2, 3]
    assert each.filter(repeat=False, finiteness="non_finite").height == 2
    each.write_csv("same.csv")
    assert score(abel, codes="same.csv").equals(score(abel))
    late = (pl.col("text") == "slapen") & (pl.col("age_months") == 30)
    corrected = pl.when(late).then(pl.lit("Simple finite")).otherwise("finiteness")
    each.with_columns(finiteness=corrected).reverse().write_csv("mine.csv", separator=";")
    [row] = cli("score", abel, "--codes", "mine.csv", "--format", "json").rows
    assert (row["non_finite"], row["simple_finite"]) == (0.25, 0.5)


def test_codes_by_text_bring_in_subjectless_english(tmp_path):
    path = chat(tmp_path / "a.cha", "*CHI: go there .", "*CHI: he goes .", language="eng")
    (tmp_path / "codes.csv").write_text("text,finiteness\nGo there.,non-finite\n")
    coded = score_each(path, codes=tmp_path / "codes.csv")
    assert coded["finiteness"].to_list() == ["non_finite", "simple_finite"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("slapen,root infinitive", "line 2: 'root infinitive' is not a class"),
        ("slapen,non_finite\nslapen,ambiguous", "line 3: 'slapen' is listed again"),
        ("something else,non_finite", "No row of"),
    ],
)
def test_wrong_codes_are_refused(abel, tmp_path, rows, message):
    (tmp_path / "codes.csv").write_text(f"text,finiteness\n{rows}\n")
    with pytest.raises(MosaicError, match=message):
        score(abel, codes=tmp_path / "codes.csv")


def test_the_command_shows_more_measures_and_verbs(abel, cli):
    [row] = cli("score", abel, "--measures", "omission,tensed", "--format", "json").rows
    assert (row["subject_omission"], row["subject_omission_of"], row["tensed"]) == (0, 1, 0.25)
    verbs = cli("score", abel, "--per-verb", "--format", "json").rows
    assert (verbs[0]["lemma"], verbs[0]["uses"], verbs[0]["non_finite"]) == ("slapen", 2, 1)
    assert "non_finite_low" in cli("score", abel).out
