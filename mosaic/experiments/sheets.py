"""Blind coding sheets, and the agreement among those who fill them in."""

import logging
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Literal

import numpy as np
import polars as pl

from mosaic.corpus.corpus import Corpus
from mosaic.corpus.lexicons import lexicon_for
from mosaic.corpus.selection import Selection
from mosaic.errors import MosaicError
from mosaic.files.tables import read_csv
from mosaic.grammaticality import sheets as grammaticality
from mosaic.grammaticality.labelled import label_values
from mosaic.grammaticality.turns import bare
from mosaic.languages.lexicon import Lexicon
from mosaic.languages.settings import Coding
from mosaic.measures.agreement import alpha, kappa
from mosaic.measures.finiteness import Finiteness
from mosaic.measures.hand_codes import class_numbers
from mosaic.speech import Speech

log = logging.getLogger(__name__)

CLASSIFIER, LEXICON = "classifier", "lexicon"
"""A key's column of labels, and its name as a coder."""
_COLUMNS = {"is_grammatical": CLASSIFIER, "finiteness": LEXICON}
"""What coders fill in, and what the key has for it."""


def _sample(rows: pl.DataFrame, size: int, rng: np.random.Generator) -> pl.DataFrame:
    if not len(rows):
        raise MosaicError("There are no utterances of the kind to code. Give more speech.")
    chances = rows["weight"].to_numpy()
    drawn = rng.choice(len(rows), min(size, len(rows)), False, chances / chances.sum())
    return rows[drawn].drop("weight")


def _with_verbs(speech: Speech, lexicon: Lexicon) -> pl.DataFrame:
    """The utterances with a word that can be a verb, so that a coder finds those we miss too."""
    lexicon = lexicon.covering(speech)
    can_be = lexicon.forms(speech.vocabulary).can_be_verb[speech.words]
    rows = pl.DataFrame(
        [
            speech.texts(),
            *(speech.about[name] for name in ("file", "age_months") if name in speech.about),
        ]
    )
    rows = rows.with_columns(
        Finiteness(lexicon).labels(speech).fill_null("none").alias(LEXICON), weight=speech.weights
    )
    return rows.with_row_index("row").filter(
        np.bincount(speech.utterance_of_word, can_be, len(speech)) > 0
    )


def coding_sheet(
    corpus: Corpus | None = None,
    output: Speech | None = None,
    *,
    rng: np.random.Generator,
    size: int = 200,
    selection: Selection | None = None,
    model: str | Path | None = None,
    language: str | None = None,
    measure: Literal["grammaticality", "finiteness"] = "grammaticality",
    lexicon: Lexicon | None = None,
) -> dict[str, pl.DataFrame]:
    """A shuffled `sheet` for coders, and the `key` to keep from them.

    Up to `size` utterances each come from the corpus and from a model's output. Beside a model's,
    a child's are shown as bare words too, since context or a capital would give them away.
    `model` is a grammaticality classifier. For finiteness the `lexicon` is by default the corpus's.
    """
    if corpus is None and output is None:
        raise MosaicError("There is nothing to code. Give transcripts, a trained model, or both.")
    said = spoken = None
    if measure == "grammaticality":
        said, spoken = grammaticality.candidates(corpus, output, selection, model, language)
    else:
        own = (
            corpus.in_one_language(language).speech(selection, "child").distinct()
            if corpus
            else None
        )
        if corpus and own and not lexicon:
            lexicon = lexicon_for(corpus, own, Coding(language=language))
        if lexicon is None:
            raise MosaicError("Finiteness needs a language that mosaic can code. Give --language.")
        said, spoken = (
            None if each is None else _with_verbs(each, lexicon) for each in (own, output)
        )
    parts = [] if said is None else [_sample(said, size, rng).with_columns(source=pl.lit("child"))]
    if spoken is not None and output is not None:
        kinds = pl.Series(
            "source", np.where(output.column("novel", False), "model, novel", "model, rote")
        )
        parts.append(_sample(spoken.with_columns(kinds.gather(spoken["row"])), size, rng))
    rows = pl.concat(parts, how="diagonal").drop("row", strict=False)
    rows = rows[rng.permutation(len(rows))].with_row_index("id", 1)
    if measure == "grammaticality":
        sheet, labels = grammaticality.sheet_and_labels(rows, model)
        rows = rows.drop("shown", "context").with_columns(labels.alias(CLASSIFIER))
    else:
        sheet = rows.select("id", "text", finiteness=pl.lit(None, pl.String))
    return {
        "sheet": sheet,
        "key": rows.select("id", "text", "source", pl.exclude("id", "text", "source")),
    }


def _read_codes(path: Path) -> tuple[str, pl.DataFrame]:
    table = read_csv(path, ["id", "text", (*_COLUMNS, *_COLUMNS.values())])
    column, key = next(pair for pair in _COLUMNS.items() if {*pair} & {*table.columns})
    name = key if key in table else str(path)
    table = table.with_columns(pl.col(key).alias(column)) if key in table else table
    codes = label_values(table, path) if key == CLASSIFIER else class_numbers(table, path)
    table = table.with_columns(gold=codes)
    table = table.filter(pl.col("id").is_not_null() | pl.col("gold").is_not_null())
    if len(wrong := table.filter(~pl.col("id").is_first_distinct() | pl.col("id").is_null())):
        raise MosaicError(
            f"{path}, line {wrong['line'][0]}: each row needs its own id. Restore it."
        )
    if blank := table["gold"].null_count():
        log.warning(f"{path}: {blank:,} of {len(table):,} rows have no label.")
    return name, table.select(
        "id", bare(pl.col("text")), "gold", coder=pl.lit(name), ordered=key == CLASSIFIER
    )


def agreement(sheets: Sequence[str | Path]) -> pl.DataFrame:
    """Alpha and kappa for each pair of filled-in sheets, and for all coders together.

    A sheet's key may be among them. The classifier or lexicon is then paired with each coder.
    Alpha is ordinal for grammaticality, and nominal for finiteness.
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
    rows, ordered = [], long["ordered"].all()
    for pair in combinations(tables, 2):
        both = codes.select(pl.selectors.by_name(*pair)).drop_nulls().to_numpy()
        same = float((both[:, 0] == both[:, 1]).mean()) if len(both) else None
        rows.append((*pair, len(both), alpha(both, ordered), kappa(*both.T), same))
    schema = {"coder": str, "other": str, "utterances": int}
    table = pl.DataFrame(
        rows, {**schema, "alpha": float, "kappa": float, "agreement": float}, orient="row"
    )
    if len(people := [name for name in tables if name not in _COLUMNS.values()]) > 2:
        matrix = codes.select(pl.selectors.by_name(*people)).to_numpy()
        among = table.filter(pl.col("coder").is_in(people), pl.col("other").is_in(people))
        together = among.select(
            pl.col("kappa", "agreement").mean(),
            coder=pl.lit("all coders"),
            utterances=int(((~np.isnan(matrix)).sum(axis=1) > 1).sum()),
            alpha=alpha(matrix, ordered),
        )
        table = pl.concat([table, together], how="diagonal_relaxed")
    return table
