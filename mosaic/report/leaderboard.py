"""A benchmark's page: who talks most like the children, and what gives each learner away."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from mosaic.report.methods import INVENTED
from mosaic.report.page import Section, settings_table, write_page

_READING = (
    "Detectability is how well a classifier tells a learner from the child: 0.5 means not at all. "
    "Higher is better for recall and word order, and every other column is a distance from the "
    "child. Scores are means over bands of MLU, then children, then languages, with 95% intervals "
    "over children. A band that a learner missed counts as the worst score. Caregivers, other "
    "children and the same child in alternate transcripts are references; other children are "
    "there only for languages that have several."
)


def write_leaderboard(
    folder: Path, tables: Mapping[str, pl.DataFrame], record: Mapping[str, Any]
) -> None:
    table, first = tables["table"], tables["table"]["measure"][0]
    languages = table.filter(measure=first).pivot("language", index="learner", values="value")
    pairs = tables["differences"].filter(measure=first, language="all").drop("measure", "language")
    sections = [
        Section("Leaderboard", _READING, tables=[tables["leaderboard"]]),
        Section(f"By language: {first}", tables=[languages], folded={"Every measure": table}),
        Section(f"Paired differences: {first}", "The learner less the other.", tables=[pairs]),
    ]
    if len(found := tables["diagnosis"]):
        parts = found.partition_by("learner", maintain_order=True)
        sections.append(
            Section(
                "What gives each learner away",
                "Runs of word classes, with # for an utterance's edge. The shares are of "
                "utterances, for the child and band where the pattern tells most.",
                folded={each["learner"][0]: each.drop("learner") for each in parts},
            )
        )
    if len(tables["failures"]):
        sections.append(Section("Failed or left out", tables=[tables["failures"]]))
    sections.append(Section("Settings", tables=[settings_table(record["identity"]["settings"])]))
    invented = any(each.get("invented") for each in record["sources"])
    write_page(folder, "Does it talk like a child?", sections, [INVENTED] * invented)
