"""The report of a comparison."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from mosaic.report import determiners, grammaticality
from mosaic.report.curves import SHARES, comparison_figure
from mosaic.report.methods import write_report
from mosaic.report.page import Section
from mosaic.report.provenance import Provenance
from mosaic.report.screen import CHECKS, first_children, other_sources

_BRIEF = (
    "stage",
    "measure",
    "n",
    "child",
    "model",
    "difference",
    "difference_low",
    "difference_high",
)


def write_comparison_report(
    folder: Path,
    tables: Mapping[str, pl.DataFrame],
    verdicts: Sequence[str],
    settings: Mapping[str, Any],
    about: Provenance,
) -> None:
    table = tables["comparison"]
    text = "Means over the stages that the model reaches. n is what was counted of the child's."
    sections = (
        [Section("The answer", text, tables=[tables["bands"]], items=verdicts)]
        if len(tables["bands"])
        else []
    )
    if len(tables["fit"]):
        text = (
            f"RMSE for the stages from MLU {settings['fit_from']:g} to {settings['fit_to']:g} that "
            "a source reaches: over the three finiteness shares, where they were measured. The "
            "caregivers, and input utterances at the child's lengths, are the baselines."
        )
        sections.append(
            Section(
                "Fit",
                text,
                tables=[tables["fit"]],
                folded={"Differences, in pairs": tables["differences"]},
            )
        )
    if "conventions" in tables:
        sections.append(
            Section(
                "Under each convention",
                "The non-finite share, and RMSE.",
                tables=[tables["conventions"]],
            )
        )
    children = table["target_child"].unique(maintain_order=True).to_list()
    drawn, named, warnings = first_children(children)
    for number, child in enumerate(drawn, 1):
        sections += _sections_of(tables, child, f"-{number}" * (len(children) > 1), about.caption)
    if missed := len(table.filter(measure="mlu", reached=False)):
        warnings.append(
            f"The model never reaches the MLU of {missed} of the stages, which are left empty."
        )
    write_report(folder, f"Model against {named}", sections, about, warnings)


def _sections_of(
    tables: Mapping[str, pl.DataFrame], child: str, suffix: str, caption: str
) -> list[Section]:
    table = tables["comparison"].filter(target_child=child)
    details = {
        name: each.filter(target_child=child).drop("target_child")
        for name, each in tables.items()
        if name in ("stages", "verbs", "lengths", "samples")
    }
    stages, windows = table.filter(unit="stage"), table.filter(unit="window")
    names = stages["measure"].unique(maintain_order=True).to_list()
    sections = []

    def beside(part: pl.DataFrame) -> pl.DataFrame:
        return part.select(*_BRIEF, *other_sources(part))

    def section(title: str, stem: str, measures: list[str], text: str, **more: Any) -> None:
        if measures := [name for name in measures if name in names]:
            figures = {stem + suffix: comparison_figure(stages, measures, other_sources(stages))}
            folded = {"The figures": beside(stages.filter(pl.col("measure").is_in(measures)))}
            sections.append(Section(f"{child}: {title}", text, figures, folded=folded | more))

    verbs = {}
    if "verbs" in details:
        means = details["verbs"].drop("replicate").group_by("stage", maintain_order=True).mean()
        verbs = {"Per-verb correlations": means.with_columns(pl.col("^verbs_.*$").cast(int))}
    finiteness = [*SHARES, "non_finite_3s"]
    section("finiteness", "finiteness", finiteness, caption, **verbs)
    if len(windows):
        rows = tables["rows"].filter(target_child=child, unit="window")
        text = (
            "nu rises with productivity. A model has heard other input than the child, so its "
            "nu is given as the child's is, and as nu_heard against what it really heard. A "
            "copier of caregivers' tokens and the net without links show what no grammar gives."
        )
        figures = {f"determiners{suffix}": determiners.comparison_figure(rows)}
        sections.append(Section(f"{child}: determiners", text, figures, [beside(windows)]))
    section(
        "grammaticality",
        "grammaticality",
        ["grammatical"],
        "Utterances of two words or more, labelled without context. Novel utterances are "
        "longer than rote ones, so the table by length is the fair test of generativity.",
        **({"By length, first learner": details["lengths"]} if "lengths" in details else {}),
    )
    if "lengths" in details and len(lengths := details["lengths"]):
        last = lengths["stage"][-1]
        by_length = grammaticality.by_length(lengths.filter(stage=last))
        by_length.suptitle(f"Stage {last}, first learner")
        sections[-1].figures = {**sections[-1].figures, f"by-length{suffix}": by_length}
    further = [name for name in names if name not in (*finiteness, "grammatical", *CHECKS)]
    section("further measures", "measures", further, "")
    section(
        "checks",
        "checks",
        ["unheard", "coverage"],
        "Unheard utterances are no input utterance, nor the ending of one. Coverage is the "
        "share of words that the lexicon knows.",
        **{
            "The stages": details.get("stages", pl.DataFrame()),
            "The matches": beside(stages.filter(pl.col("measure").is_in(CHECKS[:3]))),
        },
    )
    if "samples" in details:
        samples = details["samples"]
        sections.append(
            Section(f"{child}: samples", tables=[samples.gather_every(len(samples) // 5 + 1)])
        )
    return sections
