"""The report of a training."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from mosaic.report.curves import FEWEST_VERBAL, development_figure
from mosaic.report.methods import write_report
from mosaic.report.page import Section
from mosaic.report.provenance import Provenance
from mosaic.report.screen import first_children, main_columns


def write_training_report(
    folder: Path,
    learner: str,
    runs: pl.DataFrame,
    means: Mapping[str, pl.DataFrame],
    samples: Mapping[str, pl.DataFrame],
    about: Provenance,
) -> None:
    """`means` has the tables `runs` and `mlu` over learners, and `samples` some output by MLU."""
    drawn, named, warnings = first_children(
        runs["target_child"].unique(maintain_order=True).to_list()
    )
    said = pl.concat(
        each.select(pl.lit(mlu).alias("mlu"), pl.all()) for mlu, each in samples.items()
    )
    sections = [
        Section(
            "Finiteness against MLU",
            f"{about.caption} They are drawn once there are {FEWEST_VERBAL} of those. "
            "The share novel is of all utterances."
            if runs["verbal"].count()
            else "mosaic cannot code this language, so there are no finiteness shares.",
            figures={
                "finiteness": development_figure(runs.filter(pl.col("target_child").is_in(drawn)))
            },
            tables=[main_columns(means["mlu"])],
        ),
        Section("Run by run", tables=[main_columns(means["runs"])]),
        Section(
            "Sample utterances",
            "Uniform samples from the first learner. A novel one comes from its source.",
            tables=[said],
        ),
    ]
    write_report(folder, f"{learner} on {named}", sections, about, warnings)
