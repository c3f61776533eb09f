"""Blind coding sheets, and the agreement among those who fill them in."""

import logging
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl

from mosaic.corpus.corpus import Corpus
from mosaic.corpus.selection import Selection
from mosaic.errors import MosaicError
from mosaic.files.tables import read_csv
from mosaic.grammaticality.agreement import kappa, ordinal_alpha
from mosaic.grammaticality.annotation import label
from mosaic.grammaticality.classifier import Classifier
from mosaic.grammaticality.conversations import require_english, utterances_of
from mosaic.grammaticality.labelled import label_values
from mosaic.grammaticality.scheme import MIN_WORDS
from mosaic.grammaticality.turns import bare, bare_words
from mosaic.speech import Speech

log = logging.getLogger(__name__)

SHOWN_TURNS = 8
"""Coders see as many turns as the paper's best model did."""

CLASSIFIER = "classifier"
"""The key's column of labels, and its name as a coder."""


def _sample(rows: pl.DataFrame, size: int, rng: np.random.Generator) -> pl.DataFrame:
    chances = rows["weight"].to_numpy()
    if not len(rows):
        raise MosaicError("There are no utterances of two words or more to code. Give more speech.")
    return rows[rng.choice(len(rows), min(size, len(rows)), False, chances / chances.sum())]


def coding_sheet(
    corpus: Corpus | None = None,
    output: Speech | None = None,
    *,
    rng: np.random.Generator,
    size: int = 200,
    selection: Selection | None = None,
    model: str | Path | None = None,
    language: str | None = None,
) -> dict[str, pl.DataFrame]:
    """A shuffled `sheet` for coders, and the `key` to keep from them.

    Up to `size` utterances each come from the corpus and from a model's output. Beside a model's,
    a child's are shown as bare words too, since context or a capital would give them away.
    """
    classifier, parts = Classifier(model), []
    if corpus is not None:
        said = utterances_of(corpus, selection, classifier.context, language)
        longer = utterances_of(corpus, selection, SHOWN_TURNS, language)["context"]
        said = said.with_columns(shown=longer, weight=1.0).filter(pl.col("unlabelled").is_null())
        said = _sample(said, size, rng).with_columns(source=pl.lit("child"))
        if output is None:
            said = said.with_columns(text="as_read")
        else:
            said = said.with_columns(bare(pl.col("text")), context=pl.lit(""), shown=pl.lit(""))
        parts.append(said.select("source", "file", "age_months", "shown", "context", "text"))
    if output is not None:
        require_english(output, language, "The model's output")
        kinds = np.where(output.column("novel", False), "model, novel", "model, rote")
        said = bare_words(output.texts().to_frame("text"))
        said = said.with_columns(source=kinds, weight=output.weights, shown=pl.lit(""))
        parts.append(_sample(said.filter(output.lengths >= MIN_WORDS), size, rng).drop("weight"))
    if not parts:
        raise MosaicError("There is nothing to code. Give transcripts, a trained model, or both.")
    rows = pl.concat(parts, how="diagonal")
    rows = rows[rng.permutation(len(rows))].with_row_index("id", 1)
    rows = rows.with_columns(label(rows, classifier)["label"].alias(CLASSIFIER))
    marked = pl.col("shown").str.replace_all(r"(^| )- ", "${1}OTHER: ")
    return {
        "sheet": rows.select(
            "id",
            context=marked.str.replace_all(r"(^| )= ", "${1}SAME: "),
            text="text",
            is_grammatical=pl.lit(None, pl.String),
        ),
        "key": rows.select("id", "text", pl.exclude("id", "text", "shown", "context")),
    }


def _read_codes(path: Path) -> tuple[str, pl.DataFrame]:
    table = read_csv(path, ["id", "text"])
    name = CLASSIFIER if CLASSIFIER in table else str(path)
    if name == CLASSIFIER:
        table = table.with_columns(is_grammatical=CLASSIFIER)
    elif "is_grammatical" not in table:
        raise MosaicError(f"{path} lacks the column is_grammatical. Give a filled-in sheet.")
    table = table.with_columns(label_values(table, path))
    table = table.filter(pl.col("id").is_not_null() | pl.col("gold").is_not_null())
    if len(wrong := table.filter(~pl.col("id").is_first_distinct() | pl.col("id").is_null())):
        raise MosaicError(
            f"{path}, line {wrong['line'][0]}: each row needs its own id. Restore it."
        )
    if blank := table["gold"].null_count():
        log.warning(f"{path}: {blank:,} of {len(table):,} rows have no label.")
    return name, table.select("id", bare(pl.col("text")), "gold", coder=pl.lit(name))


def agreement(sheets: Sequence[str | Path]) -> pl.DataFrame:
    """Ordinal alpha and kappa for each pair of filled-in sheets, and for all coders together.

    A sheet's key may be among them. The classifier is then paired with each coder.
    """
    tables = dict(_read_codes(Path(sheet)) for sheet in sheets)
    if len(tables) < 2:
        raise MosaicError("Agreement needs two different sheets, or a sheet and its key.")
    long = pl.concat(tables.values())
    if len(clash := long.filter(pl.col("text").n_unique().over("id") > 1).sort("id")):
        raise MosaicError(
            f"The utterance with id {clash['id'][0]} differs between the files. "
            "Give copies of one sheet, with their ids and texts unchanged."
        )
    codes = long.pivot("coder", index="id", values="gold").cast(dict.fromkeys(tables, pl.Float64))
    rows = []
    for pair in combinations(tables, 2):
        both = codes.select(pl.selectors.by_name(*pair)).drop_nulls().to_numpy()
        same = float((both[:, 0] == both[:, 1]).mean()) if len(both) else None
        rows.append((*pair, len(both), ordinal_alpha(both), kappa(*both.T), same))
    schema = {"coder": str, "other": str, "utterances": int}
    table = pl.DataFrame(
        rows, {**schema, "alpha": float, "kappa": float, "agreement": float}, orient="row"
    )
    if len(people := [name for name in tables if name != CLASSIFIER]) > 2:
        matrix = codes.select(pl.selectors.by_name(*people)).to_numpy()
        among = table.filter(pl.col("coder") != CLASSIFIER, pl.col("other") != CLASSIFIER)
        together = among.select(
            pl.col("kappa", "agreement").mean(),
            coder=pl.lit("all coders"),
            utterances=int(((~np.isnan(matrix)).sum(axis=1) > 1).sum()),
            alpha=ordinal_alpha(matrix),
        )
        table = pl.concat([table, together], how="diagonal_relaxed")
    return table
