import pytest

from mosaic.corpus.reading import read_corpus
from mosaic.languages.mor import Morph, parse_item
from tests.corpus.samples import chat, write


@pytest.mark.parametrize(
    ("item", "morphs"),
    [
        ("v|go-3S", [("v", "go", ("3S",))]),
        ("verb|go-Fin-Ind-Pres-S3", [("verb", "go", ("Fin", "Ind", "Pres", "S3"))]),
        ("pro:sub|he~aux|be&3S", [("pro:sub", "he", ()), ("aux", "be", ("3S",))]),
        ("pro|ce$v|être&PRES&3s", [("pro", "ce", ()), ("v", "être", ("PRES", "3s"))]),
        ("V|heb-PRES", [("v", "heb", ("PRES",))]),
        ("n|perro&masc-PL=dog", [("n", "perro", ("masc", "PL"))]),
        ("n|+n|ice+n|cream-PL", [("n", "ice_cream", ("PL",))]),
        ("un#v|do-PASTP", [("v", "undo", ("PASTP",))]),
        ("adv|peut-être", [("adv", "peut-être", ())]),
        ("n|walk^v|walk", [("n", "walk", ())]),
        (".", []),
    ],
)
def test_items(item, morphs):
    assert parse_item(item) == tuple(Morph(*each) for each in morphs)


@pytest.mark.parametrize(
    ("main", "mor", "tags"),
    [
        ("<I go> [//] he's &uh here .", "pro|he~cop|be&3S adv|here .", "pro|he~cop|be&3S adv|here"),
        ("it 0is big .", "pro|it 0cop|is adj|big .", "pro|it adj|big"),
        ("it 0is big .", "pro|it adj|big .", "pro|it adj|big"),
        (
            "no ‡ go , Sam „ ok ?",
            "co|no beg|beg v|go cm|cm n|Sam end|end co|ok ?",
            "co|no v|go n|Sam co|ok",
        ),
        ("say “hi” +...", "v|say bq|bq co|hi eq|eq +...", "v|say co|hi"),
        ("gonna [: going to] go .", "part|go inf|to\n\tv|go .", "part|go~inf|to v|go"),
        ("gonna [: going to] go .", "part|go~inf|to v|go .", "part|go~inf|to v|go"),
        ("big red ball .", "adj|big n|ball .", None),
        ("gonna [: going to] go .", "v|go .", None),
    ],
)
def test_alignment_costs_tags_but_never_words(tmp_path, main, mor, tags):
    lines = read_corpus(write(tmp_path / "a.cha", chat(f"*CHI:\t{main}\n%mor:\t{mor}"))).lines
    assert lines["tags"][0] == tags
    assert lines["text"][0]
