"""Figures of a measure against MLU."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mosaic.report.style import COLOURS, new_figure

SHARES = ("non_finite", "simple_finite", "compound_finite")
FEWEST_VERBAL = 20
_LABELS = {
    "rmse": "RMSE",
    "non_finite": "Non-finite",
    "non_finite_3s": "Non-finite, third singular",
}
_LINES: Mapping[str, dict[str, Any]] = {
    "rote": {"color": COLOURS[4], "linestyle": "--"},
    "novel": {"color": COLOURS[2], "linestyle": "--"},
    "caregivers": {"color": COLOURS[6], "linestyle": ":"},
    "length_matched": {"color": COLOURS[3], "linestyle": "-."},
}


def label(name: str) -> str:
    return _LABELS.get(name) or name.replace("_", " ").capitalize()


def panels(figure: Figure, count: int, across: int = 3, **shared: Any) -> list[Axes]:
    across = min(count, across)
    axes = list(figure.subplots(ceil(count / across), across, squeeze=False, **shared).ravel())
    for spare in axes[count:]:
        spare.remove()
    return axes[:count]


def height_for(count: int, across: int = 3) -> float:
    return 0.7 + 2.2 * ceil(count / across)


def legend_below(figure: Figure, axes: Sequence[Axes], title: str | None = None) -> None:
    found = {
        name: handle
        for each in axes
        for handle, name in zip(*each.get_legend_handles_labels(), strict=True)
    }
    if found:
        columns = len(found) if len(found) <= 4 else ceil(len(found) / 2)
        figure.legend(
            found.values(), found.keys(), loc="outside lower center", ncols=columns, title=title
        )


def development_figure(runs: pl.DataFrame) -> Figure:
    """The three shares and novelty against MLU: a panel for each child, a line for each learner."""
    children = runs.partition_by("target_child", maintain_order=True)
    with new_figure(height=max(height_for(len(children)), 3.6)) as figure:
        axes = panels(figure, len(children), sharex=True, sharey=True)
        for ax, child in zip(axes, children, strict=True):
            learners = child.partition_by("replicate")
            look = {"marker": "o"} if len(learners) == 1 else {"linewidth": 0.8, "alpha": 0.6}
            for learner in learners:
                solid = learner.filter(pl.col("verbal") >= FEWEST_VERBAL)
                for name, colour in zip(SHARES, COLOURS, strict=False):
                    if solid[name].count():
                        ax.plot(solid["mlu"], solid[name], color=colour, label=label(name), **look)
                ax.plot(learner["mlu"], learner["novel"], ":", color=COLOURS[6], label="Novel")
            ax.set(title=child["target_child"][0], xlabel="MLU (words)", ylim=(-0.02, 1.02))
        axes[0].set_ylabel("Share of utterances")
        legend_below(figure, axes)
    return figure


def comparison_figure(
    table: pl.DataFrame, measures: Sequence[str], others: Sequence[str]
) -> Figure:
    """One child and the model, with intervals, and the `others` columns as thin lines."""
    mlu = table.filter(measure="mlu").select("stage", mlu="child")
    with new_figure(height=height_for(len(measures)) + 0.2) as figure:
        axes = panels(figure, len(measures), sharex=True)
        for ax, measure in zip(axes, measures, strict=True):
            rows = table.filter(measure=measure).join(mlu, on="stage").sort("mlu", "stage")
            x = rows["mlu"].to_numpy()
            for name in others:
                if name in rows and rows[name].count():
                    look = _LINES.get(name, {"color": COLOURS[5]})
                    ax.plot(x, rows[name], linewidth=1, label=label(name), **look)
            low, high = rows["model_low"].to_numpy(), rows["model_high"].to_numpy()
            ax.fill_between(x, low, high, color=COLOURS[1], alpha=0.25, linewidth=0)
            ax.plot(x, rows["model"], color=COLOURS[1], marker="s", markersize=2, label="Model")
            ax.vlines(x, rows["child_low"], rows["child_high"], color=COLOURS[0], linewidth=0.7)
            ax.plot(x, rows["child"], "o", color=COLOURS[0], markersize=3.5, label="Child")
            ax.set(title=label(measure), xlabel="Child's MLU (words)")
            if rows["child"].is_between(0, 1).all() and rows["model"].is_between(0, 1).all():
                ax.set_ylim(-0.02, 1.02)
        axes[0].set_ylabel("Share of utterances")
        legend_below(figure, axes)
    return figure
