"""One piece of a sweep's work: a net, and some of the conditions that share it."""

from dataclasses import dataclass

from mosaic import progress
from mosaic.errors import MosaicError
from mosaic.experiments.design import Design
from mosaic.experiments.matching import Matcher
from mosaic.experiments.outcomes import Row, mlu_rows, run_rows
from mosaic.experiments.settings import MLU_LEVELS
from mosaic.experiments.stage_rows import counterpart, determiner_rows, stage_rows
from mosaic.experiments.targets import Target
from mosaic.languages.lexicon import Lexicon
from mosaic.learner.development import Development
from mosaic.learner.model import Mosaic
from mosaic.measures.interface import Measure
from mosaic.speech import Speech

TABLES = ("runs", "levels", "stages", "failures")
Part = dict[str, list[Row]]

_last_trained: dict[str, Development] = {}
"""A worker keeps its latest net, with its views, for the next task that shares it."""


@dataclass(frozen=True)
class Task:
    """`net` is the same for tasks that share a net. Each condition has the children to match."""

    name: str
    net: str
    child: str
    speech: Speech
    replicate: int
    lexicon: Lexicon | None
    measures: list[Measure]
    span: tuple[float, float]
    conditions: dict[int, tuple[Design, list[Target]]]


def perform(task: Task) -> Part:
    part: Part = {table: [] for table in TABLES}
    with progress.shown_by(None):
        for number, (design, targets) in task.conditions.items():
            labels = {"condition": number, "target_child": task.child, "replicate": task.replicate}
            try:
                found = _score(task, _learner(task, design), design, targets)
            except Exception as error:  # whatever it is, the other conditions must go on
                found = {"failures": [{"error": explain(error)}]}
            for table, rows in found.items():
                part[table] += [labels | row for row in rows]
    return part


def explain(error: BaseException) -> str:
    return str(error) if isinstance(error, MosaicError) else f"{type(error).__name__}: {error}"


def forget() -> None:
    _last_trained.clear()


def _learner(task: Task, design: Design) -> Development:
    if (learner := _last_trained.get(task.net)) is None:
        forget()
        learner = _last_trained[task.net] = design.train(task.speech, task.lexicon, task.replicate)
    return learner.under(design.settings) if isinstance(learner, Mosaic) else learner


def _score(task: Task, learner: Development, design: Design, targets: list[Target]) -> Part:
    matcher, stages = Matcher(learner), []
    for target in targets:
        rows = determiner_rows(matcher, target, design.training.seed, task.replicate, False)
        for stage in target.within(*task.span):
            if found := counterpart(matcher, target, stage):
                rows += stage_rows(matcher, found, stage, target.measures, "model")
        stages += [row | {"target_child": target.name} for row in rows]
    return {
        "runs": run_rows(learner, task.measures),
        "levels": mlu_rows(matcher, MLU_LEVELS, task.measures),
        "stages": stages,
    }
