"""A trained cohort: its learners, its tables and its output."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import polars as pl

from mosaic import progress
from mosaic.errors import MosaicError
from mosaic.experiments import outcomes
from mosaic.experiments.design import Design, trained_to
from mosaic.experiments.matching import TOLERANCE, Matcher
from mosaic.experiments.settings import MLU_LEVELS
from mosaic.languages.lexicon import Lexicon
from mosaic.learner.development import Development
from mosaic.learner.model import Mosaic
from mosaic.measures.interface import Measure
from mosaic.speech import Speech

MOST_SAMPLED = 5_000_000

Key = tuple[str, int]
"""A child's name and a replicate's number, from 1."""


@dataclass(frozen=True, eq=False)
class Simulation:
    """What `train` returns and `load` reads. `origin` says where the input came from."""

    design: Design
    inputs: dict[str, Speech]
    cohort: dict[Key, Development]
    lexicon: Lexicon | None
    origin: dict[str, Any]

    def __repr__(self) -> str:
        return f"<Simulation: {len(self.cohort)} learners on {', '.join(self.inputs)}>"

    @property
    def learners(self) -> list[Development]:
        return list(self.cohort.values())

    @property
    def language(self) -> str | None:
        return self.lexicon.language.code if self.lexicon else self.origin.get("language")

    @cached_property
    def runs(self) -> pl.DataFrame:
        """A row for each learner and run: how the net grew, and what it says."""
        return outcomes.frame(
            {**labels, **row}
            for labels, matcher in self._each("Scoring each run")
            for row in outcomes.run_rows(matcher.development, self._measures)
        )

    @cached_property
    def levels(self) -> pl.DataFrame:
        """`at_mlu` at 1.5, 2, 2.5, 3 and 3.5."""
        return self.at_mlu(MLU_LEVELS)

    def at_mlu(self, levels: Iterable[float]) -> pl.DataFrame:
        """The same figures at the moments, mostly between runs, when the output has these MLUs."""
        levels = list(levels)
        return outcomes.frame(
            {**labels, **row}
            for labels, matcher in self._each("Finding each MLU")
            for row in outcomes.mlu_rows(matcher, levels, self._measures)
        )

    def locate(
        self,
        run: float | None = None,
        mlu: float | None = None,
        child: str | None = None,
        replicate: int = 1,
    ) -> tuple[Development, int]:
        """One learner, and its moment at a run or an MLU; by default the end of training."""
        matcher = self.matchers[self._key(child, replicate)]
        learner = matcher.development
        checkpoints = [0, *learner.checkpoints]
        if run is not None and mlu is not None:
            raise MosaicError("Give a run or an MLU, not both.")
        if mlu is not None:
            if match := matcher.at(mlu):
                return learner, match.moment
            highest = matcher.highest()
            found = f"its highest is {highest:.2f}" if highest else "it is empty"
            remedy = ", or train on with --continue" if highest < mlu else ""
            raise MosaicError(
                f"The output never comes within {TOLERANCE} of MLU {mlu:g}; {found}. "
                f"Choose another{remedy}."
            )
        if run is None:
            return learner, learner.end
        if not 0 <= run <= len(checkpoints) - 1:
            raise MosaicError(f"There is no run {run:g}. Choose from 0 to {len(checkpoints) - 1}.")
        start, end = checkpoints[int(run)], checkpoints[min(int(run) + 1, len(checkpoints) - 1)]
        return learner, start + round((end - start) * (run % 1))

    def output(self, run: float | None = None, mlu: float | None = None, **which: Any) -> Speech:
        """The output as speech, for any measure. `which` takes `child` and `replicate`."""
        learner, moment = self.locate(run, mlu, **which)
        return learner.output(moment)

    def generate(
        self,
        run: float | None = None,
        mlu: float | None = None,
        most: int | None = 1000,
        **which: Any,
    ) -> pl.DataFrame:
        """A uniform sample of the output, or with `most=None` all of it: text, novel, source."""
        learner, moment = self.locate(run, mlu, **which)
        learner = as_mosaic(learner)
        output = learner.production(moment)
        if most is None:
            return pl.concat(output.listing())
        if not 1 <= most <= MOST_SAMPLED:
            raise MosaicError(
                f"A sample has 1 to {MOST_SAMPLED:,} utterances. Ask for that, or for all."
            )
        return output.sample(most, learner.output_stream())

    def producing(self, **changes: Any) -> Self:
        """The same nets under other production settings, such as `links="all"`."""
        if not changes:
            return self
        settings = self.design.settings.producing(**changes)
        cohort: dict[Key, Development] = {
            key: as_mosaic(learner).under(settings) for key, learner in self.cohort.items()
        }
        return replace(self, design=replace(self.design, settings=settings), cohort=cohort)

    def continued(self, runs: int | str = "auto") -> Self:
        """Trained on, to `runs` in all. The result is that of an unbroken run."""
        training = self.design.training.replace(runs=runs)
        done = max(len(learner.checkpoints) for learner in self.learners)
        if training.runs != "auto" and training.runs <= done:
            raise MosaicError(f"{done} runs are done already. --runs is the total: give more.")
        cohort: dict[Key, Development] = {
            key: trained_to(as_mosaic(learner), training.runs)
            for key, learner in progress.track(self.cohort.items(), "Training")
        }
        return replace(self, design=replace(self.design, training=training), cohort=cohort)

    def save(self, folder: str | Path, overwrite: bool = False) -> None:
        """Write the nets, tables, figure and report. The folder holds the input's text too."""
        from mosaic.experiments.saved import save

        save(self, Path(folder), overwrite)

    @cached_property
    def matchers(self) -> dict[Key, Matcher]:
        return {key: Matcher(learner) for key, learner in self.cohort.items()}

    @cached_property
    def _measures(self) -> list[Measure]:
        return outcomes.choose_measures(self.lexicon, ["finiteness"] if self.lexicon else [])

    def _each(self, description: str) -> Iterator[tuple[dict[str, Any], Matcher]]:
        for (child, replicate), matcher in progress.track(self.matchers.items(), description):
            yield {"target_child": child, "replicate": replicate}, matcher

    def _key(self, child: str | None, replicate: int) -> Key:
        names = [name for name in self.inputs if child is None or name.lower() == child.lower()]
        if len(names) != 1:
            raise MosaicError(f"Choose one child's learner: {', '.join(self.inputs)}.")
        if (names[0], replicate) not in self.cohort:
            most = self.design.training.replicates
            raise MosaicError(f"There is no replicate {replicate}. Choose from 1 to {most}.")
        return names[0], replicate


def as_mosaic(learner: Development) -> Mosaic:
    if not isinstance(learner, Mosaic):
        raise MosaicError(f"This needs a MOSAIC net, and {type(learner).__name__} has none.")
    return learner
