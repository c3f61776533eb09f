"""Finding each determiner's noun from the %mor and %gra tiers: the paper's CLAN preparations."""

import logging
import re
from collections.abc import Collection
from functools import cache

import polars as pl

from mosaic.determiners.heads import MIN_LETTERS
from mosaic.determiners.number import is_diminutive
from mosaic.errors import MosaicError
from mosaic.languages.language import Language
from mosaic.languages.mor import Morph, parse_item

log = logging.getLogger(__name__)

_NOT_COMMON = {"n:prop", "n:let"}
_INFLECTIONS = {"pl", "plur", "dim"}
_NOT_IN_THE_FORM = {
    *("sg", "sing", "poss", "nom", "acc", "dat", "gen", "m", "f", "masc", "fem", "neut", "com"),
    *("dv", "dn", "dadj"),
}
_SCHEMA = {"utterance": pl.Int64, "determiner": pl.String, "noun": pl.String}


@cache
def _noun(morph: Morph, morphology: str) -> str | None:
    """As `dog` or `dog-pl`, or None if this treatment does not count it."""
    if morph.pos.partition(":")[0] not in ("n", "noun") or morph.pos in _NOT_COMMON:
        return None
    marks = [mark for mark in map(str.lower, morph.features) if mark not in _NOT_IN_THE_FORM]
    if morphology == "singulars" and (morph.pos == "n:pt" or _INFLECTIONS & set(marks)):
        return None
    if morphology == "lemmatised":
        marks = [mark for mark in marks if mark not in _INFLECTIONS]
    return "-".join([morph.lemma.lower(), *marks]) if len(morph.lemma) >= MIN_LETTERS else None


def _forms(lines: pl.DataFrame) -> dict[Morph, str]:
    """The usual word for each determiner's tag: in UD tiers the lemma of `una` is `uno`."""
    uses = (
        lines.drop_nulls("tags")
        .select(pl.col("aligned", "tags").str.split(" "))
        .explode("aligned", "tags")
        .filter(pl.col("tags").str.contains(r"^(det|art)[^~$]*$"))
        .group_by("aligned", "tags")
        .len()
        .sort("len", "aligned")
    )
    return {parse_item(item)[0]: word for word, item, _ in uses.rows()}


def pairs_from_tiers(
    lines: pl.DataFrame,
    definite: Collection[str],
    indefinite: Collection[str],
    morphology: str,
    language: Language | None,
) -> pl.DataFrame:
    """In order: the `utterance`'s row in `lines`, `determiner`, `noun` and `definite`."""
    if len(lines) and not lines["gra"].count():
        raise MosaicError(
            "These transcripts have no %gra tier, which the clan preparations need. "
            "Use --preparation singulars-ln."
        )
    wanted = {*definite, *indefinite}
    rows, unparsed, forms = [], 0, _forms(lines)
    for row, (mor, gra) in enumerate(lines.select("mor", "gra").iter_rows()):
        morphs = [morph for item in (mor or "").split() for morph in parse_item(item)]
        heads = re.findall(r"\d+\|(\d+)\|", gra or "")
        # The terminator has a relation, but is no word.
        if not heads or len(heads) - len(morphs) not in (0, 1):
            unparsed += 1
            continue
        for morph, head in zip(morphs, map(int, heads), strict=False):
            form = forms.get(morph, morph.lemma)
            article = form if form in wanted else morph.lemma
            if (
                article in wanted
                and morph.pos.startswith(("det", "art"))
                and 0 < head <= len(morphs)
            ):
                noun = morphs[head - 1]
                # UD tiers leave a diminutive unmarked, as a lemma of its own.
                if morphology != "singulars" or not is_diminutive(noun.lemma, language):
                    rows.append((row, article, _noun(noun, morphology)))
    if unparsed:
        log.warning(
            f"Left out {unparsed:,} of {len(lines):,} utterances with a determiner: their %gra "
            "is missing or does not fit %mor. The ln and fn preparations need neither."
        )
    pairs = pl.DataFrame(rows, schema=_SCHEMA, orient="row").drop_nulls("noun")
    return pairs.with_columns(definite=pl.col("determiner").is_in(list(definite)))
