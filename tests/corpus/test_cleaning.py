import re

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mosaic.corpus.cleaning import Cleaning, clean
from mosaic.languages.language import find_language


def cleaned(tier, language="eng", **style):
    text, excluded = clean(pl.Series([tier]), Cleaning(**style), find_language(language)).row(0)
    return text or f"({excluded})"


@pytest.mark.parametrize(
    ("tier", "text"),
    [
        # Grammar is not mended, whether or not the error is coded.
        ("she run [: runs] [*] .", "she run"),
        ("she run [*] [: runs] .", "she run"),
        ("she run [: runs] .", "she run"),
        ("<she have [: has]> [*] it .", "she have it"),
        ("it falled [: fell] .", "it falled"),
        ("two mans [: men] .", "two mans"),
        ("me [: I] do it .", "me do it"),
        ("she want(s) it , he('s) jump(ing) , it close(d) .", "she want it he jump it close"),
        ("dat [: that's] mine .", "that mine"),
        ("she want-0s 0a 0*the 00it cup .", "she want cup"),
        ("she (is) here .", "she here"),
        ("a cat [:: hat] .", "a cat"),
        # Pronunciation is.
        ("ye(s) , thi(s) an(d) someth(ing) i(s) (a)bout .", "yes this and something is about"),
        ("wabbit [: rabbit] [* p:w] .", "rabbit"),
        ("dat [: that] [* 0is] big .", "that big"),
        ("ˈbɑʃəz@u [: Basha is] here .", "basha is here"),
        ("↫b-b↫ba:^by ↑go⇗ ⌈2 up ⌉2 .", "baby go up"),
        # A replacement never changes how many words were said.
        ("I'm gonna [: going to] go .", "i'm gonna go"),
        ("it won't [: willn't] .", "it won't"),
        # Retracing
        ("<I <can [/] can> [?] see> [//] look !", "look"),
        ("dis [: this] [/] dis [: this] one .", "this one"),
        ("<gonna [: going to]> [//] gonna [: going to] [/] go .", "go"),
        ("<a b> [<] [/] a (.) [/] a , [///] c .", "c"),
        ("<the dog> [>] barks [x 3] .", "the dog barks"),
        ("well [e] so .", "so"),
        ("<<he has> [/] he has> [//] she has one .", "she has one"),
        ("<I <want a> [/] want a> [//] give me juice .", "give me juice"),
        ("<<<a b> [/] a b> [>] c> [//] <<d> [?] e> [<] f .", "d e f"),
        # What was not said
        ("more milk. 0_2443", "more milk"),
        ("00:01:15 um more , uh , milk", "more milk"),
        ("it falls (the cup falls down) down", "it falls down"),
        ("*laughs* he <noise> goes {points} <|endoftext|>", "he goes"),
        ("he [unintelligible] there", "(unintelligible)"),
        ("he (inaudible 0:03) there", "(unintelligible)"),
        ("<UNK>", "(unintelligible)"),
        ("one two three . [+ mlue]", "(marked [+ mlue])"),
        ("yeah . [+ bch]", "yeah"),
        ("where'd [: did] he go ?", "where'd he go"),
        ("zibo@u [: x@n] .", "zibo"),
        # Markers, old and new
        ("+< &-uh &~ba &*MOT:yeah eh@fp so # go (1.5) on +...", "so go on"),
        ("[- spa] hola@s:spa „ b@l ‡ ok . \x1510_20\x15", "hola b ok"),
        (
            "ice+cream , Ice_Cream , yo-yo , dog-s , Tom-'s -?",
            "ice_cream ice_cream yo-yo dogs tom's",
        ),
        ("look [= xxx] &xx , exxon awww .", "look exxon awww"),
        # Typed text
        ("“Yes,please!” she said—‘it’s John’s…’", "yes please she said it's john's"),
        ("’t Is z'n 'bal' (niet die).", "'t is z'n bal"),
        ("¿Qué? 3.5, 10 or 007", "qué 35 10 or 007"),
        # Left out
        ("a yyy .", "(unintelligible)"),
        ("XXX.", "(unintelligible)"),
        ("xxxtjes .", "(unintelligible)"),
        ("<xx> [/] go .", "(unintelligible)"),
        ("www .", "(untranscribed)"),
        ("&=laughs .", "(no words)"),
        ("", "(no words)"),
        pytest.param("la " * 201, "(too long)", id="many words"),
        pytest.param("<" * 100_000, "(too long)", id="many signs"),
    ],
)
def test_tiers(tier, text):
    assert cleaned(tier) == text


