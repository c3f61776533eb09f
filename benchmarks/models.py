"""Every model and baseline on every child, as the tables of docs/fit.md.

python -m benchmarks.models DATA
"""

import sys
from typing import Any

import numpy as np
import polars as pl

from mosaic.experiments.cases import Case, find_cases
from mosaic.experiments.design import Design
from mosaic.experiments.evaluation import fit_of, over_languages, staged
from mosaic.experiments.matching import Matcher
from mosaic.experiments.search import by_language
from mosaic.experiments.simulation import as_mosaic
from mosaic.learner.baselines import Caregivers, LengthMatched
from mosaic.learner.settings import ModelSettings
from mosaic.measures.finiteness import SHARES
from mosaic.workers import in_order

REPLICATES = 3
DEFAULT_REPLICATES = 10
# Each training, and the production conditions that share its nets.
MODELS: list[tuple[dict[str, Any], Any, dict[str, dict[str, Any]]]] = [
    ({"replicates": DEFAULT_REPLICATES}, None, {"2003": {}}),
    ({}, None, {"2003, no links": {"links": 0}, "2003, all links": {"links": "all"}}),
    ({"model": "right-edge"}, None, {"right-edge": {}}),
    (
        {"model": "both-edges"},
        None,
        {"both-edges": {}, "defaulting": {"links": 0, "defaulting": 2}},
    ),
    ({"model": "best-fit"}, None, {"best-fit": {}}),
    ({}, "ngram", {"bigram": {}}),
    ({"replicates": 1}, LengthMatched, {"length-matched": {}}),
    ({"replicates": 1}, Caregivers, {"caregivers": {}}),
]


def fits(case: Case) -> list[dict[str, Any]]:
    rows = []
    for options, learner, conditions in MODELS:
        design = Design.of({"replicates": REPLICATES, **options}, learner)
        numbers = range(1, design.training.replicates + 1)
        learners = [design.train(case.input, case.lexicon, number) for number in numbers]
        for name, changes in conditions.items():
            speakers = (as_mosaic(x).producing(**changes) if changes else x for x in learners)
            found = fit_of(staged(map(Matcher, speakers), case.target(design.settings)))
            rows += [{"language": case.language, "child": case.name, "model": name, **found}]
    return rows


def one_curve(cases: list[Case]) -> None:
    """The RMSE of parabolas in MLU, fitted to a language's children themselves."""
    stages = {}
    for case in cases:
        rows = pl.DataFrame(case.target(ModelSettings()).rows)
        table = rows.pivot("measure", index="stage", values="value").drop_nulls()
        stages[case] = table.filter(pl.col("mlu").is_between(1.5, 3.5))["mlu", *SHARES].to_numpy()

    def rmse(case: Case, teachers: list[Case]) -> float:
        known, own = np.vstack([stages[each] for each in teachers or [case]]), stages[case]
        curves = np.polyfit(known[:, 0], known[:, 1:], 2)
        return float(np.sqrt(((np.vander(own[:, 0], 3) @ curves - own[:, 1:]) ** 2).mean()))

    for title, itself in (("all its children", True), ("its other children", False)):
        errors = (
            rmse(a, [b for b in cases if b.language == a.language and (itself or b is not a)])
            for a in cases
        )
        print(f"\nOne curve a language, from {title}: {by_language(cases, errors):.3f}")


def short(value: float | None, places: int = 2) -> str:
    return "" if value is None else f"{value:.{places}f}".replace("0.", ".")


def cell(row: dict[str, Any]) -> str:
    span = f" ({short(row['rmse_low'])}–{short(row['rmse_high'])})" if row["rmse_low"] else ""
    return short(row["rmse"], 3) + span + "†" * bool(row["unreached"])


def main(paths: list[str]) -> None:
    cases = find_cases(paths)
    found = in_order(fits, cases, None, "Fitting")
    table = pl.DataFrame([row for rows in found for row in rows]).drop_nulls("stages")
    models = table.partition_by("model", maintain_order=True)
    print("| Child | Stages |", " | ".join(each["model"][0] for each in models), "|")
    print("|---" * (len(models) + 2) + "|")
    for rows in table.partition_by("child", maintain_order=True):
        name = f"{rows['child'][0]}, {rows['language'][0]}"
        print(f"| {name} | {rows['stages'][-1]} |", " | ".join(map(cell, rows.to_dicts())), "|")
    for title, column in (("RMSE", "rmse"), ("Miss near MLU 2", "absolute_miss_at_2")):
        means = (short(over_languages(each)[column][-1], 3) for each in models)
        print(f"| **{title}** | |", " | ".join(f"**{mean}**" for mean in means), "|")
    print("\n| Language | Children |", " | ".join(each["model"][0] for each in models), "|")
    print("|---" * (len(models) + 2) + "|")
    for rows in table.partition_by("language", maintain_order=True):
        rates = rows.group_by("model", maintain_order=True).agg(
            rate=(pl.col("child_at_2") + pl.col("miss_at_2")).mean(),
            own=pl.col("child_at_2").mean(),
        )
        figures = map(short, [rates["own"][0], *rates["rate"]])
        print(f"| {rows['language'][0]} |", " | ".join(figures), "|")
    one_curve(cases)


if __name__ == "__main__":
    main(sys.argv[1:])
