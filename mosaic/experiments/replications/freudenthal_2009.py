"""Freudenthal, Pine and Gobet (2009): optional infinitives across languages, near MLU 2."""

import logging

import numpy as np
import polars as pl

from mosaic.corpus.inputs import Input
from mosaic.errors import MosaicError
from mosaic.experiments.children import Child
from mosaic.experiments.closeness import near_two
from mosaic.experiments.evaluate import evaluate
from mosaic.experiments.settings import ChildSettings, Training
from mosaic.experiments.statistics import frame
from mosaic.experiments.trained import cohort_of
from mosaic.learners.model import Model
from mosaic.learners.registry import model_of
from mosaic.measures.bilingual import measures_after
from mosaic.measures.by_stage import StagedChild, score_stages
from mosaic.measures.interface import Row, figure
from mosaic.measures.per_verb import correlations, per_verb
from mosaic.measures.registry import choose_measures
from mosaic.speech import Speech
from mosaic.workers import in_order

log = logging.getLogger(__name__)

_FIGURES = ("child", "model", "final_non_finite", "r_all_verbs", "r_three_uses")
PUBLISHED = {
    "Becky": (0.97, 0.72, 0.89, 0.35, 0.55),
    "Matthijs": (0.77, 0.65, 0.87, 0.71, 0.83),
    "Leo": (0.58, 0.49, 0.69, 0.48, 0.68),
    "Tim": (0.32, 0.32, 0.40, 0.45, 0.57),
    "Juan": (0.20, 0.15, 0.21, 0.40, 0.29),
    "Anne": (0.87,),
    "Peter": (0.74,),
    "Anais": (0.41,),
    "Lucia": (0.05,),
}
RUNS = 30
"""Well past MLU 2, on any input that is large enough to study."""
_ORDER = ("en", "nl", "de", "fr", "es")


def model_for(child: Child, **settings: object) -> Model:
    marked = bool(child.lexicon and child.lexicon.language.third_singular)
    return model_of(None, {"model": "both-edges", "third_singular": marked, **settings})


def _early_stage(child: StagedChild) -> StagedChild | None:
    """The band of transcripts at MLU 2, or else the nearest."""
    near = near_two(np.array(list(map(child.mlu, child.stages))))
    parts = [stage for stage, wanted in zip(child.stages.values(), near, strict=True) if wanted]
    if not parts:
        return None
    speech = Speech.from_texts(
        pl.concat(each.texts() for each in parts), pl.concat(each.about for each in parts)
    )
    return score_stages(child.name, child.language, {1: speech}, child.measures, [], False)


def _simulate(task: tuple[Model, Input, Training, StagedChild | None]) -> Row:
    """Without the child's own speech, the model is taken at MLU 2."""
    model, heard, training, child = task
    cohort, speech = cohort_of(model, heard, training), heard.speech
    lexicon = child.measures[0].lexicon if child else heard.lexicon
    assert lexicon
    row: Row = dict.fromkeys(["mlu", *_FIGURES])
    if child:
        rows = evaluate(cohort, [child]).filter(pl.col("part").is_null())
        row |= {
            "mlu": child.mlu(1),
            "child": rows.filter(role="child", measure="non_finite")["value"][0],
        }
        rates = rows.filter(role="learner").pivot("measure", index="replicate", values="value")
        own, compounds = per_verb(child.stages[1], lexicon), per_verb(speech, lexicon)
        for name, fewest in (("r_all_verbs", 1), ("r_three_uses", 3)):
            row[name] = correlations(own, own, compounds, fewest)["r_child_input"]
    else:
        row["mlu"] = 2.0
        rates = frame(each for one in cohort for each in one.mlu_rows([2], measures_after(heard)))
    for name, column in (("non_finite", "model"), ("non_finite_3s", "model_marked")):
        values = rates.get_column(name, default=pl.Series(dtype=pl.Float64))
        row |= {column: values.mean(), f"{column}_sd": values.std()}
    measures = choose_measures(lexicon, (), None, ["final-verbs", "tensed"])
    return row | {
        name: figure(speech, tally) for each in measures for name, tally in each(speech).items()
    }


def replicate(
    children: list[Child], replicates: int, seed: int, jobs: int | None
) -> dict[str, pl.DataFrame]:
    """`child` and `model` share one coding: in English, overt third-singular subjects.

    The published English rates take in subjectless utterances, as only `model_marked` does.
    """
    tasks, rows, training = [], [], Training(runs=RUNS, seed=seed, replicates=replicates)
    for child in children:
        model = model_for(child)
        early = (
            _early_stage(child.staged(model, ChildSettings(stage_by="mlu")))
            if child.corpus
            else None
        )
        if early or (not child.corpus and child.name in PUBLISHED):
            tasks.append((model, child.input, training, early))
            published = PUBLISHED.get(child.name, ())
            rows.append(
                {"language": child.language, "target_child": child.name}
                | {f"published_{name}": None for name in _FIGURES}
                | {f"published_{name}": x for name, x in zip(_FIGURES, published, strict=False)}
            )
        elif child.corpus:
            log.warning(f"{child.name} has no stage near MLU 2, and is left out.")
    if not tasks:
        raise MosaicError("No child here has a stage near MLU 2. Give younger children.")
    found = in_order(_simulate, tasks, jobs, "Simulating")
    table = frame(labels | row for labels, row in zip(rows, found, strict=True))
    pairs = [name for each in _FIGURES for name in (each, f"published_{each}")]
    table = table.select(
        "language",
        "target_child",
        "mlu",
        *pairs,
        pl.exclude("language", "target_child", "mlu", *pairs),
    )
    averaged = [name for name in ("child", "model", "final_non_finite", "tensed") if name in table]
    # Where a child's speech is absent, their published rate stands in for it.
    known = table.with_columns(pl.col("child").fill_null(pl.col("published_child")))
    languages = known.group_by("language", maintain_order=True).agg(
        pl.len().alias("children"), pl.col(averaged).mean()
    )
    published_order = pl.col("language").replace_strict(_ORDER, range(len(_ORDER)), default=None)
    languages = languages.with_columns(
        pl.col("child", "model").rank("min", descending=True).name.suffix("_rank"),
        published_rank=published_order.rank("min"),
    )
    return {"children": table, "languages": languages.sort("child_rank")}