@pytest.mark.parametrize(
    ("language", "tier", "text"),
    [
        ("nld", "hij loop(t) nie(t) , we lope(n) ev(en) .", "hij loop niet we lopen even"),
        ("nld", "papa lopen [: loopt] , lope [: lopen] .", "papa lopen lopen"),
        ("deu", "er machen [: macht] nich(t) , komm(t) .", "er machen nicht komm"),
        ("spa", "vamo(s) a hace(r) lo(s) totos [: rotos] .", "vamos a hace lo rotos"),
        ("spa", "nene comer [: come] .", "nene comer"),
        ("fra", "i(l)s mett(re) tomber [: tombe] .", "ils mettre tomber"),
    ],
)
def test_what_is_an_inflection_depends_on_the_language(language, tier, text):
    assert cleaned(tier, language) == text


AS_SAID = {
    "eng": "kiss>kisses carry>carries cry>cries swim>swam swam>swim go>went lie>lay is>are is>has "
    "tiss>kisses fawl>falls eats>ate mice>mouse him>he my>I we>we're he>he's do>does put>putting "
    "a>is run(ning) kiss(es) cr(ies) wan(ts) stop(ped) do(es) shoe(s) let('s)",
    "nld": "lezen>leest geven>geeft lopen>loopt leest>lezen sape>slaapt zijn>is de>het gaan>ging "
    "geloopt>gelopen ga(at) sta(at) pak(ken) lees(t) (ge)maakt",
    "deu": "laufen>läuft essen>isst sein>ist geht>gehen der>den gehte>ging geh(t) läuf(t) ein(e)",
    "spa": "dormir>duerme ir>va tener>tiene ponío>puesto es>está pincha(n) come(r) un(a)",
    "fra": "dormir>dort partir>part boire>boit manger>mange lire>lit tombé>tombe le>la "
    "e>c'est mange(r) prend(re)",
    "swe": "sova>sover hoppa(r)",
}
MENDED = {
    "eng": "dat>that wabbit>rabbit doin>doing fink>think des>does wan(t) i(s) goin(g) (s)he",
    "nld": "lope>lopen sapen>slapen fiets>fiets nie(t) da(t) pakke(n)",
    "deu": "nich(t) jetz(t) tommt>kommt",
    "spa": "tere>quiere bobo>globo e(s) quita(d)o",
    "fra": "d(e) mett(re) i(l) pouper>couper",
    "swe": "tover>sover s(o)va",
}


@pytest.mark.parametrize(
    ("language", "note", "mended"),
    [
        (language, note, notes is MENDED)
        for notes in (AS_SAID, MENDED)
        for language in notes
        for note in notes[language].split()
    ],
)
def test_a_note_mends_sounds_and_never_grammar(language, note, mended):
    said, _, meant = note.partition(">")
    tier = f"{said} [: {meant}]" if meant else said
    whole, short = meant or re.sub("[()]", "", said), re.sub(r"\(.*\)", "", said)
    assert cleaned(tier, language) == (whole if mended else short)


def test_a_filler_of_one_language_is_a_word_of_another():
    assert cleaned("um acht uh", "deu") == "um acht"


@pytest.mark.parametrize(
    ("flag", "text"),
    [
        ("keep_retracings", "he he go sam gonna"),
        ("keep_fillers", "um he go sam gonna"),
        ("apply_replacements", "he goes sam going to"),
        ("keep_case", "he go Sam gonna"),
        ("keep_punctuation", "he go , sam gonna ?"),
    ],
)
def test_other_conventions(flag, text):
    assert cleaned("&-um he [/] he go(es) , Sam gonna [: going to] ?", **{flag: True}) == text


def test_the_shared_cases(shared):
    cases = pl.read_csv(shared / "cases" / "cleaning.tsv", separator="\t", quote_char=None)
    found = clean(cases["main_tier"], language=find_language("en"))["text"].fill_null("(left out)")
    assert found.to_list() == cases["result"].to_list()


words = st.from_regex(r"[a-té]{1,6}('[st])?", fullmatch=True)
DRESSES = [
    *("{}", "{}:", "{}@c", "{},", "“{}”", "{} [?]", "<{}> [>]", "{} (.)", "&uh {}", "0it {}"),
    *("no [/] {}", "<no no> [//] {}", "{} [= a <b> c]", "{} [: zz] [*]", "{} &=coughs", "{} [x 2]"),
]


@given(st.lists(st.tuples(words, st.sampled_from(DRESSES)), min_size=1, max_size=8))
def test_marks_never_change_the_words(pairs):
    tier = " ".join(dress.format(word) for word, dress in pairs) + " ."
    assert cleaned(tier) == " ".join(word for word, _ in pairs)


PIECES = [*"ab0xé <>[]()/:*&@+-_'.,?#\t", "[/]", "[: ", "[*]", "(s)", "\x15", "\ue000", "İ"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), max_size=30))
def test_any_tier_is_kept_or_counted_and_cleaning_twice_changes_nothing(tiers):
    once = clean(pl.Series(tiers, dtype=pl.String))
    assert once["text"].count() + once["excluded"].count() == len(tiers)
    kept = once["text"].drop_nulls()
    assert clean(kept)["text"].to_list() == kept.to_list()
