import csv
import re
import unicodedata
import zipfile

import pytest

from mosaic.corpus.overview import describe_corpus
from mosaic.corpus.reading import read_corpus

CHILDREN = {
    "english/Brown.zip": ["Adam", "Eve", "Sarah"],
    **{
        f"english/Manchester-{name}.zip": [name]
        for name in ("Anne", "Aran", "Becky", "Carl", "John", "Liz", "Warren")
    },
    "english/Providence-Naima.zip": ["Naima"],
    "french/Lyon-Anais.zip": ["Anais"],
    "french/Lyon-Theotime.zip": ["Tim"],
    "spanish/Aguirre-Magin.zip": ["Magin"],
    "spanish/OreaPine-Juan.zip": ["Juan"],
    "dutch/laura29.cha": ["Laura"],
    "dutch/matthijs-excerpt.cha": ["Matthijs"],
    "dutch/matthijs-excerpt-mor.cha": ["Matthijs"],
    "formats/testchat-good.zip": None,
    "formats/chatter-reference.zip": None,
}


COPIES = ("Juan/20529.cha", "good/lazygembg.cha", "good/lazygemwords.cha")
"""Each repeats the utterances of another file."""


def texts_of(path):
    if path.suffix != ".zip":
        return [path.read_text("utf-8")]
    with zipfile.ZipFile(path) as archive:
        names = (name for name in archive.namelist() if not name.endswith(COPIES))
        return [archive.read(name).decode() for name in names if name.endswith(".cha")]


def squeezed(*cells):
    return unicodedata.normalize("NFC", "".join("|".join(cell or "" for cell in cells).split()))


@pytest.mark.parametrize("name", CHILDREN)
def test_chat_has_the_tiers_that_pylangacq_finds(shared, name):
    pylangacq = pytest.importorskip("pylangacq")
    corpus, texts = read_corpus(shared / "data" / name), texts_of(shared / "data" / name)
    lines = corpus.lines
    main_tiers = sum(len(re.findall(r"(?m)^\*", text)) for text in texts)
    assert lines["text"].count() + lines["excluded"].count() == main_tiers
    assert CHILDREN[name] in (corpus.children, None)
    assert lines["tags"].count() >= 0.98 * lines.drop_nulls(["text", "mor"]).height

    # An indented %xtst is a tier of its own to us, and part of the utterance to pylangacq.
    texts = [text.replace("\n\t %", "\n%") for text in texts]
    theirs = []
    for each in pylangacq.CHAT.from_strs(texts, strict=False, mor_tier=None).utterances():
        if tiers := each.tiers:
            mor = tiers.get("%mor") or tiers.get("%xmor") or tiers.get("%trn")
            theirs.append(squeezed(each.participant, tiers[each.participant], mor))
    ours = [squeezed(*row) for row in lines.select("speaker", "main", "mor").rows()]
    assert set(ours) ^ set(theirs) == set()
    assert len(ours) == len(theirs)


@pytest.mark.parametrize(
    "name",
    [
        *("german/leo-adults.txt", "german/leo-child.txt", "dutch/van-kampen-mixed.txt"),
        *("formats/childes-db-sachs.csv", "formats/childes-db-bloom73.csv"),
    ],
)
def test_every_line_of_text_and_exports_is_counted(shared, name):
    path = shared / "data" / name
    with path.open(encoding="utf-8") as file:
        count = sum(1 for _ in (csv.DictReader(file) if path.suffix == ".csv" else file))
    table = describe_corpus(path)
    assert table["utterances"].sum() + table["excluded"].sum() == count


def test_the_speakers_case(shared):
    corpus = read_corpus(shared / "cases" / "speakers.cha")
    child = describe_corpus(corpus, speaker="child").select("child", "min_age", "utterances", "mlu")
    assert child.rows() == [("TOM", 30, 2, 2.5)]
    assert len(corpus.speech()) == 2
