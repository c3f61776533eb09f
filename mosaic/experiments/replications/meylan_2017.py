"""Meylan, Frank, Roy and Levy (2017) again, on whichever of their children are in a folder."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import polars as pl

from mosaic.corpus.corpus import Corpus
from mosaic.corpus.lexicons import adults_lexicon
from mosaic.corpus.reading import read_corpus
from mosaic.corpus.speakers import fold
from mosaic.determiners.children import Children
from mosaic.determiners.extraction import participants
from mosaic.determiners.results import fit_windows
from mosaic.determiners.settings import Determiners
from mosaic.errors import MosaicError
from mosaic.experiments.replications import meylan_2017_published as published
from mosaic.languages.language import load_language

log = logging.getLogger(__name__)

MAIN = "singulars-ln"
_CONDITION = ["preparation", "priors", "filter"]
_BOUND_AFTER_FILTER = 9
_CHILD = pl.col("group") == "child"


def _corpora_in(folder: Path) -> Iterator[Path]:
    """The outermost zips and folders that are named after one of the paper's corpora."""
    names = [fold(name) for name in published.TABLE_1["corpus"].unique()]
    for path in sorted(folder.iterdir()):
        named = any(fold(path.stem).startswith(name) for name in names)
        if named and (path.is_dir() or path.suffix.lower() == ".zip"):
            yield path
        elif path.is_dir():
            yield from _corpora_in(path)


def _dialects(data: Path) -> list[Corpus]:
    """The British and the American children, under the paper's names."""
    corpus = read_corpus((data.is_dir() and list(_corpora_in(data))) or data)
    names: dict[bool, dict[str, str]] = {True: {}, False: {}}
    for found, source in corpus.lines.select("child", "corpus").unique(maintain_order=True).rows():
        name = fold(found.rpartition("/")[2])
        for theirs, child in published.TABLE_1.select("corpus", "child").rows():
            # Older releases shorten names: Warr, Domin, Nic.
            if (
                len(name) > 2
                and fold(child).startswith(name)
                and fold(theirs) in fold(source or theirs)
            ):
                names[theirs in published.BRITISH][found] = child
    if not any(names.values()):
        corpora = ", ".join(published.TABLE_1["corpus"].unique(maintain_order=True))
        raise MosaicError(f"{data} has none of the paper's children. Put in any of: {corpora}.")
    parts = (
        corpus.lines.filter(pl.col("child").is_in(list(own))).with_columns(
            pl.col("child").replace(own)
        )
        for own in names.values()
        if own
    )
    return [replace(corpus, lines=lines) for lines in parts]


def _sizes(corpus: Corpus, children: Children) -> pl.DataFrame:
    """`adult_tokens` counts visitors too, as Table 1 seems to for the Brown children."""
    everyone = participants(corpus, Determiners(caregivers=("all",))).filter(~_CHILD)
    adults = children.extractor.tokens(everyone).group_by("child").len("adult_tokens")
    sizes = children.tokens.group_by("child").agg(
        tokens=_CHILD.sum(),
        types=pl.col("noun").filter(_CHILD).n_unique(),
        caregiver_tokens=(~_CHILD).sum(),
        caregiver_types=pl.col("noun").filter(~_CHILD).n_unique(),
        percent_after_filter=100 * (1 - pl.col("repeat").filter(_CHILD).mean()),
        percent_after_imitations=100 * (1 - pl.col("imitation").filter(_CHILD).mean()),
    )
    return sizes.join(adults, on="child")


def _table_1(sizes: pl.DataFrame) -> pl.DataFrame:
    theirs = published.TABLE_1.drop("days", "paper_rule")
    both = theirs.join(sizes, on="child", suffix="_ours", maintain_order="left")
    return both.select(
        "corpus",
        "child",
        *(
            column
            for name in theirs.columns[2:]
            for column in (
                pl.col(f"{name}_ours").alias(name),
                pl.col(name).alias(f"{name}_published"),
            )
        ),
        "percent_after_imitations",
        "adult_tokens",
    )


def _split_halves(fits: dict[str, pl.DataFrame]) -> pl.DataFrame:
    """`kept` is the paper's rule, which it loosens for filtered data."""
    key, filtered = [*_CONDITION, "child"], pl.col("filter") != "none"
    halves = (
        fits["windows"]
        .group_by(key)
        .agg(
            age_months=pl.col("age_months").first(),
            nu_1=pl.col("nu").first(),
            nu_2=pl.col("nu").last(),
        )
    )
    top = fits["parameters"].filter(parameter="nu").group_by(key).agg(pl.max("hpd999_high"))
    table = fits["changes"].join(halves, on=key).join(top, on=key)
    starred = published.TABLE_1.filter("paper_rule")["child"].to_list()
    return table.select(
        *key,
        *("age_months", "nu_1", "nu_2", "delta_nu", "low", "high", "change", "clear_at"),
        change_published=pl.when(~filtered)
        .then(pl.col("child").replace_strict(published.CHANGES, default="unclear"))
        .otherwise(pl.lit("unclear")),
        kept=pl.when(filtered)
        .then(pl.col("hpd999_high") <= _BOUND_AFTER_FILTER)
        .otherwise("paper_rule"),
        kept_published=pl.when(filtered)
        .then(pl.col("child").is_in(published.KEPT_AFTER_FILTER))
        .otherwise(pl.col("child").is_in(starred)),
    ).sort(*_CONDITION, "age_months", "child", descending=[True, True, False, False, False])


