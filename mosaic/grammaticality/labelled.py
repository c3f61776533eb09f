"""Labels, as coding sheets or in the format of Nikolaus et al. (2024), and their folds."""

import logging
import re
from pathlib import Path

import numpy as np
import polars as pl

from mosaic.arrays import Floats, Ints
from mosaic.errors import MosaicError
from mosaic.files.presence import is_file
from mosaic.files.tables import read_csv, refuse_rows
from mosaic.grammaticality.scheme import CATEGORIES, LABELS
from mosaic.grammaticality.settings import MOST_TURNS
from mosaic.grammaticality.turns import SPEAKERS, bare, with_turns

log = logging.getLogger(__name__)

_COLUMNS = {"transcript_file": "transcript", "speaker_code": "speaker", "transcript_clean": "text"}
_PLACES = ("annotated", "grammaticality/annotated", "data/manual_annotation/annotated", ".")
_OTHERS = ("folds.csv", "key.csv")
_VALUES = {
    spelling: value
    for value, name in enumerate(LABELS, -1)
    for spelling in (name, f"{value}", f"{value}.0", f"{value},0")
} | {"+1": 1, "−1": -1}


def label_files(path: Path) -> list[Path]:
    """A CSV file, or a folder's in numeric order, since transcripts run on from one to the next."""
    if is_file(path):
        return [path]
    for place in _PLACES:
        found = [
            file for file in (path / place).glob("[!.]*.[cC][sS][vV]") if file.name not in _OTHERS
        ]
        if found:
            return sorted(
                found, key=lambda file: ([int(n) for n in re.findall(r"\d+", file.name)], file.name)
            )
    raise MosaicError(
        f"{path} has no labelled CSV files. Give your own, or a clone of "
        "github.com/mitjanikolaus/childes-grammaticality."
    )


def label_values(table: pl.DataFrame, path: Path) -> pl.Series:
    """The `is_grammatical` column as -1, 0, 1 or null."""
    typed = table["is_grammatical"].str.to_lowercase()
    values = typed.replace_strict(_VALUES, default=None, return_dtype=pl.Int64)
    if len(wrong := table.filter(typed.is_not_null() & values.is_null())):
        raise MosaicError(
            f"{path}, line {wrong['line'][0]}: '{wrong['is_grammatical'][0]}' is not a label. "
            f"Write -1, 0 or 1, or {', '.join(LABELS)}."
        )
    return values.alias("gold")


def _from_sheet(sheet: pl.DataFrame, path: Path) -> pl.DataFrame:
    """A coding sheet in the authors' format. It is blind, so its key says where a row is from."""
    if not (beside := path.with_name("key.csv")).exists():
        raise MosaicError(f"{path} is a coding sheet. Put its key.csv in the same folder.")
    key = read_csv(beside, ["id", "text", "source"])
    places = [name for name in ("file", "transcript") if name in key]
    place = pl.concat_str(places or ["source"], separator=" ")
    key = key.select("id", keyed="text", transcript_file=pl.coalesce(place, "source"))
    sheet = sheet.join(key, on="id", how="left", maintain_order="left")
    other = bare(pl.col("text")).ne_missing(bare(pl.col("keyed")))
    refuse_rows(path, sheet.filter(pl.col("id").is_not_null() & other), "this is not in key.csv.")
    context = pl.col("context").fill_null("") if "context" in sheet else pl.lit("")
    for mark, word in SPEAKERS.items():
        context = context.str.replace_all(rf"(^| ){word}: ", f"\n{mark} ")
    return sheet.rename({"text": "transcript_clean"}).with_columns(
        speaker_code=pl.lit(""), shown=context.str.extract_all(r"[^\n]+")
    )


