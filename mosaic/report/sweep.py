"""The report of a sweep."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from mosaic.report.curves import SHARES, comparison_figure
from mosaic.report.grids import condition_curves, heat_maps
from mosaic.report.methods import write_report
from mosaic.report.page import Section
from mosaic.report.provenance import Provenance
from mosaic.report.screen import main_columns

_MAPPED_MLU = 2.5


def write_sweep_report(
    folder: Path,
    axes: Sequence[str],
    tables: Mapping[str, pl.DataFrame],
    means: pl.DataFrame,
    about: Provenance,
) -> None:
    sections, levels = [], main_columns(means, axes)
    ranking, stages, failures = tables["ranking"], tables["stages"], tables["failures"]
    if len(ranking):
        outcomes = [c for c in ranking.columns if c == "rmse" or c.startswith("model_")]
        best = stages.filter(condition=ranking["condition"][0], unit="stage")
        best = best.filter(target_child=best["target_child"].first())
        figures = {"fit": heat_maps(ranking, axes, outcomes)}
        if "non_finite" in best["measure"]:
            figures["best-condition"] = comparison_figure(best, SHARES, ["rote", "novel"])
        text = (
            f"RMSE with its 95% interval, as a mean over children. {about.caption} Conditions that "
            "cannot be told apart in a paired test share a rank, and a star marks the first. One "
            "that misses stages ranks below all that miss fewer. The curves are the best one's."
        )
        sections.append(Section("Fit to the child", text, figures, [ranking.drop("condition")]))
    outcomes = [name for name in ("novel", *SHARES, "grammatical") if name in levels]
    # The middle level, unless more conditions reach another.
    reached = levels.group_by("target_mlu").agg((pl.col("learners") > 0).sum()).rows()
    level = min(reached, key=lambda row: (-row[1], abs(row[0] - _MAPPED_MLU), row[0]))[0]
    figures = {}
    if outcomes:
        figures["outcomes"] = heat_maps(levels.filter(target_mlu=level), axes, outcomes)
        figures["outcomes"].suptitle(f"At MLU {level:g}")
        figures["curves"] = condition_curves(levels, axes, outcomes)
    text = f"The heat maps are at MLU {level:g}. An empty cell never reached it."
    sections.append(Section("At equal MLU", text, figures, folded={"The figures": levels}))
    if len(failures):
        sections.append(Section("Failures", tables=[failures]))
    warnings = ["Some conditions failed."] * bool(len(failures))
    write_report(folder, f"Sweep over {', '.join(axes)}", sections, about, warnings)
