import pytest
from hypothesis import given
from hypothesis import strategies as st

from mosaic.errors import MosaicError
from mosaic.files.text import decode, read_text


@given(
    st.text("aZ .'\néëñßœ’", min_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_text_comes_back_as_typed(text, encoding, line_end):
    text = " ".join(text)  # side by side, some Windows letters are also valid UTF-8
    assert decode(text.replace("\n", line_end).encode(encoding), "a") == text


@pytest.mark.parametrize("text", ["⌊ Mm ⌋ ≈ ↫a↫ \x151_2\x15", "我 מוה", "# coding: latin-1\né", ""])
def test_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode(), "a") == text


def test_one_accent_deep_in_a_file():
    text = "plain words\n" * 5000 + "café ääääääh\n"
    assert decode(text.encode("latin-1"), "a") == text


@pytest.mark.parametrize("read_as", ["cp1252", "cp437"])
def test_text_that_was_saved_garbled_is_mended(read_as):
    text = "der hund läuft\nich möchte\nel niño está aquí\nvoilà tout\n"
    assert decode(text.encode().decode(read_as).encode("utf-16"), "a") == text


def test_what_is_no_text_is_refused():
    with pytest.raises(MosaicError, match="a is not a text file"):
        decode(b"\x89PNG\0\0", "a")


def test_a_missing_file(tmp_path):
    with pytest.raises(MosaicError, match="does not exist"):
        read_text(tmp_path / "gone.csv")