def _read_file(path: Path) -> pl.DataFrame:
    table = read_csv(path, ["is_grammatical"])
    if {"id", "text"} <= {*table.columns} and "transcript_clean" not in table:
        table = _from_sheet(table, path)
    else:
        table = read_csv(path, [*_COLUMNS, "is_grammatical"])
        table = table.with_columns(shown=pl.lit(None, pl.List(pl.String)))
    named = pl.col("labels") if "labels" in table else pl.lit(None, pl.String)
    table = table.rename(_COLUMNS).with_columns(
        label_values(table, path),
        categories=named.str.to_lowercase().str.extract_all(r"[^\s,;]+").fill_null([]),
    )
    lacking = pl.any_horizontal(pl.col("transcript", "text").is_null())
    if len(wrong := table.filter(pl.col("gold").is_not_null() & lacking)):
        raise MosaicError(
            f"{path}, line {wrong['line'][0]}: a labelled row needs its transcript_file and "
            "transcript_clean. Fill them in."
        )
    if unknown := set(table["categories"].explode().drop_nulls()) - set(CATEGORIES):
        raise MosaicError(
            f"{path}: '{min(unknown)}' is not an error category. Use {', '.join(CATEGORIES)}."
        )
    table = table.select(*_COLUMNS.values(), "gold", "categories", "shown")
    return table.drop_nulls(["transcript", "text"])


def read_conversations(path: Path) -> pl.DataFrame:
    """Every row, labelled or not: `transcript`, `speaker`, `text`, `gold` and `categories`."""
    lines = pl.concat(map(_read_file, label_files(path)))
    if lines["gold"].is_null().all():
        raise MosaicError(f"{path} has no labels. Fill in the column is_grammatical.")
    return lines


def labelled_of(conversations: pl.DataFrame) -> pl.DataFrame:
    """The labelled rows, each with its `turns`. Only ungrammatical ones keep their categories."""
    categories = pl.when(pl.col("gold") == -1).then("categories").otherwise([])
    labelled = with_turns(conversations, MOST_TURNS).drop_nulls("gold")
    return labelled.with_columns(categories, turns=pl.coalesce("shown", "turns")).drop("shown")


def targets_of(labelled: pl.DataFrame) -> Floats:
    """What a perfect predictor would give; NaN where no categories were coded."""
    coded = pl.col("categories").list.len() > 0
    return labelled.select(
        *((pl.col("gold") == value).cast(float).alias(n) for value, n in enumerate(LABELS, -1)),
        *(
            pl.when(coded).then(pl.col("categories").list.contains(name)).cast(float).alias(name)
            for name in CATEGORIES
        ),
    ).to_numpy()


def split_folds(labelled: pl.DataFrame, count: int = 5) -> Ints:
    """The authors' rule: the largest transcript first, each into the smallest fold."""
    sizes = labelled.group_by("transcript").len().sort("len", "transcript", descending=True)
    if len(sizes) < count:
        raise MosaicError(
            f"{count} folds need {count} labelled transcripts, and there are {len(sizes)}. "
            "Label more transcripts."
        )
    filled, fold_of = np.zeros(count, int), {}
    for transcript, size in sizes.rows():
        fold_of[transcript] = fold = int(filled.argmin())
        filled[fold] += size
    return labelled["transcript"].replace_strict(fold_of).to_numpy()


def read_folds(labelled: pl.DataFrame, path: Path) -> Ints:
    """Each utterance's fold, from a table of `transcript_file` and `fold`."""
    table = read_csv(path, ["transcript_file", "fold"]).select(
        "transcript_file",
        pl.col("fold").cast(pl.Int64, strict=False),
    )
    table = table.drop_nulls().unique().unique("transcript_file", keep="none")
    folds = labelled["transcript"].replace_strict(dict(table.rows()), default=None)
    if len(lacking := labelled.filter(folds.is_null())):
        raise MosaicError(f"{path} must give {lacking['transcript'][0]} one fold, as a number.")
    if folds.n_unique() < 2:
        raise MosaicError(f"{path} puts every transcript in one fold. Use two or more.")
    return folds.to_numpy()
