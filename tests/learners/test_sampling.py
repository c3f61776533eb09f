from collections import Counter

import numpy as np
import polars as pl
import pytest
from scipy import stats

from mosaic.errors import MosaicError
from mosaic.measures.interface import Tally, figure, sampling_error, total, total_error
from tests.learners.helpers import trained


def zipfian(count, words, seed=1):
    rng = np.random.default_rng(seed)
    chances = 1 / np.arange(1, words + 1)
    draw = lambda size: rng.choice(words, size, p=chances / chances.sum())  # noqa: E731
    return [" ".join(f"w{word}" for word in draw(size)) for size in rng.integers(1, 6, count)]


@pytest.mark.parametrize("links", [1, 2, "all"])
def test_sampled_figures_agree_with_enumeration_within_their_errors(links):
    learner = trained(zipfian(250, 40), 5, links=links, overlap=0.35, exact_limit=10**7)
    exact = learner.output(learner.end)
    sampler = learner.producing(exact_limit=0, draws=400).production(learner.end)
    assert not exact.sampled

    scores = []
    for seed in range(120):
        sample = sampler.speech(np.random.default_rng(seed))
        ones = np.ones(len(sample))
        mlu = Tally(sample.lengths, ones)
        scores.append(
            [
                (figure(sample, mlu) - exact.lengths.mean()) / sampling_error(sample, mlu),
                (total(sample, ones) - len(exact)) / total_error(sample, ones),
            ]
        )
    assert np.abs(np.mean(scores, axis=0)).max() < 0.35
    assert np.std(scores, axis=0) == pytest.approx([1, 1], abs=0.2)


def test_a_printed_sample_is_uniform_over_distinct_utterances():
    learner = trained(zipfian(40, 12), 4, links="all", link_length=3, overlap=0.3)
    output = learner.production(learner.end)
    everything = pl.concat(output.listing())["text"]
    assert len(everything) > 200
    rng, seen = np.random.default_rng(0), Counter()
    for _ in range(100):
        sample = output.sample(50, rng)["text"]
        assert sample.n_unique() == 50
        seen.update(sample)
    assert set(seen) <= set(everything)
    assert stats.chisquare([seen[text] for text in everything]).pvalue > 0.001


def test_an_astronomical_output_is_sampled_but_not_listed():
    lines = [" ".join(zipfian(8, 60, seed)) for seed in range(150)]
    learner = trained(lines, 25, links="all", link_length="all", overlap=0.05, draws=100)
    output = learner.production(learner.end)
    assert output.speech(np.random.default_rng(0)).weights.sum() > 2.0**63
    with pytest.raises(MosaicError, match="--max"):
        next(output.listing())


FRAMES = ["see a dog", "see the dog", "pat a cat", "pat the cat"]


def share_of_the(speech):
    texts = speech.texts().filter(speech.texts().str.contains(r"^(a|the) cow$"))
    return (texts == "the cow").mean()


def test_speaking_follows_how_often_phrases_ended_the_input():
    learner = trained(["hello"] * 9 + ["bye"], 3)
    spoken = learner.speak(learner.end, 4000, np.random.default_rng(0))
    assert (spoken.texts() == "hello").mean() == pytest.approx(0.9, abs=0.02)


@pytest.mark.parametrize(
    ("changes", "share"),
    [
        # "the" has 2 tokens and overlap 2/3 against 3 tokens of "a" itself.
        ({}, (2 * 2 / 3) / (2 * 2 / 3 + 3)),
        ({"speaking": "fixed", "replacement_chance": 0.6}, 0.6),
        ({"links": 0}, 0),
    ],
)
def test_speaking_replaces_words_by_the_rule_chosen(changes, share):
    learner = trained([*FRAMES, "a cow"], 4, **changes)
    spoken = learner.speak(learner.end, 60_000, np.random.default_rng(0))
    assert share_of_the(spoken) == pytest.approx(share, abs=0.025)


def test_speaking_keeps_within_the_output():
    learner = trained(zipfian(80, 15), 4, links=2, overlap=0.3)
    spoken = learner.speak(learner.end, 3000, np.random.default_rng(0))
    assert spoken.about["replaced"].max() == 2
    assert set(spoken.texts()) <= set(learner.output(learner.end).texts())
