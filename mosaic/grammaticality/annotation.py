"""Labelling a corpus."""

import logging
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from mosaic.corpus.corpus import Corpus, reasons
from mosaic.corpus.reading import Paths, corpus_of
from mosaic.corpus.selection import Selection
from mosaic.errors import MosaicError
from mosaic.grammaticality.choosing import caveat, classifier_for, classifiers, language_of
from mosaic.grammaticality.classifier import Classifier
from mosaic.grammaticality.conversations import chosen_of, utterances_of
from mosaic.grammaticality.dialect import screen_dialect
from mosaic.grammaticality.scheme import CATEGORIES, ENGLISH, LABELS, decide
from mosaic.grammaticality.scores import LIKELY
from mosaic.grammaticality.trend import age_trend, shares
from mosaic.grammaticality.turns import bare

log = logging.getLogger(__name__)

AGES = (24, 61)
"""The months that the labelled children span."""

BAND = 3
"""Months in each row of the table by age."""


@dataclass(frozen=True, eq=False)
class Annotation:
    """What `annotate` returns.

    `utterances` has every chosen utterance, with its `label` or why it is `unlabelled`. `dialect`
    screens for speech that is not standard English.
    """

    utterances: pl.DataFrame
    dialect: pl.DataFrame
    record: dict[str, Any]
    """The settings, and the hashes of the model and the input."""

    def tables(self) -> dict[str, pl.DataFrame]:
        """Every table, by name."""
        names = ("utterances", "transcripts", "ages", "speakers", "trend", "dialect")
        return {name: getattr(self, name) for name in names}

    @cached_property
    def transcripts(self) -> pl.DataFrame:
        """Each label's share in each transcript."""
        return shares(self.utterances, "child", "transcript", "file", "age_months")

    @cached_property
    def ages(self) -> pl.DataFrame:
        """Each label's share, by child, in bands of three months."""
        band = (pl.col("age_months") // BAND * BAND).cast(pl.Int64).alias("from_months")
        return shares(self.utterances, "child", band)

    @cached_property
    def trend(self) -> pl.DataFrame:
        """How each label's share changes with a child's age."""
        return age_trend(self.transcripts)

    @property
    def speakers(self) -> pl.DataFrame:
        """Each label's share for each speaker."""
        return shares(self.utterances, "child", "speaker")


def label(inputs: pl.DataFrame, classifier: Classifier) -> pl.DataFrame:
    """For each `context` and `text`: the label, its probabilities and the likely `errors`."""
    output = classifier(inputs)
    values = decide(output, classifier.decision)
    table = pl.DataFrame(output, [*LABELS, *CATEGORIES], orient="row").fill_nan(None)
    read, wrong = pl.col("grammatical").is_not_null(), pl.Series(values == -1)
    named = [pl.when(pl.col(name) >= LIKELY).then(pl.lit(name)) for name in classifier.categories]
    errors = pl.concat_str(named or [pl.lit("")], separator=", ", ignore_nulls=True)
    return table.select(
        pl.when(read).then(pl.Series(LABELS).gather(values + 1)).alias("label"),
        pl.col(LABELS[::-1]).round(4).name.prefix("p_"),
        errors=pl.when(wrong).then(errors.replace("", None)),
    )


def annotate(
    transcripts: Corpus | Paths,
    selection: Selection | None = None,
    model: str | Path | None = None,
    context: int | None = None,
    language: str | None = None,
) -> Annotation:
    """Label each utterance of two words or more: the child's, unless `selection` says otherwise.

    `context` is the number of earlier turns to read, by default as many as the model learnt from.
    `language` names that of text that has no headers and is too short to recognise.
    """
    classifiers(model)  # a damaged one is refused before anything is read
    corpus = corpus_of(transcripts, selection)
    said = chosen_of(corpus, selection)
    language = language_of(said, model, language)
    classifier = classifier_for(language, model)
    if context is not None and not 0 <= context <= classifier.context:
        raise MosaicError(f"This model reads 0 to {classifier.context} turns. Change --context.")
    turns = classifier.context if context is None else context
    said = utterances_of(corpus, said, turns, language).with_row_index()
    if classifier.bare:  # it learnt from speech without repetitions and fillers
        said = said.with_columns(as_read=bare(pl.col("text")))
    screened = pl.col("child").is_in(said["child"].unique().to_list()) & (language == ENGLISH)
    dialect = screen_dialect(corpus.lines.select("child", "group", "text").filter(screened))
    record = {
        "selection": (selection or Selection()).given(),
        "context": turns,
        "language": language,
        "caveat": caveat(classifier, language),
        "model": {"path": model, "sha256": classifier.digest()},
        "sources": corpus.sources,
    }
    del corpus  # its tiers are most of the memory in use

    ready = said.filter(pl.col("unlabelled").is_null())
    labels = label(ready.select("context", text="as_read"), classifier).with_columns(ready["index"])
    too_long = pl.when(pl.col("label").is_null()).then(pl.lit("too long for the model"))
    utterances = said.join(labels, on="index", how="left", maintain_order="left").select(
        *("child", "transcript", "file", "age_months", "speaker", "text"),
        *labels.columns[:-1],
        unlabelled=pl.coalesce("unlabelled", too_long),
        as_read="as_read",
    )
    why = reasons(utterances["unlabelled"])
    log.info(f"Labelled {utterances['label'].count():,}" + (f"; not {why}." if why else "."))
    ages = utterances.drop_nulls("label")["age_months"].drop_nulls().to_numpy()
    if model is None and (outside := np.count_nonzero((ages < AGES[0]) | (ages >= AGES[1]))):
        log.warning(f"{outside:,} of them are from outside ages 2 to 5, where accuracy is unknown.")
    if record["caveat"]:
        log.warning(record["caveat"])
    return Annotation(utterances, dialect, record)
