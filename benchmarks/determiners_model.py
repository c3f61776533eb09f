"""MOSAIC's determiner productivity beside each child's, after training on that child's input.

    python benchmarks/determiners_model.py Brown.zip Manchester-*.zip > rows.csv

The rows go to stdout, and a summary to stderr.
"""

import sys
from contextlib import redirect_stdout

import numpy as np
import polars as pl

from mosaic.corpus.lexicons import lexicon_for
from mosaic.corpus.reading import read_corpus
from mosaic.determiners.measure import DeterminerComparison
from mosaic.experiments.matching import Matcher
from mosaic.learners.mosaic.learner import Mosaic
from mosaic.learners.mosaic.settings import ModelSettings

RUNS = 30
CONDITIONS = {
    "one link": {},
    "all links": {"links": "all"},
    "all links, fixed": {"links": "all", "speaking": "fixed"},
}


def are_linked(learner, moment):
    output = learner.production(moment)
    first, second = sorted(map(output.vocabulary.index, ("a", "the")))
    return bool(((output.links.first == first) & (output.links.second == second)).any())


def rows_of(name, corpus):
    speech = corpus.speech()
    lexicon = lexicon_for(corpus, speech)
    comparison = DeterminerComparison(corpus, lexicon)
    learner = Mosaic.untrained(speech, ModelSettings(), lexicon).trained(RUNS)
    linked = learner.link_moment("a", "the")
    for condition, changes in CONDITIONS.items():
        matcher = Matcher(learner.producing(**changes))
        speakers = {"model": matcher.development, "no_links": learner.producing(links=0)}
        rows = [{"name": "child", **row} for row in comparison.child_rows()]
        found = comparison.learner_rows(speakers, matcher.at, np.random.default_rng(0), True)
        rows += [{"name": "model", **row} for row in found]
        moments = [matcher.at(mlu) for mlu in comparison.mlus]
        runs = {n: m and m / learner.net.run_size for n, m in enumerate(moments, 1)}
        links = {n: m and are_linked(learner, m) for n, m in enumerate(moments, 1)}
        yield pl.DataFrame(rows, infer_schema_length=None).with_columns(
            source="name",
            child=pl.lit(name),
            condition=pl.lit(condition),
            run=pl.col("stage").replace_strict(runs, return_dtype=pl.Float64),
            linked=pl.col("stage").replace_strict(links, return_dtype=pl.Boolean),
            link_run=pl.lit(linked and linked / learner.net.run_size, pl.Float64),
            link_mlu=pl.lit(linked and matcher.mlu(linked), pl.Float64),
        )


def summarise(rows):
    key, value = ["condition", "measure", "source"], pl.col("value")
    scores = rows.filter(pl.col("measure").is_in(["nu", "nu_heard", "overlap"])).drop_nulls("value")
    for other in ("child", "no_links"):
        theirs = scores.filter(source=other).select(
            *key[:2], "child", "stage", value.alias(other + "_")
        )
        scores = scores.join(theirs, on=[*key[:2], "child", "stage"], how="left")
    change = (
        value.diff().over(*key, "child", order_by="stage"),
        pl.col("child_").diff().over(*key, "child", order_by="stage"),
    )
    table = (
        scores.with_columns(change=change[0], child_change=change[1])
        .group_by(key)
        .agg(
            windows=pl.len(),
            median=value.median(),
            least=value.min(),
            most=value.max(),
            above_no_links=(value > pl.col("no_links_")).sum(),
            r_with_child=pl.corr(value, "child_"),
            changes=pl.col("change").count(),
            rises=(pl.col("change") > 0).sum(),
            like_child=(pl.col("change") * pl.col("child_change") > 0).sum(),
        )
    )
    print(table.sort(key).write_csv(float_precision=3))
    links = rows.group_by("child", "condition").agg(
        pl.first("link_run", "link_mlu"),
        first_half=pl.min("run"),
        second_half=pl.max("run"),
        linked=pl.mean("linked"),
    )
    print(links.sort("condition", "child").write_csv(float_precision=2))


if __name__ == "__main__":
    children = (each for path in sys.argv[1:] for each in read_corpus(path).by_child().items())
    table = pl.concat(rows for child in children for rows in rows_of(*child))
    print(table.write_csv(), end="")
    with redirect_stdout(sys.stderr):
        summarise(table)
