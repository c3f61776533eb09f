"""Damaged results and mistyped files give the right figures or a message, never a traceback."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import mosaic
from mosaic.determiners.counts import COLUMNS, read_counts
from mosaic.experiments.sweep.experiment_file import read_experiment
from tests.robustness.small import QUICK, SWEEP, contents

quickly = settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
ODD = st.sampled_from([None, "x", -1, 1e30, True, [], {}, [[1]], {"a": 1}])


def mutated(data, whole):
    """One value of a JSON document replaced or removed."""
    document = parent = json.loads(whole)
    while True:
        key = data.draw(
            st.sampled_from(list(parent) if type(parent) is dict else range(len(parent)))
        )
        if not (isinstance(parent[key], dict | list) and parent[key] and data.draw(st.booleans())):
            break
        parent = parent[key]
    if data.draw(st.booleans()):
        parent[key] = data.draw(ODD)
    else:
        del parent[key]
    return json.dumps(document).encode()


def damage(data, folder, files):
    """Restore the folder to `files`, but for one of them, whose name is returned."""
    for name, whole in files.items():
        (folder / name).write_bytes(whole)
    name = data.draw(st.sampled_from(sorted(files)) | st.just("record.json"))
    whole, how = files[name], data.draw(st.sampled_from(["cut", "flip", "remove"]))
    place = data.draw(st.integers(0, len(whole) - 1))
    if name == "record.json" and how != "cut":
        (folder / name).write_bytes(mutated(data, whole))
    elif how == "remove":
        (folder / name).unlink()
    else:
        rest = b"" if how == "cut" else bytes([whole[place] ^ 1]) + whole[place + 1 :]
        (folder / name).write_bytes(whole[:place] + rest)
    return name


def opened_files(folder):
    kept = (".json", ".npz", ".parquet", "lexicon.csv")
    return {name: whole for name, whole in contents(folder).items() if name.endswith(kept)}


def test_a_damaged_training_is_named(cli, model):
    files = opened_files(model)

    @quickly
    @given(st.data())
    def check(data):
        name = damage(data, model, files)
        outcome = cli("train", "--continue=model", "--runs=4", "--out=more", "--overwrite")
        if name == "record.json":
            assert outcome.status == 0 or "Error: model" in outcome.err
        else:
            assert name in outcome.err and (outcome.status == 1 or name == "lexicon.csv")

    check()


def test_a_damaged_sweep_gives_its_own_table_or_none(cli, speech):
    arguments = (*SWEEP, speech, "--out=s", "--format=json")
    rows, files = cli(*arguments).rows, opened_files("s")

    @quickly
    @given(st.data())
    def check(data):
        name = damage(data, Path("s"), files)
        outcome = cli(*arguments)
        if outcome.status or name != "record.json":
            assert "Error: s" in outcome.err
        else:
            assert outcome.rows == rows

    check()


def test_any_value_in_an_experiment_file_is_used_or_refused(speech, tmp_path):
    keys = ["input", "vary", "child", "learner", "out", "overwrite", "lexicon", "lexicon_from"]
    keys += ["language", "runs", "model", "speaker", "measures", "self", "experiment", "unknown"]
    values = ["true", "1.5", '"x"', '"~x"', '""', "[]", "[[1]]", "{links=3}", "2020-01-01", "“x”"]
    shutil.copy(speech, tmp_path)
    usual = {name: json.dumps(value) for name, value in QUICK.items()}
    usual |= {"input": '"speech.txt"', "vary": "{links=[1]}"}

    @settings(max_examples=160)
    @given(st.sampled_from(keys), st.sampled_from(values))
    def check(key, value):
        text = "".join(f"{name} = {each}\n" for name, each in (usual | {key: value}).items())
        (path := tmp_path / "e.toml").write_text(text, encoding="utf-8")
        try:
            runs = mosaic.sweep(vary={"overlap": [0.3]}, experiment=path, jobs=1).runs
        except mosaic.MosaicError:
            return
        assert set(runs["overlap"]) == {0.3}

    check()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('runs = 3\ninput = "C:\\Users\\leo.zip"', "line 2: write the path with forward"),
        ('input = "data\\new\\tom.zip"', "forward slashes"),
        ("input = “leo.zip”", "straight quotes"),
        ('overwrite = "no"', "overwrite = 'no' is not allowed"),
        ('[vary]\nlinks = [0, 1]\ninput = "leo.zip"', r"Move it above \[vary\]"),
    ],
)
def test_slips_in_an_experiment_file_are_named(tmp_path, text, cause):
    (path := tmp_path / "e.toml").write_text(text, encoding="utf-8")
    with pytest.raises(mosaic.MosaicError, match=f"e.toml.*{cause}"):
        read_experiment(path)


@pytest.mark.parametrize("typed", ["'data\\new.zip'", '"data\\\\new.zip" # not "a\\b"'])
def test_a_windows_path_that_toml_can_read_works_anywhere(tmp_path, typed):
    (tmp_path / "e.toml").write_text(f"input = {typed}")
    assert read_experiment(tmp_path / "e.toml")["input"] == tmp_path / "data" / "new.zip"


def test_counts_with_separators_are_read_only_where_they_have_one_meaning():
    def counts(noun, imputed):
        row = ("1", noun, "200", "90", "50", "20", imputed)
        return read_counts(pl.DataFrame([row], COLUMNS, orient="row"))["N_imputed"].item()

    assert counts("dog", "2\xa0000") == counts("dog", "2000.0") == 2000
    for noun, imputed, cause in [("dog", "2.000", "digits"), (None, "1", "noun is missing")]:
        with pytest.raises(mosaic.MosaicError, match=cause):
            counts(noun, imputed)
