"""From one token of a main tier to the words that were said."""

import re
import unicodedata
from dataclasses import dataclass

from mosaic.languages.corrections import Corrections

# Private-use characters tie a replacement to its word, so that both make one token.
MEANT, MEANT_END, ERROR = "\ue000", "\ue001", "\ue002"


@dataclass(frozen=True)
class Cleaning:
    """Departures from our conventions, to match those of other papers."""

    keep_retracings: bool = False
    keep_fillers: bool = False
    apply_replacements: bool = False
    """Apply every replacement and completion, even those that correct grammar."""
    keep_case: bool = False
    keep_punctuation: bool = False
    """Commas and terminators, as words of their own."""


_FILLER = re.compile(r"&-(.+)|&(u+[hm]+|e+[hmr]+|a+h+|[hm]*m+|euh|ähm?|öh)\W*")
_OMITTED = re.compile(r"\W*0+(\W*|[*'=]?[^\W\d].*)|\W*\([^()]*\)\W*")
_UNSPOKEN = re.compile(
    r"""↫[^↫]*↫       # stuttered segments
    | [@$].*          # special-form markers
    | -0\w+           # omitted affixes, in old transcripts
    | [⌈⌉⌊⌋]\d        # numbered overlaps
    | -(?=('\w+|n't|s|es|ed|ing)\W*$)  # morpheme boundaries, in old transcripts
    """,
    re.VERBOSE,
)
_BREAK = re.compile(r"(?<!\d)[.,]|[.,](?!\d)|[;!?/…—–]|--+")
_ELIDED = re.compile(r"'(\w\w?|cause|cos|til+|bout|kay|nother|round|nen?|n?ens)", re.IGNORECASE)
_CLIPPED = re.compile(r"(\w\w?|.*(in|s|qu))'", re.IGNORECASE)
_UNSAID_START, _UNSAID_END = re.compile(r"^\([^()]*\)"), re.compile(r"\([^()]*\)$")
_UNKNOWN_TARGET = re.compile(r"x(@\w+)?|unk")
_PROSODY = "ˈˌːʰʔʕἩϋ"


def _letters(form: str) -> str:
    """Without prosody, quotes and other marks. Compounds stay one word."""
    form = "".join(
        sign
        for sign in form.replace("+", "_")
        if sign in "'-_" or (unicodedata.category(sign)[0] in "LMN" and sign not in _PROSODY)
    )
    word = form.strip("'-_")
    if not any(map(str.isalnum, word)):
        return ""
    opens, closes = form[0] == "'", form[-1] == "'"
    if opens and not closes and _ELIDED.fullmatch(form):
        return form
    return form if closes and not opens and _CLIPPED.fullmatch(form) else word


def _completed(form: str, whole: str, corrections: Corrections) -> str:
    """Letters in parentheses were not said. At a word's edge they may be an inflection."""
    unsaid = _UNSAID_END if form.endswith(")") else _UNSAID_START
    said = _letters(unsaid.sub("", form))
    return corrections.completed(said, whole) if said and said != whole else whole


def _spell(token: str, style: Cleaning, corrections: Corrections) -> list[str]:
    """The words of a token that has no replacement. Typed text may have several: `yes,please`."""
    if token.lstrip('“"‹°').startswith("&"):
        filler = _FILLER.fullmatch(token) if style.keep_fillers else None
        token = (filler[1] or filler[2]) if filler else ""
    if _OMITTED.fullmatch(token) or token.startswith("#") or token.endswith("@fp"):
        return [token[:-3]] if style.keep_fillers and token.endswith("@fp") else []
    words = []
    for part in _BREAK.split(_UNSPOKEN.sub("", token)):
        form = part.strip('“”"‹›') if style.keep_case else part.strip('“”"‹›').lower()
        word = _letters(form)
        if "(" in form and not style.apply_replacements:
            word = _completed(form, word, corrections)
        if word and not _OMITTED.fullmatch(word):
            words.append(unicodedata.normalize("NFC", word))
    return words


def _choose(said: list[str], meant: list[str], token: str, corrections: Corrections) -> list[str]:
    """A replacement counts only where it mends the pronunciation of one word."""
    if ERROR in token:
        return said
    if "@u" in token.partition(MEANT)[0] and not (said[0].isascii() and len(meant) == 1):
        return meant  # a phonetic string has no other spelling
    return [corrections.replaced(said[0], meant[0])] if len(said) == len(meant) == 1 else said


def read_token(token: str, style: Cleaning, corrections: Corrections) -> tuple[str, str]:
    """Its words, and a digit for each: how many %mor items stand for that word."""
    fillers = () if style.keep_fillers else corrections.fillers
    if token.isalpha() and token.isascii() and token.lower() not in fillers:
        return token if style.keep_case else token.lower(), "1"
    spoken, _, replacement = token.partition(MEANT)
    words = _spell(spoken, style, corrections)
    parts = replacement.partition(MEANT_END)[0].split() if words else []
    meant = [word for part in parts for word in _spell(part, style, corrections)]
    if meant and not _UNKNOWN_TARGET.fullmatch(parts[0]):
        words = meant if style.apply_replacements else _choose(words, meant, token, corrections)
    words = [word for word in words if word.lower() not in fillers]
    items = str(min(len(meant), 9)) if meant and len(words) == 1 else "1" * len(words)
    if style.keep_punctuation and not token.startswith(("+,", "(")):
        words += re.findall(r"[,.?!]$", re.sub("[„‡]", ",", token).rstrip('”"›'))
    return " ".join(words), items
