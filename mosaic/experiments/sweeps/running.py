"""`sweep`: check everything, do the tasks that are not yet done, and put the tables together."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mosaic import progress
from mosaic.corpus.corpus import Corpus
from mosaic.corpus.reading import Paths, corpus_of
from mosaic.errors import MosaicError
from mosaic.experiments.design import find_learner
from mosaic.experiments.settings import Work
from mosaic.experiments.sweeps import tasks
from mosaic.experiments.sweeps.experiment_file import read_experiment
from mosaic.experiments.sweeps.grid import make_grid
from mosaic.experiments.sweeps.plan import Plan
from mosaic.experiments.sweeps.result import Sweep
from mosaic.experiments.sweeps.store import Store, holds, store_for
from mosaic.experiments.targets import Brief
from mosaic.languages.settings import Coding
from mosaic.learner.development import Development
from mosaic.workers import completed, cores

log = logging.getLogger(__name__)


def sweep(
    input: Paths | Corpus | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    experiment: str | Path | None = None,
    **arguments: Any,
) -> Sweep:
    """Train and score every combination of the values in `vary`.

    `arguments` are the options of `mosaic sweep`, and overrule an `experiment` file's. With `out`,
    the result is saved, and the same call takes up a sweep that was stopped.

    >>> sweep("example:nl", {"links": [0, 1, "all"]}, runs=15).levels  # doctest: +SKIP
    """
    given = read_experiment(Path(experiment)) if experiment else {}
    given |= {"input": input} if input else {}
    if vary:
        given["vary"] = {**given.get("vary", {}), **vary}
    return _sweep(**given | {name: each for name, each in arguments.items() if each is not None})


def _sweep(
    input: Paths | Corpus | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    child: Paths | Corpus | None = None,
    learner: str | type[Development] | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    **options: Any,
) -> Sweep:
    if input is None:
        raise MosaicError("There is no input. Give --input, or an experiment file that names one.")
    jobs = Work(jobs=jobs).jobs
    coding, brief = Coding(**Coding.take_from(options)), Brief.take_from(options)
    kind = find_learner(learner) if learner else None
    grid = make_grid(vary or {}, options | brief.selection.given(), kind)
    corpus = corpus_of(input, brief.selection, coding.language)
    spoken = (
        (corpus if child == input else corpus_of(child, brief.selection)).in_one_language()
        if child
        else None
    )
    plan = Plan(grid, corpus, spoken, coding, brief)
    identity = plan.identity(learner)
    if out and holds(Path(out), identity, overwrite):
        if not len((done := Sweep.read(Path(out))).failures):
            log.info(f"{out} already holds this sweep, whole.")
            return done
        overwrite = True
    plan.prepare()
    with ExitStack() as stack:
        home = Path(out) if out else Path(stack.enter_context(TemporaryDirectory()), "sweep")
        store = stack.enter_context(store_for(home, identity, overwrite))
        _work(plan, store, jobs, cluster)
        parts = (store.read(task.name) or {} for task in plan.tasks())
        result = Sweep.gathered(grid, parts, plan.failures, plan.child_rows(), brief.comparing)
        if out:
            design = plan.conditions[0].design
            result.write(home, overwrite, design, plan.origin, plan.names, identity)
    for row in result.failures.unique(["condition", "error"], maintain_order=True).to_dicts():
        settings = ", ".join(f"{name}={row[name]}" for name in grid.axes)
        log.warning(f"The condition {settings} failed: {row['error']}")
    return result


def _work(plan: Plan, store: Store, jobs: int | None, cluster: str | None) -> None:
    sizes = {task.name: len(task.conditions) for task in plan.tasks()}
    left = {name for name in sizes if (part := store.read(name)) is None or part["failures"]}
    if len(left) < len(sizes):
        log.info(f"Resuming: {len(sizes) - len(left):,} of {len(sizes):,} tasks are done.")
    waiting = (task for task in plan.tasks() if task.name in left)
    jobs = max(min(jobs or cores(), len(left)), 1)
    with progress.step("Sweeping", sum(sizes[name] for name in left)) as advance:
        for task, part in completed(tasks.perform, waiting, jobs, cluster):
            store.write(task.name, part)
            advance(sizes[task.name])
    tasks.forget()
