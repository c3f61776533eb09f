"""The %mor tier, in the classic style (`v|go-3S`) and the UD one (`verb|go-Fin-Ind-Pres-S3`)."""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import polars as pl


class Morph(NamedTuple):
    """A word or a clitic. `pos` is in lower case, with its subcategories: `pro:sub`."""

    pos: str
    lemma: str
    features: tuple[str, ...]


# A hyphen inside a lemma, as in `peut-être`, is followed by a small letter.
_FEATURE = re.compile(r"&|-(?=[A-Z\d]|[mf](?:$|[-&]))")


def _parse_part(part: str) -> Morph:
    pos, _, rest = part.partition("|")
    *prefixes, pos = pos.split("#")
    rest = rest.partition("=")[0]
    if rest.startswith("+"):  # a compound: n|+n|ice+n|cream
        *heads, last = [_parse_part(member) for member in rest[1:].split("+")[:9]]
        lemma, features = "_".join(each.lemma for each in [*heads, last]), list(last.features)
    else:
        lemma, *features = _FEATURE.split(rest)
    return Morph(pos.lower(), "".join(prefixes) + lemma, tuple(filter(None, features)))


@lru_cache(maxsize=100_000)
def parse_item(item: str) -> tuple[Morph, ...]:
    """One Morph for each clitic part of an item. Of alternatives (`a^b`), the first is taken.

    >>> parse_item("pro|he~aux|be&3S")[1]
    Morph(pos='aux', lemma='be', features=('3S',))
    """
    parts = re.split(r"[~$]", item.partition("^")[0])
    return tuple(_parse_part(part) for part in parts if "|" in part)


# Omitted words, punctuation, codes and terminators.
_NO_WORD = r"(?i)\[[^\]]*\]|\s(0\S*|(cm|beg|end|bq|eq|bq2|eq2|lp|none|punct)\|\S*)"


def _group(tags: str, counts: str) -> str | None:
    """Join the items of words like `gonna [: going to]`, as if they were clitics."""
    items = tags.split(" ")
    if len(items) != sum(map(int, counts)):
        return None
    rest = iter(items)
    return " ".join("~".join(islice(rest, int(count))) for count in counts)


def align(mor: pl.Series, counts: pl.Series) -> pl.Series:
    """One item for each word, or null. `counts` has a digit for each word: its number of items."""
    items = (" " + mor).str.replace_all(_NO_WORD, " ").str.extract_all(r"[^\s|]*\|\S+")
    frame = pl.DataFrame({"tags": items.list.join(" "), "counts": counts})
    fits = items.list.len() == counts.str.len_bytes()
    tags = frame.select(pl.when(fits).then("tags"))["tags"]
    rows = (counts.str.contains("[^1]") & ~fits).arg_true()
    return tags.scatter(
        rows, pl.Series([_group(*row) for row in frame[rows].rows()], dtype=pl.String)
    )
