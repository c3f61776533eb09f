"""What a coding sheet for grammaticality shows."""

from pathlib import Path

import polars as pl

from mosaic.corpus.corpus import Corpus
from mosaic.corpus.selection import Selection
from mosaic.grammaticality.annotation import label
from mosaic.grammaticality.classifier import Classifier
from mosaic.grammaticality.conversations import require_english, utterances_of
from mosaic.grammaticality.scheme import MIN_WORDS
from mosaic.grammaticality.turns import bare, bare_words
from mosaic.speech import Speech

SHOWN_TURNS = 8
"""Coders see as many turns as the paper's best model did."""


def candidates(
    corpus: Corpus | None,
    output: Speech | None,
    selection: Selection | None,
    model: str | Path | None,
    language: str | None,
) -> tuple[pl.DataFrame | None, pl.DataFrame | None]:
    """The child's and the model's utterances of two words or more, with the turns to be `shown`."""
    said = spoken = None
    if corpus is not None:
        said = utterances_of(corpus, selection, Classifier(model).context, language)
        longer = utterances_of(corpus, selection, SHOWN_TURNS, language)["context"]
        said = said.with_columns(shown=longer, weight=1.0).filter(pl.col("unlabelled").is_null())
        if output is None:
            said = said.with_columns(text="as_read")
        else:
            said = said.with_columns(bare(pl.col("text")), context=pl.lit(""), shown=pl.lit(""))
        said = said.select("file", "age_months", "shown", "context", "text", "weight")
    if output is not None:
        require_english(output, language, "The model's output")
        spoken = bare_words(output.texts().to_frame("text")).with_row_index("row")
        spoken = spoken.with_columns(weight=output.weights, shown=pl.lit("")).filter(
            output.lengths >= MIN_WORDS
        )
    return said, spoken


def sheet_and_labels(
    rows: pl.DataFrame, model: str | Path | None
) -> tuple[pl.DataFrame, pl.Series]:
    marked = pl.col("shown").str.replace_all(r"(^| )- ", "${1}OTHER: ")
    sheet = rows.select(
        "id",
        context=marked.str.replace_all(r"(^| )= ", "${1}SAME: "),
        text="text",
        is_grammatical=pl.lit(None, pl.String),
    )
    return sheet, label(rows, Classifier(model))["label"]
