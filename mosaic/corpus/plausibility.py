"""Transcripts that do not fit their child: a wrong age, a swapped speaker, another child."""

import logging
from collections.abc import Mapping

import polars as pl

from mosaic.corpus.children import Child
from mosaic.corpus.filters import listed

log = logging.getLogger(__name__)

_FEWEST_UTTERANCES = 10
_NEIGHBOURS = 7
_JUMP = 1.8
"""How many times the MLU of the transcripts around it a transcript may have, or they its."""


def warn_of_implausible(lines: pl.DataFrame, children: Mapping[str, Child]) -> None:
    """`lines` are in order of age."""
    age, mlu, usual = pl.col("age_months"), pl.col("mlu"), pl.col("usual")
    # Well above the most advanced children: 2.2 words at 1;0, 3.4 at 1;6 and 4.6 at 2;0.
    too_high = mlu > 2.2 + 0.2 * (age - 12).clip(0)
    jumps = (pl.max_horizontal(mlu / usual, usual / mlu) > _JUMP) & ((mlu - usual).abs() > 1.2)
    odd = (
        lines.lazy()
        .filter(pl.col("group") == "child", pl.col("text").is_not_null(), age.is_not_null())
        .group_by("child", "transcript", maintain_order=True)
        .agg(
            pl.col("file", "age_months").first(),
            pl.len(),
            mlu=pl.col("text").str.count_matches(" ", literal=True).mean() + 1,
        )
        .filter((pl.col("len") >= _FEWEST_UTTERANCES) | (mlu > 3.5) & (age < 15))
        .with_columns(
            usual=mlu.rolling_median(_NEIGHBOURS, min_samples=4, center=True).over("child")
        )
        .filter(too_high | jumps)
        .collect()
    )
    found = [
        f"{file} (MLU {length:.1f} at {months // 12:.0f};{months % 12 // 1:.0f})"
        for file, length, months in odd.select("file", "mlu", "age_months").rows()
    ]
    found += [
        f"{file} (another {what})"
        for child in children.values()
        if not child.doubt
        for file, what in child.misfits.items()
    ]
    if found:
        log.warning(
            f"Implausible for the child, so check them: {listed(found, 10)}. "
            "To leave one out, give its name to --skip."
        )