def _rank_sums(halves: pl.DataFrame) -> pl.DataFrame:
    """Whether children whose nu rose were younger, in their first half, than those whose fell."""
    from scipy.stats import mannwhitneyu

    groups = {
        "kept": pl.col("kept"),
        "kept_published": pl.col("kept_published"),
        "all": pl.lit(True),
    }
    rows = []
    for (priors,), own in halves.filter(preparation=MAIN, filter="none").group_by(
        "priors", maintain_order=True
    ):
        for name, chosen in groups.items():
            rose, fell = (
                own.filter(chosen, (pl.col("delta_nu") > 0) == up)["age_months"]
                for up in (True, False)
            )
            p = float(mannwhitneyu(rose, fell).pvalue) if len(rose) and len(fell) else None
            rows.append((priors, name, len(rose), len(fell), rose.median(), fell.median(), p))
    columns = ["priors", "children", "rose", "fell", "age_rose", "age_fell", "p"]
    table = pl.DataFrame(rows, schema=columns, orient="row")
    return table.cast(dict.fromkeys(columns[4:], pl.Float64)).with_columns(
        p_published=published.RANK_SUM_P
    )


def _overlap_fit(windows: pl.DataFrame) -> pl.DataFrame:
    seen, predicted = pl.col("overlap"), pl.col("predicted_overlap")
    fit = windows.group_by(_CONDITION, maintain_order=True).agg(
        windows=pl.len(),
        r=pl.when(pl.len() > 2).then(pl.corr(seen, predicted)),
        rmse=((seen - predicted) ** 2).mean().sqrt(),
        within_95=seen.is_between("predicted_low", "predicted_high").mean(),
    )
    theirs = pl.DataFrame(
        [(name, "none", *figures) for name, figures in published.OVERLAP_FIT.items()],
        schema=["preparation", "filter", "r_published", "rmse_published"],
        orient="row",
    )
    return fit.join(theirs, on=["preparation", "filter"], how="left", maintain_order="left")


def replicate(
    data: Path, seed: int = 0, preparations: Sequence[str] = ()
) -> dict[str, pl.DataFrame]:
    """Ours beside the published: `split_halves`, `table_1`, `rank_sum` and `overlap_fit`.

    Singulars-LN is fitted under both priors, with and without the filter. Any other
    `preparations` are fitted as in the paper's main analysis. The fits' own tables follow.
    """
    names = dict.fromkeys(
        [MAIN, *(Determiners().replace(preparation=name).preparation for name in preparations)]
    )
    sizes, parts = [], []
    for corpus in _dialects(Path(data)):
        lexicon = adults_lexicon(corpus, load_language("en"))
        roles = [role for role in ("Mother", "Father") if role in corpus.lines["role"]]
        for name in names:
            settings = Determiners().replace(preparation=name, caregivers=roles or ["caregivers"])
            children = Children.of(corpus, settings, coding=lexicon)
            conditions = [("none", "paper")]
            if name == MAIN:
                sizes.append(_sizes(corpus, children))
                conditions = list(product(("none", "repeats"), ("paper", "default")))
            for kept, priors in conditions:
                chosen = settings.replace(filter=kept, priors=priors)
                extractor = replace(children.extractor, settings=chosen)
                fits = fit_windows(replace(children, extractor=extractor).jobs(), chosen, seed)
                labels = [pl.lit(getattr(chosen, column)).alias(column) for column in _CONDITION]
                parts.append(
                    {key: table.select(*labels, pl.all()) for key, table in fits._asdict().items()}
                )
    tables = {name: pl.concat(part[name] for part in parts) for name in parts[0]}
    halves = _split_halves(tables)
    return {
        "split_halves": halves,
        "table_1": _table_1(pl.concat(sizes)),
        "rank_sum": _rank_sums(halves),
        "overlap_fit": _overlap_fit(tables["windows"]),
        **tables,
    }


def save_figures(tables: Mapping[str, pl.DataFrame], folder: Path) -> None:
    """The paper's Figures 3 to 5 for the split halves, under the default priors."""
    from mosaic.report import determiners

    parameters, windows, changes = (
        tables[name].filter(preparation=MAIN, priors="default", filter="none")
        for name in ("parameters", "windows", "changes")
    )
    determiners.save_figures(parameters, windows, changes, folder)
