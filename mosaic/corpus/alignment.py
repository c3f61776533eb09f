"""Matching the items of a %mor tier with the cleaned words."""

import re
from collections.abc import Sequence
from itertools import islice

import polars as pl

# Omitted words, punctuation, codes and terminators.
_NO_WORD = r"(?i)\[[^\]]*\]|\s(0\S*|(cm|beg|end|bq|eq|bq2|eq2|lp|none|punct)\|\S*)"


def _group(tags: str, counts: str) -> str | None:
    """Join the items of words like `gonna [: going to]`, as if they were clitics."""
    items = tags.split(" ")
    if len(items) != sum(map(int, counts)):
        return None
    rest = iter(items)
    return " ".join("~".join(islice(rest, int(count))) for count in counts)


def align(mor: pl.Series, counts: pl.Series, fillers: Sequence[str]) -> pl.Series:
    """One item for each word, or null. `counts` has a digit for each word: its number of items."""
    mor = (" " + mor).str.replace_all(_NO_WORD, " ")
    if fillers:
        mor = mor.str.replace_all(
            rf"[\w:]+\|(?:{'|'.join(map(re.escape, fillers))})(?:=\S*)?(?: |$)", ""
        )
    items = mor.str.extract_all(r"[^\s|]*\|\S+")
    frame = pl.DataFrame({"tags": items.list.join(" "), "counts": counts})
    fits = items.list.len() == counts.str.len_bytes()
    tags = frame.select(pl.when(fits).then("tags"))["tags"]
    rows = (counts.str.contains("[^1]") & ~fits).arg_true()
    return tags.scatter(
        rows, pl.Series([_group(*row) for row in frame[rows].rows()], dtype=pl.String)
    )
