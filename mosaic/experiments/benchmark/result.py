"""The tables of a benchmark, and its folder."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import polars as pl

from mosaic.errors import MosaicError
from mosaic.experiments.benchmark import scores
from mosaic.files.folders import changed_files, read_record
from mosaic.files.tables import saving, write_parquet
from mosaic.measures.registry import paired_measures

FORMAT = 1
_KEPT = ("rows", "patterns", "failures", "children")


@dataclass(frozen=True, eq=False)
class Benchmark:
    """`table` has each learner's scores by language, and `leaderboard` those over all languages.

    `by_child`, `differences` and `diagnosis` go further. All are made from `rows` and `patterns`.
    `failures` names each learner that failed on a child, and each child with too little speech.
    """

    rows: pl.DataFrame
    patterns: pl.DataFrame
    failures: pl.DataFrame
    children: pl.DataFrame
    record: dict[str, Any]

    def __repr__(self) -> str:
        return f"<Benchmark on {len(self.children)} children>\n{self.leaderboard}"

    @cached_property
    def by_child(self) -> pl.DataFrame:
        replicates = self.record["identity"]["settings"]["replicates"]
        return scores.child_scores(self.rows, self.children, [*self.record["learners"]], replicates)

    @cached_property
    def table(self) -> pl.DataFrame:
        return scores.summary(self.by_child)

    @cached_property
    def differences(self) -> pl.DataFrame:
        return scores.paired_differences(self.by_child)

    @property
    def diagnosis(self) -> pl.DataFrame:
        return scores.diagnosis(self.patterns, self.children)

    @property
    def leaderboard(self) -> pl.DataFrame:
        """A row for each learner and reference, the best on the first measure first."""
        overall = self.table.filter(language="all")
        first = overall["measure"][0]
        lead = overall.filter(measure=first).select(
            "learner", pl.col("value").alias(first), "low", "high", "children", "missed"
        )
        rest = overall.remove(measure=first)
        if len(rest):
            rest = rest.pivot("measure", index="learner", values="value")
            lead = lead.join(rest, "learner", how="left", maintain_order="left")
        higher_is_better = [name for name, m in paired_measures().items() if m.best > m.worst]
        return lead.sort(first, descending=first in higher_is_better, maintain_order=True)

    @classmethod
    def read(cls, folder: Path) -> Self:
        record = read_record(folder, "benchmark", FORMAT)
        files = [f"{name}.parquet" for name in _KEPT]
        try:
            damaged = changed_files(folder, record, files)
            kept = {name: record[name] for name in ("identity", "learners", "sources")}
        except (KeyError, TypeError):
            damaged = [folder]
        if damaged:
            raise MosaicError(
                f"{damaged[0]} is damaged. Run the benchmark again, with --overwrite."
            )
        rows, patterns, failures, children = (
            pl.read_parquet((folder / each).read_bytes()) for each in files
        )
        return cls(rows, patterns, failures, children, kept)

    def save(self, folder: str | Path, overwrite: bool = False, finished: bool = True) -> None:
        """Until it is `finished`, only what is needed to go on."""
        names = ("leaderboard", "table", "by_child", "differences", "diagnosis", "failures", "rows")
        tables = {name: getattr(self, name) for name in names if finished}
        with saving(folder, overwrite, "benchmark", FORMAT, self.record, tables) as draft:
            for name in _KEPT:
                write_parquet(getattr(self, name), draft / f"{name}.parquet")
            if finished:
                from mosaic.report.leaderboard import write_leaderboard

                write_leaderboard(draft, tables, self.record)
