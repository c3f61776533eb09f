import pytest

from mosaic.corpus.reading import read_corpus
from mosaic.corpus.selection import Selection
from mosaic.errors import MosaicError
from tests.corpus.samples import chat, write

FIRST = """*MAR:\tsee the red ball ?
*CHI:\tred ball .
*CHI:\tred ball .
*SIS:\tmine !
*CHI:\tmy ball . [+ IMIT]
*INV:\tballs +...
*CHI:\tball .
*CHI:\trow your boat . [+ R]
*CHI:\twhere +/? \x151_2\x15"""


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus") / "Ada"
    others = "MAR Mother, SIS Sister, INV Investigator, OMA Grandmother"
    write(folder / "1.cha", chat(FIRST, others=others))
    write(folder / "2.cha", chat("*OMA:\twhere .\n*CHI:\tthere .", others=others, age="2;6.15"))
    return read_corpus(folder)


@pytest.mark.parametrize(
    ("speaker", "codes"),
    [
        ((), "MAR OMA"),
        ("child", "CHI"),
        ("adults", "INV MAR OMA"),
        ("all", "CHI INV MAR OMA SIS"),
        ("caregivers,sis", "MAR OMA SIS"),
        ("mother", "MAR"),
    ],
)
def test_speakers(corpus, speaker, codes):
    assert sorted(set(corpus.speech(Selection(speaker=speaker)).about["speaker"])) == codes.split()


@pytest.mark.parametrize(
    ("ages", "text"),
    [({"max_age": 24}, "see the red ball"), ({"min_age": "2;6.15", "max_age": "2;6.15"}, "where")],
)
def test_age_bounds_are_included(corpus, ages, text):
    assert corpus.speech(Selection(**ages)).texts().to_list() == [text]


def test_kinds(corpus):
    kinds = corpus.lines["kind"].gather([0, 1, 3, 5, 8]).to_list()
    assert kinds == ["question", "declarative", "imperative", None, "question"]


def test_what_is_left_out_on_request_is_counted(corpus):
    chosen = corpus.select(Selection(leave_out="imitations,routines,questions"), "child")
    reasons = ["imitation", None, "imitation", None, "routine", "question", None]
    assert chosen.lines["excluded"].to_list() == reasons
    assert chosen.speech().texts().to_list() == ["red ball", "ball", "there"]


def test_rows_lead_back_to_the_lines(corpus):
    speech = corpus.speech(None, "child")
    assert corpus.lines["text"].gather(speech.about["row"]).to_list() == speech.texts().to_list()


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({"speaker": "MOT"}, r"no speaker 'MOT'.*CHI \(Target_Child\), MAR \(Mother\)"),
        ({"target_child": "Bo"}, "no child 'Bo'.*Found: Ada"),
        ({"min_age": 40}, "from 24.0 to 30.49 months"),
        ({"min_age": 30, "max_age": 20}, "is above"),
        ({"speaker": "MAR", "leave_out": "questions"}, r"left out \(1 question\)"),
        ({"min_age": 2.5}, "years or months. Write '2;6'"),
        ({"max_age": "0;6"}, "from 24.0 to 30.49 months"),
        ({"leave_out": "songs"}, "imitations"),
    ],
)
def test_a_selection_that_leaves_nothing_says_what_there_is(corpus, selection, message):
    with pytest.raises(MosaicError, match=message):
        corpus.speech(Selection(**selection))


def test_unlabelled_text_is_anyones_but_has_no_ages(tmp_path):
    corpus = read_corpus(write(tmp_path / "a.txt", "a ball\n"))
    assert len(corpus.speech(None, "child")) == len(corpus.speech()) == 1
    with pytest.raises(MosaicError, match="no ages"):
        corpus.speech(Selection(min_age=20))
