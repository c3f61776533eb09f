from pathlib import Path

import polars as pl
import pytest

import mosaic
from mosaic.measures.finiteness import Finiteness
from tests.languages.helpers import classes, coded

NON, SIMPLE, COMPOUND = "non_finite", "simple_finite", "compound_finite"


@pytest.mark.parametrize(
    ("language", "text", "usual", "setting", "changed"),
    [
        ("en", "doesn't it", None, {"main_verb": False}, SIMPLE),
        ("en", "it will", None, {"conventions": 2005}, SIMPLE),
        ("en", "he has a ball", SIMPLE, {"subjects": "pronoun"}, SIMPLE),
        ("en", "mummy do it", NON, {"vocatives": "left-out"}, None),
        ("en", "the dog go there", NON, {"subjects": "pronoun"}, None),
        ("en", "go there", None, {"subjects": "optional"}, NON),
        ("en", "he going home", NON, {"progressives": "left-out"}, None),
        ("nl", "dat kan niet", SIMPLE, {"conventions": "2009"}, None),
        ("nl", "wij spelen", NON, {"plurals": "finite"}, SIMPLE),
        ("nl", "gaan ze slapen", NON, {"plurals": "finite"}, COMPOUND),
        ("nl", "toren bouwen", NON, {"plurals": "finite"}, NON),
        ("de", "wir spielen", NON, {"plurals": "left-out"}, None),
        ("nl", "pak de bal", SIMPLE, {"imperatives": "left-out"}, None),
        ("nl", "pak jij de bal", SIMPLE, {"imperatives": "left-out"}, SIMPLE),
        ("es", "ven aquí", SIMPLE, {"conventions": "2015"}, None),
        ("es", "a dormir", NON, {"marked_infinitives": "left-out"}, None),
        ("es", "vamos a dormir", COMPOUND, {"marked_infinitives": "left-out"}, COMPOUND),
    ],
)
def test_each_convention(language, text, usual, setting, changed):
    speech, lexicon = coded(language, [text])
    found = [Finiteness(each).labels(speech).item() for each in (lexicon, lexicon.under(setting))]
    assert found == [usual, changed]


@pytest.mark.parametrize(
    ("language", "text", "right"),
    [
        *(
            ("en", text, None)
            for text in (
                "is he comfy",
                "it's about shopping",
                "it's all clean",
                "the ball look",
                "we'll do a big one shall we",
                "he's at work",
            )
        ),
        ("en", "do she cry", COMPOUND),
        ("en", "he don't think", COMPOUND),
        ("en", "where'd she go", COMPOUND),
        ("en", "it got a wheel", "ambiguous"),
        ("en", "it thought that", "ambiguous"),
        ("en", "he want to read it", NON),
        ("es", "m'a comprado", COMPOUND),
        ("es", "se a caído", COMPOUND),
        ("es", "a ver a ver", None),
        ("es", "el mimo", None),
    ],
)
def test_what_only_looks_like_a_verb_or_like_none(language, text, right):
    assert classes(language, [text]) == [right]


def test_one_option_shows_the_rates_and_the_fit_under_each(cli, english):
    rows = cli("score", "example:en-child", "--each-convention", "--format", "json").rows
    by_name = {row["convention"]: row for row in rows}
    assert (
        by_name["subjects=pronoun"]["non_finite"]
        == mosaic.score("example:en-child", subjects="pronoun")["non_finite"][0]
    )
    assert "plurals=finite" not in by_name
    options = {"stages": 4, "measures": "finiteness"}
    table = mosaic.compare(english, "example:en-child", each_convention=True, **options).details[
        "conventions"
    ]
    alone = mosaic.compare(english, "example:en-child", main_verb=False, **options).fit
    assert table.filter(convention="main_verb=false")["rmse_model"].item() == alone["rmse"][0]


def test_a_training_keeps_its_conventions(tmp_path):
    model = mosaic.train("example:en", runs=8, subjects="pronoun")
    model.save(tmp_path / "model")
    assert mosaic.load(tmp_path / "model").runs.equals(model.runs)
    assert "third-singular pronoun" in (tmp_path / "model/report.html").read_text()


def test_a_blind_sheet_comes_back_as_agreement_and_as_codes_for_child_and_model(cli, english):
    child = "example:en-child"
    assert cli("finiteness", "sheet", child, "--net", english, "--mlu", 2, "--out", "s").status == 0
    sheet, key = pl.read_csv("s/sheet.csv"), pl.read_csv("s/key.csv")
    assert sheet.columns == ["id", "text", "finiteness"] and not sheet["finiteness"].count()
    assert key["source"].n_unique() == 3
    sheet.with_columns(finiteness=key["lexicon"]).write_csv("same.csv")
    sheet.with_columns(finiteness=key["lexicon"].replace(NON, SIMPLE)).write_csv("other.csv")
    rows = cli(
        "finiteness", "agreement", "same.csv", "other.csv", "s/key.csv", "--format", "json"
    ).rows
    assert rows[0]["kappa"] < rows[1]["kappa"] == rows[1]["alpha"] == 1
    plain, coded = (
        mosaic.compare(english, child, stages=3, measures="finiteness", codes=codes).table.filter(
            measure=NON
        )
        for codes in (None, Path("other.csv"))
    )
    assert all(coded[whose].sum() < plain[whose].sum() for whose in ("child", "model"))
