"""The benchmark's headline must answer to structure, and to nothing else."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

import mosaic
from mosaic.corpus.lexicons import lexicon_for
from mosaic.learners.baselines import Caregivers
from mosaic.measures import detectability
from mosaic.measures.detectability import Detectability
from mosaic.measures.likeness import Lengths, Recall, WordFrequencies
from mosaic.measures.words import DeterminerProvision
from mosaic.speech import Speech
from tests.languages.helpers import coded


@pytest.fixture(scope="module", params=["invented", "real"])
def halves(request):
    path = "example:en"
    if request.param == "real":
        path = request.getfixturevalue("shared") / "data/english/Manchester-Becky.zip"
    corpus = mosaic.read_corpus(path)
    speech = corpus.speech().distinct()
    order = np.random.default_rng(0).permutation(len(speech))
    return speech.take(order[::2]), speech.take(order[1::2]), lexicon_for(corpus, speech)


def area(child, other, lexicon, seeds=3):
    measure = Detectability(lexicon)
    found = [measure.beside(child, other, None, np.random.default_rng(n)) for n in range(seeds)]
    return np.mean(found)


def without_determiners(speech, share, rng):
    texts = speech.texts()
    dropped = texts.str.replace_all(r"\b(the|a|an|your|my) ", "")
    return Speech.from_texts(np.where(rng.random(len(texts)) < share, dropped, texts).tolist())


def partly_shuffled(speech, share, rng):
    chosen = (rng.random(len(speech)) < share)[speech.utterance_of_word]
    return replace(speech, words=np.where(chosen, speech.shuffled(rng).words, speech.words))


def test_two_halves_cannot_be_told_apart(halves):
    assert area(*halves) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("damage", [without_determiners, partly_shuffled])
def test_it_rises_with_damage(halves, damage):
    child, other, lexicon = halves
    rng = np.random.default_rng(0)
    found = [area(child, damage(other, share, rng), lexicon) for share in (0, 0.5, 0.75, 1)]
    assert (np.diff(found) > 0.01).all()


def test_it_does_not_move_with_the_size_or_the_lengths_of_the_output(halves):
    child, other, lexicon = halves
    rng = np.random.default_rng(0)
    other = partly_shuffled(other, 0.6, rng)
    smaller = other.take(rng.permutation(len(other))[:2500])
    shorter = replace(other, weights=0.3**other.lengths)
    whole = area(child, other, lexicon, 5)
    assert area(child, smaller, lexicon, 5) == pytest.approx(whole, abs=0.025)
    assert area(child, shorter, lexicon, 5) == pytest.approx(whole, abs=0.025)


def test_a_learner_that_says_little_gets_no_score(halves):
    child, other, lexicon = halves
    few = other.take(np.arange(300))
    assert Detectability(lexicon).beside(child, few, None, np.random.default_rng(0)) is None


def test_the_patterns_name_the_damage(halves):
    child, other, lexicon = halves
    rng = np.random.default_rng(0)
    other = without_determiners(other, 1, rng)
    first = Detectability(lexicon).details(child, other, child, 1, rng)["patterns"][0]
    assert "determiner" in first["pattern"] and first["child"] > first["learner"]
    assert first["child_example"] in child.texts()


def test_the_regression_is_scikit_learns():
    models = pytest.importorskip("sklearn.linear_model")
    metrics = pytest.importorskip("sklearn.metrics")
    rng = np.random.default_rng(0)
    counts = rng.poisson(0.3, (600, 20)).astype(float)
    labels = counts[:, 0] - counts[:, 1] + rng.normal(size=600) > 0
    ours = detectability._fitted(sparse.csr_array(counts), labels, np.ones((600, 1), bool))[:, 0]
    theirs = models.LogisticRegression(fit_intercept=False).fit(counts, labels).coef_[0]
    assert ours == pytest.approx(theirs, abs=0.03)
    tied = counts[:, 0]
    assert detectability._area_under_curve(tied, labels) == pytest.approx(
        metrics.roc_auc_score(labels, tied)
    )


@pytest.mark.parametrize(
    ("measure", "same", "apart"), [(Lengths, 0, 1), (WordFrequencies, 0, 1), (Recall, 1, 0)]
)
def test_the_ends_of_each_scale(measure, same, apart):
    child, lexicon = coded("en", ["he go", "she fall", "he go"])
    rng = np.random.default_rng(0)
    found = [
        measure(lexicon).beside(child, other, Caregivers(other, rng), rng)
        for other in (child, Speech.from_texts(["look at that"]))
    ]
    assert found == pytest.approx([same, apart], abs=1e-6)


def test_determiner_provision():
    speech, lexicon = coded("en", ["want the big ball", "two cars", "want cake", "he go"])
    value, base = DeterminerProvision(lexicon)(speech)["determiner_provision"]
    assert (value.tolist(), base.tolist()) == ([1, 1, 0, 0], [1, 1, 1, 0])
