"""One child beside every learner and baseline that had their input."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import polars as pl

from mosaic import progress
from mosaic.errors import MosaicError
from mosaic.experiments.compare_grammaticality import by_length
from mosaic.experiments.design import Design
from mosaic.experiments.matching import Matcher
from mosaic.experiments.outcomes import Row
from mosaic.experiments.simulation import Simulation
from mosaic.experiments.stage_rows import counterpart, determiner_rows, stage_rows
from mosaic.experiments.targets import Target, of_type
from mosaic.experiments.verb_correlations import correlations
from mosaic.languages.lexicon import Lexicon
from mosaic.learner.baselines import Caregivers, LengthMatched
from mosaic.learner.development import Development
from mosaic.learner.streams import Purpose, stream
from mosaic.measures.finiteness import Finiteness
from mosaic.measures.interface import Measure, Tally, figure
from mosaic.measures.novelty import Novelty
from mosaic.measures.thinning import Thinned
from mosaic.measures.verbs import per_verb
from mosaic.speech import Speech

BASELINES: dict[str, type[Development]] = {
    "caregivers": Caregivers,
    "length_matched": LengthMatched,
}
_SAMPLES = 4


def _coverage(lexicon: Lexicon, speech: Speech) -> dict[str, Tally]:
    known = lexicon.known(speech)
    return {
        "coverage": Tally(np.bincount(speech.utterance_of_word, known, len(speech)), speech.lengths)
    }


@dataclass
class Findings:
    rows: list[Row] = field(default_factory=list)
    extras: dict[str, list[Row]] = field(
        default_factory=lambda: {name: [] for name in ("stages", "verbs", "lengths", "samples")}
    )


class Pairing:
    def __init__(
        self,
        simulation: Simulation,
        input_name: str,
        target: Target,
        rivals: dict[str, type[Development]],
        past_only: bool,
        found: Findings,
    ) -> None:
        self.simulation, self.input_name, self.target = simulation, input_name, target
        self.rivals, self.past_only, self.found = rivals, past_only, found
        self.training = simulation.design.training
        self.rng = stream(self.training.seed, 0, Purpose.SCORING, 1)
        self.finiteness = next((m for m in target.measures if isinstance(m, Finiteness)), None)
        self.labeller = next((m for m in target.measures if isinstance(m, Thinned)), None)

    def run(self) -> None:
        target, whole = self.target, self.simulation.inputs[self.input_name]
        self._add(target.rows, None)
        numbers = list(range(1, len(target.stages) + 1))
        if not self.past_only:
            self._set_beside(whole, numbers)
            return
        ages = whole.column("age_months").cast(pl.Float64)
        starts = [stage.column("age_months").cast(pl.Float64).min() for stage in target.stages]
        if not ages.count() or None in starts:
            raise MosaicError(
                "--past-only needs ages for the input and for every stage. Give CHAT."
            )
        for number, start in zip(numbers, starts, strict=True):
            self._set_beside(whole.take((ages < start).fill_null(False).to_numpy()), [number])

    def _add(self, rows: list[Row], replicate: int | None) -> None:
        labels = {"target_child": self.target.name, "replicate": replicate}
        self.found.rows += [row | labels for row in rows]

    def _note(self, table: str, stage: int, rows: list[Row]) -> None:
        labels = {"target_child": self.target.name, "stage": stage}
        self.found.extras[table] += [labels | row for row in rows]

    def _set_beside(self, heard: Speech, numbers: list[int]) -> None:
        simulation, target = self.simulation, self.target
        typed = of_type(heard, simulation.design.settings, simulation.lexicon)
        checks: list[Measure] = [Novelty(heard)]
        if simulation.lexicon:
            checks.append(partial(_coverage, simulation.lexicon))
        for number in numbers:
            self._describe_stage(number, checks, len(heard))
        if not len(typed):
            return
        verbs = {}
        if self.finiteness:
            verbs = {n: per_verb(target.stages[n - 1], self.finiteness) for n in numbers}
            verbs[0] = per_verb(typed.distinct(), self.finiteness)

        replicates = range(1, self.training.replicates + 1)
        speakers = [(name, 1) for name in BASELINES]
        speakers = [(name, r) for name in ("model", *self.rivals) for r in replicates] + speakers
        for source, replicate in progress.track(speakers, f"Matching {target.name}'s stages"):
            matcher = self._matcher(source, replicate, heard if source == "model" else typed)
            for number in numbers:
                if found := counterpart(matcher, target, number):
                    measures = [*target.measures, *checks]
                    self._add(stage_rows(matcher, found, number, measures, source), replicate)
                if found and source == "model":
                    self._look_closer(found.speech, number, replicate, verbs)
            if source == "model":
                self._add(
                    determiner_rows(matcher, target, self.training.seed, replicate, True), replicate
                )

    def _matcher(self, source: str, replicate: int, heard: Speech) -> Matcher:
        simulation, design = self.simulation, self.simulation.design
        if source != "model":
            design = Design(self.training, design.settings, {**BASELINES, **self.rivals}[source])
        elif not self.past_only:
            return simulation.matchers[self.input_name, replicate]
        elif design.settings.input_size != "all" and design.settings.input_size > len(heard):
            design = Design(self.training, design.settings.replace(input_size="all"))
        return Matcher(design.train(heard, simulation.lexicon, replicate))

    def _describe_stage(self, number: int, checks: list[Measure], heard: int) -> None:
        stage = self.target.stages[number - 1]
        labels = {"unit": "stage", "stage": number, "source": "child"}
        tallies = {name: tally for check in checks for name, tally in check(stage).items()}
        self._add(
            [{**labels, "measure": n, "value": figure(stage, t)} for n, t in tallies.items()], None
        )
        verbal = self.finiteness and int(self.finiteness(stage)["non_finite"].base.sum())
        row: Row = {"age_months": stage.column("age_months").cast(pl.Float64).mean()}
        row |= {"utterances": len(stage), "verbal": verbal, "mlu": self.target.mlu(number)}
        self._note("stages", number, [{**row, "input": heard}])

    def _look_closer(
        self, output: Speech, number: int, replicate: int, verbs: dict[int, pl.DataFrame]
    ) -> None:
        stage = self.target.stages[number - 1]
        if self.finiteness:
            row = correlations(verbs[number], per_verb(output, self.finiteness), verbs[0])
            self._note("verbs", number, [{"replicate": replicate, **row}])
        if replicate > 1:
            return
        if self.labeller:
            table = by_length(stage, output, self.labeller.measure, self.rng, self.labeller.most)
            self._note("lengths", number, table.to_dicts())
        novel = output.column("novel", False).to_numpy()
        examples = {"child": stage, "rote": output.take(~novel), "novel": output.take(novel)}
        row = {"mlu": self.target.mlu(number)}
        for name, speech in examples.items():
            chances = speech.weights / speech.weights.sum() if len(speech) else None
            rows = self.rng.choice(len(speech), min(_SAMPLES, len(speech)), False, chances)
            row[name] = " / ".join(speech.take(rows).texts())
        self._note("samples", number, [row])
