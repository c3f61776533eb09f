"""Every model and baseline on every child, as the tables of docs/fit.md.

python -m benchmarks.models DATA
"""

import sys
from typing import Any

import polars as pl

from mosaic.experiments.children import Child, find_children
from mosaic.experiments.closeness import model_fit, over_languages
from mosaic.experiments.evaluate import evaluate
from mosaic.experiments.settings import ChildSettings, Training
from mosaic.experiments.trained import cohort_of
from mosaic.learners.registry import model_of
from mosaic.workers import in_order

MODELS = {
    "2003": ("mosaic", 10),
    "2003, no links": ("mosaic,links=0", 3),
    "2003, all links": ("mosaic,links=all", 3),
    "right-edge": ("mosaic,model=right-edge", 3),
    "both-edges": ("mosaic,model=both-edges", 3),
    "defaulting": ("mosaic,model=both-edges,links=0,defaulting=2", 3),
    "best-fit": ("mosaic,model=best-fit", 3),
    "bigram": ("ngram", 3),
    "length-matched": ("length_matched", 1),
    "caregivers": ("caregivers", 1),
}


def fits(child: Child) -> list[dict[str, Any]]:
    rows = []
    for name, (learner, replicates) in MODELS.items():
        model = model_of(learner)
        learners = cohort_of(model, child.input, Training(replicates=replicates))
        found = model_fit(
            evaluate(learners, [child.staged(model, ChildSettings()).within(1.5, 3.5)])
        )
        rows += [{"language": child.language, "child": child.name, "model": name, **found}]
    return rows


def short(value: float | None, places: int = 2) -> str:
    return "" if value is None else f"{value:.{places}f}".replace("0.", ".")


def cell(row: dict[str, Any]) -> str:
    span = f" ({short(row['rmse_low'])}–{short(row['rmse_high'])})" if row["rmse_low"] else ""
    return short(row["rmse"], 3) + span + "†" * bool(row["unreached"])


def main(paths: list[str]) -> None:
    cases = find_children(paths)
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


if __name__ == "__main__":
    main(sys.argv[1:])
