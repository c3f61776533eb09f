"""The %mor tier, in the classic style (`v|go-3S`) and the UD one (`verb|go-Fin-Ind-Pres-S3`)."""

import re
from functools import lru_cache
from typing import NamedTuple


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
