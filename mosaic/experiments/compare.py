"""`compare`: does this learner, given this child's input, talk like this child?"""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from mosaic import progress
from mosaic.corpus.corpus import Corpus
from mosaic.corpus.inputs import Input
from mosaic.corpus.reading import Paths, corpus_of
from mosaic.errors import MosaicError
from mosaic.experiments.children import Child, children_in, input_for
from mosaic.experiments.evaluate import Details, evaluate
from mosaic.experiments.matching import TOLERANCE
from mosaic.experiments.results import simulation_of
from mosaic.experiments.settings import ChildSettings
from mosaic.experiments.statistics import (
    KEYS,
    OWN_COLUMNS,
    fit_table,
    fitted_figures,
    frame,
    side_by_side,
)
from mosaic.experiments.train import Simulation
from mosaic.experiments.trained import Trained, methods_of, record_of
from mosaic.files.folders import is_result
from mosaic.files.tables import saving
from mosaic.keywords import CompareKeywords
from mosaic.learners.model import Model
from mosaic.learners.recording import Recording
from mosaic.learners.registry import BASELINES, Learner, model_of
from mosaic.learners.streams import Purpose, stream
from mosaic.measures.by_stage import StagedChild
from mosaic.measures.checks import Checks
from mosaic.measures.interface import Row
from mosaic.measures.registry import COMPARED_BY_DEFAULT
from mosaic.report.provenance import Provenance
from mosaic.settings import names_in
from mosaic.speech import Speech

log = logging.getLogger(__name__)

