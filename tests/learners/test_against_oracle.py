import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mosaic.learners.mosaic.net import NEVER
from tests.learners.helpers import phrases, said, trained
from tests.learners.oracle import Oracle

utterances = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=5).map(" ".join)
corpora = st.lists(utterances, min_size=6, max_size=20)
learning = st.fixed_dictionaries(
    {
        "sample": st.sampled_from(["all", 5, 1000]),
        "saturation": st.sampled_from([1, 10, 60, 200]),
        "end_bias": st.sampled_from([0, 0.5, 1]),
        "root_size": st.sampled_from([1, 7.5]),
        "count_preceding": st.booleans(),
        "count_markers": st.booleans(),
        "mark_at_once": st.booleans(),
        "midpoint": st.sampled_from([0, 1.5]),
        "slope": st.sampled_from([0.5, 1]),
        "distance_power": st.sampled_from([0.5, 1]),
        "certain_association": st.booleans(),
        "left_handicap": st.sampled_from([0, 2]),
    }
)
production = st.fixed_dictionaries(
    {
        "links": st.sampled_from([1, 2, "all", 0]),
        "link_position": st.sampled_from(["auto", "first", "any"]),
        "link_length": st.sampled_from(["all", 2, 4]),
        "overlap": st.sampled_from([0.2, 0, 1 / 3, 0.5]),
        "overlap_measure": st.sampled_from(["jaccard", "smaller"]),
        "min_shared": st.integers(1, 2),
        "chunking": st.sampled_from([None, 4, 12]),
    }
)
each_rule = pytest.mark.parametrize("edges", ["none", "right", "both"])


def oracle_for(learner, lines, runs):
    oracle = Oracle([tuple(line.split()) for line in lines], learner.settings, learner.seed)
    for _ in range(runs):
        oracle.run()
    return oracle


def joined(utterances):
    return sorted(" ".join(words) for words in utterances)


@each_rule
@given(corpora, learning, st.integers(1, 6), st.integers(0, 99))
def test_the_same_net_grows_from_the_same_random_numbers(edges, lines, rule, runs, seed):
    learner = trained(lines, runs, seed, edges=edges, **rule)
    oracle = oracle_for(learner, lines, runs)
    assert phrases(learner) == {
        phrase: (born, oracle.marked.get(phrase, NEVER)) for phrase, born in oracle.born.items()
    }
    assert learner.counts(learner.end)["size"] == round(oracle.size)


@each_rule
@settings(max_examples=70)
@given(corpora, learning, production, st.integers(2, 5))
def test_an_earlier_moment_gives_the_same_output_set(edges, lines, rule, limits, runs):
    learner = trained(lines, runs + 1, edges=edges, **rule, **limits)
    oracle, moment = oracle_for(learner, lines, runs), learner.checkpoints[-2]
    output = learner.output(moment)
    assert said(output, novel=False) == joined(oracle.rote())
    assert said(output, novel=True) == joined(oracle.novel())

    listed = pl.concat(learner.production(moment).listing())
    assert sorted(listed["text"]) == sorted(output.texts())
    links, chunks = oracle.links(), oracle.chunks()
    for text, _, source in listed.filter("novel").iter_rows():
        assert tuple(source.split()) in oracle.marked or edges == "both"
        assert tuple(text.split()) in oracle.variants(tuple(source.split()), links, chunks)


@settings(max_examples=60)
@given(corpora, learning, production, st.integers(2, 5), st.sampled_from([0, 0.3, 0.6]))
def test_maturation_gives_the_same_output_set(lines, rule, limits, runs, finality):
    maturation = {"mature_from": 1.2, "fragments_until": 2.2, "telegraphic_until": 3}
    weak = {"weak_finality": finality, "weak_frequency": 0.15}
    learner = trained(lines, runs + 1, **rule, **limits, **maturation, **weak)
    oracle, output = oracle_for(learner, lines, runs), learner.output(learner.checkpoints[-2])
    assert said(output, novel=False) == joined(oracle.rote())
    assert said(output, novel=True) == joined(oracle.novel())


@each_rule
@settings(max_examples=30)
@given(corpora, learning, st.integers(1, 3), st.integers(1, 3))
def test_continuing_equals_an_unbroken_run(edges, lines, rule, first, more):
    resumed = trained(lines, first, edges=edges, **rule).trained(more)
    unbroken = trained(lines, first + more, edges=edges, **rule)
    assert phrases(resumed) == phrases(unbroken)
    assert np.array_equal(resumed.net.order, unbroken.net.order)


@settings(max_examples=30)
@given(corpora, st.sampled_from(["all", 5]), st.floats(0, 1))
def test_the_input_heard_by_any_moment_is_recalled(lines, sample, share):
    learner = trained(lines, 3, sample=sample)
    moment = round(share * learner.end)
    heard = learner.heard(moment)
    tokens = np.repeat(heard.texts().to_numpy(), heard.weights.astype(int))
    assert sorted(tokens) == joined(oracle_for(learner, lines, 3).heard[:moment])
