"""Folders as mosaic wrote them, from the first 300 lines of `example:en`, which is invented.

Every later release must open them whole. Never write them again: a new format gets a new folder.
Each record has the settings. Figures and reports, which nothing opens, are left out.
"""

import json
import logging
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import mosaic
from mosaic.experiments import saved
from mosaic.experiments.sweep import store
from mosaic.experiments.sweep.result import Sweep

HERE = Path(__file__).parent
TRAININGS = ["train-1", "train-1-no-lexicon", "train-1-both-edges", "train-2"]


CODED = "^(non_finite|simple_finite|compound_finite|verbal).*$"
"""What a later release may code differently, when it scores the net anew."""


def assert_as_stored(table, path, but="none"):
    stored = pl.read_csv(path.read_bytes(), infer_schema=False).select(pl.exclude(but))
    assert len(stored)
    stored = stored.with_columns(
        pl.col(name) == "true" if table[name].dtype == pl.Boolean else pl.col(name).cast(kind)
        for name, kind in table.select(stored.columns).schema.items()
    )
    assert_frame_equal(table.select(stored.columns), stored, rel_tol=1e-9)


@pytest.mark.parametrize("name", TRAININGS)
def test_a_saved_training_gives_its_stored_figures(name, caplog):
    simulation = mosaic.load(HERE / name)
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]
    assert [len(each.speech) for each in simulation.inputs.values()] == [300]
    assert (simulation.cohort[0].input.lexicon is None) == name.endswith("no-lexicon")
    assert_as_stored(simulation.runs, HERE / name / "runs.csv")
    assert_as_stored(simulation.levels, HERE / name / "mlu.csv")


@pytest.mark.parametrize("name", TRAININGS)
def test_a_saved_training_speaks_and_trains_on(name):
    simulation = mosaic.load(HERE / name)
    last = simulation.runs.filter(replicate=1).row(-1, named=True)
    assert len(simulation.generate(most=None)) == last["utterances"] > 0
    further = simulation.continued(last["run"] + 1).runs
    assert_as_stored(further.filter(pl.col("run") <= last["run"]), HERE / name / "runs.csv", CODED)
    assert further["run"].max() == last["run"] + 1


def test_a_saved_learner_of_another_kind_opens():
    simulation = mosaic.load(HERE / "train-2-ngram")
    assert_as_stored(simulation.runs, HERE / "train-2-ngram" / "runs.csv")
    assert len(simulation.generate(most=None)) == simulation.runs["utterances"][-1]


@pytest.mark.parametrize("name", ["sweep-1", "sweep-2"])
def test_a_saved_sweep_gives_its_stored_tables(name):
    sweep = Sweep.read(folder := HERE / name)
    assert sweep.axes == ["links", "overlap"] and sweep.failures.is_empty()
    for name in ("runs", "stages", "fit", "ranking"):
        assert_as_stored(getattr(sweep, name), folder / f"{name}.csv")
    assert_as_stored(sweep.levels, folder / "mlu.csv")


def test_the_formats_of_today_are_among_them():
    records = [json.loads(path.read_bytes()) for path in HERE.glob("*/record.json")]
    kept = {(record["kind"], record["format"]) for record in records}
    assert {("train", saved.FORMAT), ("sweep", store.FORMAT)} <= kept