FORMAT = 1
Rival = Learner | Simulation | Path
_TAKEN = {*KEYS, *OWN_COLUMNS, *BASELINES, "rote", "novel", "copier", "no_links"}
"""Columns of the table, which no rival may share."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """`table` sets child and model side by side, and `fit` has the RMSEs.

    Both are made from `rows`, which holds everyone's own figures with their counts. `details` has
    those of the tables `stages`, `verbs`, `lengths` and `samples` that apply.
    """

    table: pl.DataFrame
    fit: pl.DataFrame
    rows: pl.DataFrame
    details: dict[str, pl.DataFrame]
    provenance: Provenance
    record: dict[str, Any]

    def __repr__(self) -> str:
        children = self.table["target_child"].unique(maintain_order=True)
        return f"<Comparison with {', '.join(children)}>\n{self.fit}"

    def save(self, folder: str | Path, overwrite: bool = False) -> None:
        """Write the tables, the figures and the report."""
        from mosaic.report.comparison import write_comparison_report

        tables = {"comparison": self.table, "fit": self.fit, "learners": self.rows, **self.details}
        with saving(folder, overwrite, "compare", FORMAT, self.record, tables) as draft:
            write_comparison_report(draft, tables, self.record["comparison"], self.provenance)


def compare(
    model: Simulation | str | Path,
    child: Paths | Corpus,
    *,
    rivals: Sequence[Rival] | Mapping[str, Rival] = (),
    past_only: bool = False,
    **options: Unpack[CompareKeywords],
) -> Comparison:
    """Score a child's stages, and the model's output at the same MLUs, in the same way.

    `options` are those of `mosaic compare`; production settings among them overrule training's.
    A rival is a learner to train on the same input, or a training. A dictionary names them.

    >>> import mosaic
    >>> model = mosaic.train("example:en")
    >>> compare(model, "example:en-child", stages=3, measures="finiteness").fit["source"].to_list()
    ['model', 'rote', 'novel', 'caregivers', 'length_matched']
    """
    rest: dict[str, Any] = dict(options)
    settings, simulation = ChildSettings.take_from(rest), simulation_of(model)
    simulation.model.check(simulation.model.learner, rest, names_in(ChildSettings))
    simulation, named = simulation.producing(**rest), _named(rivals)
    training, lexicon = simulation.training, simulation.cohort[0].input.lexicon
    corpus = corpus_of(child, settings.selection, lexicon.language if lexicon else None)
    if simulation.model.utterance_type:
        log.info(f"The model produces {simulation.model.utterance_type}, so only those are scored.")
    no_windows = "its windows are not the stages of --past-only" if past_only else None
    found, tables, measures = [], {"stages": list[Row]()}, []
    for each in children_in(corpus, settings.selection, simulation.inputs):
        each = _knowing_rivals(each, named)
        staged = each.staged(
            simulation.model, settings, training.seed, COMPARED_BY_DEFAULT, no_windows
        )
        rng, measures = stream(training.seed, 0, Purpose.SCORING, 1), staged.measures
        for heard, stages in _pasts(each.input, staged) if past_only else [(each.input, staged)]:
            stages = stages.also(Checks(each.lexicon, heard.speech))
            tables["stages"] += _describe_stages(stages, len(heard.speech))
            typed = simulation.model.comparable(
                heard.part_in(staged.language, heard.speech), each.lexicon
            )
            learners = _learners(simulation, named, each.name, heard, typed) if len(typed) else []
            tracked = progress.track(
                learners,
                f"Matching {each.name}'s stages",
                training.replicates * (1 + len(named)) + len(BASELINES),
            )
            found.append(evaluate(tracked, [stages], Details(typed.distinct(), rng, tables)))
    rows = pl.concat(found)
    table = side_by_side(rows)
    _warn_of_unreached(table)
    own = {"rivals": list(named), "past_only": past_only, **settings.model_dump(mode="json")}
    sentences = [
        "Each stage of the child's speech was set beside the model's output at the first "
        f"moment with the same MLU (within {TOLERANCE}). Intervals are 95%: bootstrapped for "
        "the child, and over learners for the model.",
        "Each stage's learners heard only what was recorded before it." * past_only,
    ]
    about = methods_of(
        simulation.model, training, simulation.origin, simulation.inputs.values(), measures
    )
    return Comparison(
        _with_window_mlu(table),
        fit_table(rows, settings, training.seed, fitted_figures(rows)),
        rows,
        {name: frame(each) for name, each in tables.items() if each},
        about.adding(corpus.sources, own, sentences),
        record_of(simulation.model, training)
        | {"origin": simulation.origin, "comparison": {"child": corpus.sources, **own}},
    )


def _named(rivals: Sequence[Rival] | Mapping[str, Rival]) -> dict[str, Model | Simulation]:
    """Each under a name that nothing else in the table has."""
    named: dict[str, Model | Simulation] = {}
    listed = [rivals] if isinstance(rivals, str | type | Simulation) else rivals
    for name, given in (
        listed.items() if isinstance(listed, Mapping) else (("", each) for each in listed)
    ):
        rival: Model | Simulation
        if isinstance(given, Simulation | Path) or (
            isinstance(given, str) and is_result(Path(given))
        ):
            rival = simulation_of(given)
            name = name or Path(rival.origin.get("folder", rival.model.name.lower())).resolve().name
        else:
            rival = model_of(given)
            name = name or "_".join(
                [rival.name.lower(), *(f"{k}_{v}" for k, v in rival.given.items())]
            )
        options = (name, *(f"{name}_{number}" for number in range(2, len(named) + 3)))
        named[next(each for each in options if each not in _TAKEN and each not in named)] = rival
    return named


def _knowing_rivals(child: Child, rivals: Mapping[str, Model | Simulation]) -> Child:
    """With the words that saved rivals heard added to the lexicon."""
    for name, rival in rivals.items():
        if isinstance(rival, Simulation) and child.lexicon:
            heard = input_for(child.name, rival.inputs)
            if child.lexicon.language.header_code not in heard.languages:
                raise MosaicError(f"The rival {name} heard another language than {child.name}'s.")
            child = replace(child, lexicon=child.lexicon.covering(heard.speech))
    return child


def _pasts(heard: Input, child: StagedChild) -> Iterator[tuple[Input, StagedChild]]:
    """Each stage, with the input that was recorded before it."""
    ages = heard.speech.column("age_months").cast(pl.Float64)
    for number, stage in child.stages.items():
        if (start := stage.column("age_months").cast(pl.Float64).min()) is None or not ages.count():
            raise MosaicError(
                "--past-only needs ages for the input and for every stage. Give CHAT."
            )
        earlier = heard.speech.take((ages < start).fill_null(False).to_numpy())
        yield replace(heard, speech=earlier), child.only([number])


def _learners(
    simulation: Simulation,
    rivals: Mapping[str, Model | Simulation],
    child: str,
    heard: Input,
    typed: Speech,
) -> Iterator[Trained]:
    """The model, its rivals and the baselines. Those still to be trained hear only `typed`."""
    whole = heard is simulation.inputs[heard.name]
    for name, each in {"model": simulation, **rivals}.items():
        if isinstance(each, Simulation) and whole:
            own = input_for(child, each.inputs)
            yield from (
                one if name == "model" else replace(one, name=name)
                for one in each.cohort
                if one.input is own
            )
            continue
        if isinstance(each, Simulation) and each.model.learner is Recording:
            raise MosaicError(
                f"--past-only trains anew, but only the output of {each.model.name} was saved. "
                "Give its class to --rival."
            )
        model, training = (
            (each.model, each.training)
            if isinstance(each, Simulation)
            else (each, simulation.training)
        )
        own = heard if isinstance(each, Simulation) else replace(heard, speech=typed)
        for replicate in range(1, training.replicates + 1):
            yield replace(
                Trained.of(model.for_input_of(len(own.speech)), own, training, replicate), name=name
            )
    for name in BASELINES:
        baseline = Trained.of(model_of(name), replace(heard, speech=typed), simulation.training)
        yield replace(baseline, name=name, role="baseline")


def _describe_stages(child: StagedChild, heard: int) -> Iterator[Row]:
    verbal = {row["stage"]: round(row["n"]) for row in child.rows if row["measure"] == "non_finite"}
    for number, stage in child.stages.items():
        age = stage.column("age_months").cast(pl.Float64).mean()
        yield {
            "target_child": child.name,
            "stage": number,
            "age_months": age,
            "utterances": len(stage),
        } | {
            "verbal": verbal.get(number),
            "mlu": child.mlu(number),
            "input": heard,
        }


def _with_window_mlu(table: pl.DataFrame) -> pl.DataFrame:
    """So that a stage's number and a measure's name find one row."""
    if table["unit"].n_unique() == 1:
        return table
    clash = (pl.col("unit") == "window") & (pl.col("measure") == "mlu")
    return table.with_columns(
        measure=pl.when(clash).then(pl.lit("window_mlu")).otherwise("measure")
    )


def _warn_of_unreached(table: pl.DataFrame) -> None:
    missed = table.filter(measure="mlu", reached=False)
    for part in missed.partition_by("target_child", "unit", maintain_order=True):
        listed = ", ".join(
            f"{n} (MLU {mlu:.2f})" for n, mlu in part.select("stage", "child").rows()
        )
        log.warning(
            f"The model never reaches {part['target_child'][0]}'s {part['unit'][0]} {listed}. "
            "Its figures there are empty. More --runs may help."
        )
