"""What a learner says at a moment, as a row of figures."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl

from mosaic.errors import MosaicError
from mosaic.experiments.matching import Matcher
from mosaic.experiments.settings import Comparing
from mosaic.languages.lexicon import Lexicon
from mosaic.learner.development import Development
from mosaic.learner.model import Mosaic
from mosaic.measures.finiteness import SHARES, MarkedFiniteness
from mosaic.measures.interface import Measure, Tally, figure, sampling_error, total, total_error
from mosaic.measures.length import length
from mosaic.measures.registry import lexical_measures
from mosaic.measures.thinning import Thinned
from mosaic.speech import Speech

Row = dict[str, Any]
ENGLISH_ONLY = ("determiners", "grammaticality")


def choose_measures(
    lexicon: Lexicon | None, names: Sequence[str], comparing: Comparing | None = None
) -> list[Measure]:
    """The named measures that score utterances one by one; determiners are not among them."""
    comparing, measures = comparing or Comparing(), []
    if lexical := [name for name in names if name not in ENGLISH_ONLY]:
        if lexicon is None:
            raise MosaicError(
                f"{lexical[0]} needs a language that mosaic can code. Train with --language."
            )
        measures = lexical_measures(lexicon, lexical)
    if "grammaticality" in names:
        from mosaic.grammaticality.measure import Grammaticality

        if lexicon is None or lexicon.language.code != "en":
            raise MosaicError("The grammaticality classifier knows only English. Leave it out.")
        measures.append(Thinned(Grammaticality(comparing.classifier), comparing.labelled))
    return measures


def tallies_of(speech: Speech, measures: Iterable[Measure]) -> dict[str, Tally]:
    tallies = length(speech)
    if "novel" in speech.about.columns:
        tallies["novel"] = Tally(speech.about["novel"].to_numpy(), np.ones(len(speech)))
    for measure in measures:
        tallies |= measure(speech)
    return tallies


def marked_rate(development: Development, moment: int) -> tuple[Speech, dict[str, Tally]] | None:
    """The rate in third-singular contexts, for a net whose input had them marked."""
    if isinstance(development, Mosaic) and development.settings.third_singular:
        assert development.lexicon
        output = development.output(moment, marked=True)
        return output, dict(MarkedFiniteness(development.lexicon)(output))
    return None


def describe(development: Development, moment: int, measures: Iterable[Measure]) -> Row:
    """Each figure, and the standard error that sampling the output adds to it."""
    output = development.output(moment)
    everything, tallies = np.ones(len(output)), tallies_of(output, measures)
    row: Row = {**development.counts(moment), "utterances": total(output, everything)}
    row |= dict.fromkeys(["mlu", "novel", *SHARES])
    errors: Row = {"utterances_se": total_error(output, everything)}
    for speech, found in filter(None, [(output, tallies), marked_rate(development, moment)]):
        for name, tally in found.items():
            row[name], errors[f"{name}_se"] = figure(speech, tally), sampling_error(speech, tally)
    row["verbal"] = total(output, tallies["non_finite"].base) if "non_finite" in tallies else None
    return {**row, "exact": not output.sampled, **errors}


def run_of(development: Development, moment: int) -> float:
    """A moment in runs, fractions included."""
    checkpoints = [0, *development.checkpoints]
    return float(np.interp(moment, checkpoints, range(len(checkpoints))))


def run_rows(development: Development, measures: Sequence[Measure]) -> list[Row]:
    return [
        {"run": run, **describe(development, moment, measures)}
        for run, moment in enumerate(development.checkpoints, 1)
    ]


def mlu_rows(matcher: Matcher, levels: Iterable[float], measures: Sequence[Measure]) -> list[Row]:
    """A level that the output never has keeps its row, with `reached` false and no figures."""
    rows = []
    for level in levels:
        match, development = matcher.at(level), matcher.development
        row: Row = {"target_mlu": float(level), "reached": match is not None, "run": None}
        if match:
            row["run"] = run_of(development, match.moment)
            row |= describe(development, match.moment, measures)
        rows.append(row if match else row | dict.fromkeys(["mlu", "novel", *SHARES]))
    return rows


def frame(rows: Iterable[Row]) -> pl.DataFrame:
    """Empty columns are numbers that could not be computed. Counts are whole where they fit."""
    table = pl.DataFrame(list(rows), infer_schema_length=None)
    table = table.with_columns(pl.col(pl.Null).cast(pl.Float64))
    counts = [name for name in ("utterances", "verbal") if name in table]
    return table.with_columns(
        table[name].round().cast(pl.Int64) for name in counts if not (table[name] > 2.0**62).any()
    )


def over_learners(table: pl.DataFrame, by: Sequence[str]) -> pl.DataFrame:
    """The mean of each figure over replicates, and its standard deviation as `_sd`."""
    figures = [
        name
        for name, kind in table.schema.items()
        if kind.is_numeric() and name not in (*by, "replicate") and not name.endswith("_se")
    ]
    return table.group_by(by, maintain_order=True).agg(
        pl.col("mlu").count().alias("learners"),
        *(pl.col(name).mean().cast(table[name].dtype) for name in figures),
        *(pl.col(name).std().alias(f"{name}_sd") for name in figures),
    )
