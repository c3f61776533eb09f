import numpy as np
import pytest

import mosaic
from mosaic.learners.chunk_based import ChunkBased, chunk_starts
from mosaic.learners.lexstat import Lexstat
from mosaic.learners.neural import Neural
from mosaic.speech import Speech
from tests.learners import chunk_oracle


@pytest.fixture(scope="module")
def speech():
    return mosaic.read_corpus("example:en").speech()


def test_chunks_are_the_oracles(speech):
    found = chunk_starts(speech.words, speech.offsets, len(speech.vocabulary))
    assert found.tolist() == chunk_oracle.chunk_starts(speech.rows())
    assert len(speech) < found.sum() < len(found)


@pytest.mark.parametrize("learner", [ChunkBased, Lexstat])
def test_it_is_a_learner(learner):
    mosaic.check_learner(learner)


@pytest.mark.parametrize("learner", [ChunkBased, Lexstat])
def test_words_are_ordered_by_earlier_input_only(learner):
    heard = Speech.from_texts(["he can go"] * 3 + ["go can he"] * 20)
    bags = Speech.from_texts(["can go he", "can he go", "zibo"])
    said = learner(heard, np.random.default_rng(0)).ordered(bags, np.array([3, 23, 23]))
    assert said.texts().to_list() == ["he can go", "go can he", "zibo"]


def test_the_neural_learner_learns_and_follows_its_seed():
    pytest.importorskip("torch")
    heard = Speech.from_texts(["he can go", "she fell down", "look"] * 20)
    first, second = (
        Neural(heard, np.random.default_rng(0), size=16, steps=150, utterances=200) for _ in "ab"
    )
    said = first.speak(1, 500, np.random.default_rng(0)).texts()
    assert said.is_in(heard.texts().implode()).mean() > 0.6
    assert first.output(1).texts().equals(second.output(1).texts())


def test_a_saved_rival_is_still_brought_to_the_childs_lengths(tmp_path):
    trained = mosaic.train("example:en", learner="lexstat")
    trained.save(tmp_path / "saved")
    first, second = (
        mosaic.compare(each, "example:en-child", stages=3, measures="finiteness").fit["rmse"][0]
        for each in (trained, tmp_path / "saved")
    )
    assert first == pytest.approx(second)
