"""A learner's output over development, kept as data: how any learner is saved."""

import json
import logging
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from mosaic.files.tables import write_parquet
from mosaic.learners.baselines import LengthMatched, at_lengths_of
from mosaic.learners.development import Development
from mosaic.learners.streams import Purpose, stream
from mosaic.speech import Speech

log = logging.getLogger(__name__)

_MLU_STEP, _HIGHEST_MLU = 0.04, 6.0
"""Moments are kept this close in MLU, so that any stage of a child's can be matched later."""
_MOST_MOMENTS = 400
_SPOKEN = 50_000
_ABOUT = ("novel", "source", "drawn")


class Recording(Development):
    """At a moment that was not kept, it is as it was at the last one before."""

    def __init__(self, speech: Speech, rows: pl.DataFrame, about: dict[str, list[object]]) -> None:
        texts = rows["text"].unique(maintain_order=True)
        self._said = Speech.from_texts(texts)
        rows = rows.with_columns(pl.col("text").cast(pl.Enum(texts)).to_physical())
        self._rows = rows.partition_by("kind", "moment", as_dict=True)
        self._about = pl.DataFrame(about["moments"], infer_schema_length=None)
        self._moments, self._checkpoints = self._about["moment"].to_list(), about["checkpoints"]
        self.input, self.end = speech, self._moments[-1]

    def _place(self, moment: int) -> int:
        return bisect_right(self._moments, moment) - 1

    def _speech(self, kind: str, moment: int) -> Speech | None:
        if (rows := self._rows.get((kind, self._moments[self._place(moment)]))) is None:
            return None
        about = pl.DataFrame([rows[name] for name in _ABOUT if name in rows and rows[name].count()])
        speech = self._said.take(rows["text"].to_numpy())
        return replace(
            speech, weights=rows["weight"].to_numpy(), about=about, draws=rows["draws"][0]
        )

    @property
    def checkpoints(self) -> Sequence[int]:
        return self._checkpoints  # type: ignore[return-value]

    def output(self, moment: int) -> Speech:
        return self._speech("output", moment) or Speech.from_texts([])

    def counts(self, moment: int) -> dict[str, int]:
        return (
            self._about.drop("moment").row(self._place(moment), named=True)
            if self._about.width > 1
            else {}
        )

    def speak(self, moment: int, utterances: int, rng: np.random.Generator) -> Speech:
        return (self._speech("speak", moment) or self.output(moment)).drawn(utterances, rng)

    def heard(self, moment: int) -> Speech:
        return self._speech("heard", moment) or self.input


class _LengthMatchedRecording(Recording):
    def stand_in(self, stage: Speech) -> Speech:
        return at_lengths_of(stage, self.output(self.end))


def _close_moments(learner: Development, moments: Iterable[int]) -> list[int]:
    def mlu(moment: int) -> float:
        output = learner.output(moment)
        return (
            min(np.average(output.lengths, weights=output.weights), _HIGHEST_MLU)
            if len(output)
            else 0
        )

    mlus = {moment: mlu(moment) for moment in {0, *learner.checkpoints, *moments}}
    while len(mlus) < _MOST_MOMENTS:
        gaps = [
            (a + b) // 2
            for a, b in pairwise(sorted(mlus))
            if b - a > 1 and abs(mlus[b] - mlus[a]) > _MLU_STEP
        ]
        if not gaps:
            break
        mlus |= {moment: mlu(moment) for moment in gaps}
    return sorted(map(int, mlus))


def write_recording(learner: Development, path: Path, moments: Iterable[int]) -> None:
    """`speak` and `heard` are kept too, where the learner has its own."""
    own = [
        name
        for name in ("speak", "heard", "stand_in")
        if getattr(type(learner), name) is not getattr(Development, name)
    ]
    length_matched = type(learner).stand_in is LengthMatched.stand_in
    if "stand_in" in own and not length_matched:
        log.warning("stand_in cannot be saved, so the saved learner will be matched by MLU.")
    rng, frames, moments = stream(0, 0, Purpose.OUTPUT), [], _close_moments(learner, moments)
    for moment in moments:
        said = {"output": learner.output(moment)}
        said |= {"speak": learner.speak(moment, _SPOKEN, rng)} if "speak" in own else {}
        said |= {"heard": learner.heard(moment)} if "heard" in own else {}
        frames += [
            speech.texts()
            .to_frame("text")
            .with_columns(
                *(speech.about[name] for name in _ABOUT if name in speech.about),
                weight=speech.weights.astype(float),
                draws=speech.draws,
                kind=pl.lit(kind),
                moment=pl.lit(moment, pl.Int64),
            )
            for kind, speech in said.items()
        ]
    counts = [{"moment": moment, **learner.counts(moment)} for moment in moments]
    about = {
        "length_matched": length_matched,
        "moments": counts,
        "checkpoints": list(learner.checkpoints),
    }

    metadata = {"mosaic": json.dumps(about, default=lambda number: number.item())}
    write_parquet(pl.concat(frames, how="diagonal_relaxed"), path, metadata)


def read_recording(path: Path, speech: Speech) -> Recording:
    data = path.read_bytes()
    about = json.loads(pl.read_parquet_metadata(data)["mosaic"])
    kind = _LengthMatchedRecording if about.get("length_matched") else Recording
    return kind(speech, pl.read_parquet(data), about)
