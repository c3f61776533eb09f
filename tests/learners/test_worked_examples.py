"""The two examples that Freudenthal, Pine and Gobet (2003) walk through."""

from tests.learners.helpers import phrases, said, trained


def test_a_new_three_word_utterance_takes_three_passes():
    learner = trained(["he walked home"], 3)
    words = {("he",), ("walked",), ("home",)}
    pairs = {("he", "walked"), ("walked", "home")}
    assert set(phrases(learner, 1)) == words
    assert set(phrases(learner, 2)) == words | pairs
    assert set(phrases(learner, 3)) == words | pairs | {("he", "walked", "home")}


def test_a_link_between_he_and_she_gives_she_sings():
    shared = ["and he walks", "and she walks", "so he jumps", "so she jumps"]
    learner = trained([*shared, "he sings"], 5)
    assert "he sings" in said(learner.output(learner.end), novel=False)
    assert said(learner.output(learner.end), novel=True) == ["she sings"]
    assert said(learner.producing(links=0).output(learner.end), novel=True) == []
