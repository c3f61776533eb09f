"""Recognising the tables that mosaic's commands write."""

import re

_COLUMNS = [
    set(names.split())
    for names in (
        "text finiteness",
        "text label p_grammatical",
        "text is_grammatical",
        "text novel source",
        "file age_months speaker text child role",
        "utterances mlu",
        "stage measure",
        "lemma uses",
        "word class",
        "determiner noun",
    )
]
_SPEECH_COLUMNS = {"text", "gloss", "utterance"}


def is_own_table(data: bytes) -> bool:
    """By the names in its first row, however it was saved since. A table for --child-from too."""
    # The names are ASCII, so they survive UTF-16 once its zero bytes are gone.
    first = data[:2000].replace(b"\0", b"").decode("ascii", "ignore").partition("\n")[0]
    names = set(re.findall(r"\w+", first.lower()))
    if not re.search(r"[,;\t]|  ", first):
        return False
    names_children = {"file", "child"} <= names and not names & _SPEECH_COLUMNS
    return names_children or any(each <= names for each in _COLUMNS)
