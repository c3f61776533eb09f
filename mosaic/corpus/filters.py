"""What a selection keeps, and what to say when that is nothing."""

import fnmatch
import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath

import polars as pl

from mosaic.corpus.children import Child
from mosaic.corpus.naming import ways_to_name
from mosaic.corpus.selection import Selection
from mosaic.corpus.speakers import ADULT_ROLES, fold
from mosaic.errors import MosaicError

log = logging.getLogger(__name__)

_ROUNDING = 0.01
"""Of an age in months: less than a day."""
_GROUP, _AGE = pl.col("group"), pl.col("age_months")
_UNLABELLED = _GROUP.is_null()
_GROUPS = {
    "child": _GROUP == "child",
    "caregivers": _GROUP == "caregiver",
    "adults": pl.col("role").is_in(list(ADULT_ROLES)),
    "all": pl.lit(True),
}
_OTHER_SPELLINGS = {"children": "child", "caregiver": "caregivers"}
LEFT_OUT = {
    "imitations": ("imitation", pl.col("imitation")),
    "routines": ("routine", pl.col("routine")),
    "questions": ("question", pl.col("kind") == "question"),
}


def listed(names: Iterable[str], most: int = 20) -> str:
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def speakers_in(lines: pl.DataFrame) -> list[str]:
    """Codes with their roles, the most talkative first."""
    counts = lines.group_by("speaker", "role", maintain_order=True).len().drop_nulls("speaker")
    ranked = counts.sort("len", descending=True, maintain_order=True).rows()
    return [f"{code} ({role})" if role and role != code else code for code, role, _ in ranked]


def files_named(files: Iterable[str], names: Sequence[str]) -> set[str]:
    """Those that `--skip` names: with their folders or without, or by a pattern with `*`."""
    found: set[str] = set()
    ways = {file: ways_to_name(PurePosixPath(file)) for file in files} if names else {}
    for name in names:
        wanted = name.replace("\\", "/").casefold()
        own = [
            file
            for file, each in ways.items()
            if wanted in each or wanted.endswith(f"/{each[0]}") or fnmatch.filter(each, wanted)
        ]
        if not own:
            log.warning(f"No transcript is named {name}, so none is skipped for it.")
        found.update(own)
    if found:
        log.info(f"Skipped {len(found):,} file(s): {listed(sorted(found), 5)}.")
    return found


def of_children(
    lines: pl.DataFrame, names: Sequence[str], children: Mapping[str, Child], where: str
) -> pl.DataFrame:
    """A child answers to its name or, failing that, to an alias."""
    known = lines["child"].unique(maintain_order=True).to_list()
    chosen = []
    for name in names:
        found = [child for child in known if fold(child) == fold(name)] or [
            child
            for child in known
            if fold(name) in map(fold, [child.rpartition("/")[2], *children[child].aliases])
        ]
        if len(found) > 1:
            raise MosaicError(f"'{name}' fits several children. Choose from: {listed(found)}.")
        if not found:
            raise MosaicError(f"There is no child '{name}' in {where}. Found: {listed(known)}.")
        chosen += found
    return lines.filter(pl.col("child").is_in(chosen))


def of_ages(lines: pl.DataFrame, selection: Selection, where: str) -> pl.DataFrame:
    ages = lines["age_months"]
    if not ages.count():
        raise MosaicError(f"There are no ages in {where}. Leave out --min-age and --max-age.")
    lowest, highest = selection.age_range
    kept = lines.filter(_AGE.is_between(lowest - _ROUNDING, highest + _ROUNDING))
    if kept.is_empty():
        raise MosaicError(
            f"No transcript in {where} is in that age range. Its ages run from "
            f"{ages.min()!s:.5} to {ages.max()!s:.5} months: change --min-age or --max-age."
        )
    return kept


def of_speakers(lines: pl.DataFrame, names: Sequence[str], where: str) -> pl.DataFrame:
    found = listed(speakers_in(lines))
    remedy = f"Choose with --speaker from: {found}" if found else "It names no speakers"
    tests = []
    for name in names:
        group = _OTHER_SPELLINGS.get(name.lower(), name.lower())
        if group in _GROUPS:
            tests.append(_GROUPS[group] | _UNLABELLED)
            continue
        test = pl.any_horizontal(
            pl.col(column).is_in([one for one in values if fold(one) == fold(name)])
            for column in ("speaker", "role")
            if (values := lines[column].unique().drop_nulls().to_list()) is not None
        )
        if not lines.select(test.any()).item():
            raise MosaicError(
                f"There is no speaker '{name}' in {where}. {remedy}; "
                "child, caregivers, adults and all can be given too."
            )
        tests.append(test)
    kept = lines.filter(pl.any_horizontal(tests))
    if kept.is_empty():
        whose = " or ".join(name.removesuffix("s") for name in names)
        raise MosaicError(f"There is no {whose} speech in {where}. {remedy}.")
    return kept
