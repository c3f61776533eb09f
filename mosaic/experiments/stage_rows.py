"""Setting one learner beside a child, stage by stage."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mosaic.experiments.matching import Matcher
from mosaic.experiments.outcomes import Row, marked_rate, run_of, tallies_of
from mosaic.experiments.targets import Target, window_rows
from mosaic.learner.streams import Purpose, stream
from mosaic.measures.interface import Measure, Tally, figure
from mosaic.speech import Speech


class Counterpart(NamedTuple):
    """A learner's speech for one stage. A baseline has no moment."""

    speech: Speech
    moment: int | None


def counterpart(matcher: Matcher, target: Target, stage: int) -> Counterpart | None:
    """None if the learner never has this stage's MLU."""
    learner = matcher.development
    if (speech := learner.stand_in(target.stages[stage - 1])) is not None:
        return Counterpart(speech, None)
    match = matcher.at(target.mlu(stage))
    return Counterpart(learner.output(match.moment), match.moment) if match else None


def stage_rows(
    matcher: Matcher, found: Counterpart, stage: int, measures: Sequence[Measure], source: str
) -> list[Row]:
    """For the model, rote and novel output are also given apart."""
    speech, tallies = found.speech, tallies_of(found.speech, measures)
    values = {(source, name): figure(speech, tally) for name, tally in tallies.items()}
    if source == "model" and (novel := tallies.pop("novel", None)):
        for part, rows in (("rote", np.logical_not(novel.value)), ("novel", novel.value)):
            for name, (value, base) in tallies.items():
                values[part, name] = figure(speech, Tally(value * rows, base * rows))
    if found.moment is not None:
        values[source, "run"] = run_of(matcher.development, found.moment)
        if marked := marked_rate(matcher.development, found.moment):
            values |= {(source, name): figure(marked[0], each) for name, each in marked[1].items()}
    return [
        {"unit": "stage", "stage": stage, "measure": name, "source": whose, "value": value}
        for (whose, name), value in values.items()
    ]


def determiner_rows(
    matcher: Matcher, target: Target, seed: int, replicate: int, baselines: bool
) -> list[Row]:
    if target.determiners is None:
        return []
    rng = stream(seed, replicate, Purpose.SCORING)
    return window_rows(target.determiners.model_rows(matcher, rng, baselines))
