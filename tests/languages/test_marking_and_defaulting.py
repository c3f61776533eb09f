import pytest

from mosaic.errors import MosaicError
from mosaic.languages.defaulting import default_forms
from mosaic.languages.third_singular import mark
from mosaic.measures.finiteness import Finiteness
from mosaic.measures.interface import figure
from mosaic.speech import Speech
from tests.languages.helpers import coded


def test_only_verbs_in_third_singular_contexts_are_marked():
    texts = ["does he go", "do you go", "i know she wants to go", "go away"]
    speech, lexicon = coded("en", texts)
    assert mark(speech, lexicon).texts().to_list() == [
        "does@3s he go@3s",
        "do you go",
        "i know she wants@3s to go@3s",
        "go away",
    ]


def test_marking_is_for_english():
    with pytest.raises(MosaicError, match="Dutch"):
        mark(*coded("nl", ["hij valt"]))


def test_marked_verbs_count_without_a_subject():
    _, lexicon = coded("en", ["go there", "goes", "can", "is big", "he swing"])
    output = Speech.from_texts(
        ["go@3s there", "swing@3s", "goes@3s there", "can go@3s", "go there", "is@3s big"]
    )
    tally = Finiteness(lexicon).in_marked_contexts(output)["non_finite_3s"]
    assert tally.value.tolist() == [True, True, False, False, False, False]
    assert figure(output, tally) == 0.5


def defaults(language, texts, window=2, **limits):
    return default_forms(*coded(language, texts), window, **limits)


def test_a_form_needs_enough_tokens_and_a_large_enough_share():
    assert defaults("en", ["you eat it"] * 4 + ["he eats it"]) == {"eats": "eat"}
    assert defaults("en", ["you eat it"] * 3 + ["he eats it"]) == {}
    assert defaults("en", ["you eat it"] * 3 + ["he eats it"] * 2) == {}


def test_an_infinitive_counts_only_with_its_auxiliary_outside_the_window():
    texts = ["he can not eat"] * 5 + ["he eats"]
    assert defaults("en", texts, window=2) == {"eats": "eat"}
    assert defaults("en", texts, window=3) == {}


def test_english_needs_a_pronoun_subject():
    assert defaults("en", ["eat now"] * 9 + ["he eats"]) == {}


def test_pasts_particles_and_auxiliaries_are_left_alone():
    texts = ["wil je dat maken"] * 9 + ["ik maak", "hij maakte", "als je het openmaakt"]
    assert defaults("nl", [*texts, *["wil je dat hebben"] * 9, "ik heb"]) == {"maak": "maken"}


def test_the_default_can_be_finite():
    assert defaults("es", ["no quiere"] * 6 + ["no quiero", "quería"]) == {"quiero": "quiere"}
