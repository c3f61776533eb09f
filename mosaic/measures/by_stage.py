"""A child cut into stages and scored: once, for every learner that is set beside them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from mosaic import progress
from mosaic.learners.streams import Purpose, stream
from mosaic.measures.interface import Measure, Row, Windows, counted, interval, tallies_of
from mosaic.measures.settings import Staging
from mosaic.measures.stages import split_stages
from mosaic.measures.verb_classes import HAND_CODE
from mosaic.speech import Speech

MOST_SLICES = 20
UTTERANCES_IN_A_SLICE = 500


@dataclass(frozen=True, eq=False)
class StagedChild:
    """`stages` are numbered from 1. `rows` are the child's own figures in them and in `windows`."""

    name: str
    language: str | None
    stages: dict[int, Speech]
    measures: list[Measure]
    windows: list[Windows]
    rows: list[Row]

    def mlu(self, stage: int) -> float:
        return float(self.stages[stage].lengths.mean())

    def only(self, numbers: Sequence[int]) -> Self:
        rows = [row for row in self.rows if row["unit"] != "stage" or row["stage"] in numbers]
        return replace(self, stages={n: self.stages[n] for n in numbers}, rows=rows)

    def within(self, lowest_mlu: float, highest_mlu: float) -> Self:
        return self.only([n for n in self.stages if lowest_mlu <= self.mlu(n) <= highest_mlu])

    def also(self, measure: Measure) -> Self:
        """With one more measure, whose figures for the child have no intervals."""
        rows = [
            {"unit": "stage", "stage": number, "measure": name, **counted(stage, tally)}
            for number, stage in self.stages.items()
            for name, tally in measure(stage).items()
        ]
        return replace(self, measures=[*self.measures, measure], rows=self.rows + rows)


def stage_child(
    name: str,
    speech: Speech,
    measures: list[Measure],
    windows: list[Windows],
    staging: Staging,
    seed: int,
    marked: bool,
) -> StagedChild:
    """`marked` says that the learner has a rate in marked contexts, which hand codes then match."""
    if staging.stages is None and staging.stage_by == "slices":
        slices = min(int(speech.first_uses().sum()) // UTTERANCES_IN_A_SLICE, MOST_SLICES)
        staging = staging.replace(stages=max(slices, 1))
    only_windows = windows and len(windows) == len(measures)
    stages = dict(enumerate([] if only_windows else split_stages(speech, staging), 1))
    rng, rows = stream(seed, 0, Purpose.SCORING), []
    for number, stage in progress.track(stages.items(), f"Scoring {name}"):
        tallies = tallies_of(stage, measures)
        if marked and HAND_CODE in stage.about and "non_finite" in tallies:
            # Hand codes take in subjectless utterances, which only the marked rate can match.
            automatic = tallies_of(replace(stage, about=pl.DataFrame()), measures)
            tallies = automatic | {"non_finite_3s": tallies["non_finite"]}
        for measure, tally in tallies.items():
            low, high = interval(stage, tally, rng)
            labels = {"unit": "stage", "stage": number, "measure": measure}
            rows.append({**labels, **counted(stage, tally), "low": low, "high": high})
    rows += [row for each in windows for row in each.child_rows()]
    return StagedChild(name, speech.column("language")[0], stages, measures, windows, rows)
