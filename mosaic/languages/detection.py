"""Which language some speech is in, by its words alone."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from mosaic.errors import MosaicError
from mosaic.languages.analysis import dictionary
from mosaic.languages.language import shipped_languages
from mosaic.speech import Speech

FORMS = 300
"""Only the commonest forms are looked at."""
FEW_FORMS = 30
MIN_COMMON, MIN_KNOWN = 0.1, 0.7
COMMON_LEAD, KNOWN_LEAD = 1.25, 1.15
"""How many times as well a language must fit as any other."""


@cache
def _common_words() -> dict[str, set[str]]:
    neighbours = tomllib.loads(Path(__file__).with_name("neighbours.toml").read_text("utf-8"))
    lists = {code: set(text.split()) for code, text in neighbours.items()}
    return lists | {code: set(each.common_words) for code, each in shipped_languages().items()}


def _known_share(words: Mapping[str, float], code: str) -> float:
    try:
        lemmas = dictionary(code)
    except MosaicError:  # a neighbour that simplemma lacks
        lemmas = {}

    def known(word: str) -> bool:
        host = max(re.split("['_-]", word), key=len)
        return word in _common_words()[code] or host in lemmas or host.capitalize() in lemmas

    return sum(weight for word, weight in words.items() if known(word))


def _leaders(shares: Mapping[str, float], lead: float) -> list[str]:
    return [code for code, share in shares.items() if share * lead >= max(shares.values())]


def detect_language(speech: Speech) -> str | None:
    """The code of a language that has a file, or None where none clearly fits.

    Function words give the candidates. Of those, one's dictionary must know most of the words,
    and clearly more than the others' do.
    """
    counts = np.bincount(speech.words, minlength=len(speech.vocabulary))
    commonest = np.argsort(-counts, kind="stable")[: min(FORMS, np.count_nonzero(counts))]
    # Roots, so that one much-repeated word cannot decide.
    weights = np.sqrt(counts[commonest])
    forms = (speech.vocabulary[word] for word in commonest)
    words = dict(zip(forms, weights / weights.sum(), strict=True))
    shares = {
        code: sum(weight for word, weight in words.items() if word in common)
        for code, common in _common_words().items()
    }
    languages, most = shipped_languages(), max(shares.values())
    candidates = _leaders(shares, COMMON_LEAD) if most else list(languages)
    if (most < MIN_COMMON and len(words) > FEW_FORMS) or not languages.keys() & candidates:
        return None
    known = {code: _known_share(words, code) for code in candidates}
    best, *rivals = _leaders(known, KNOWN_LEAD)
    if best not in languages or rivals or known[best] < MIN_KNOWN:
        return None
    # Any dictionary has most strings of two or three letters, and one word may be a loan.
    longer = {word: 1.0 for word in words if len(word) > 3}
    return best if len(words) > 1 and _known_share(longer, best) > len(longer) / 2 else None
