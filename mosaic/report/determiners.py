"""Figures of determiner productivity, after those of Meylan, Frank, Roy and Levy (2017)."""

from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mosaic.report.style import COLOURS, new_figure, save_figure

_GREY = "#999999"
_MARKERS = "osD^v"
_CHILDREN_ON_A_PAGE = 6
_SOURCES = {"child": "Child", "model": "Model", "no_links": "No links", "copier": "Copier"}
_PANELS = {
    "nu": "ν, scored like the child",
    "nu_heard": "ν, against the input heard",
    "overlap": "Overlap",
}


def _named(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(pl.col("child").fill_null("Counts"))


def _time(windows: pl.DataFrame) -> tuple[pl.DataFrame, str]:
    """With the columns `x`, `x_from` and `x_to`: ages if there are any, else windows' numbers."""
    if windows["age_months"].null_count():
        return windows.with_columns(x="window", x_from="window", x_to="window"), "Window"
    return windows.with_columns(x="age_months", x_from="age_from", x_to="age_to"), "Age in months"


def _limit_to(axes: Axes, constrained: pl.Series) -> None:
    """Intervals of unconstrained windows may run off the axes, rather than flatten the rest."""
    axes.set_ylim(0, float(constrained.to_numpy().max()) * 1.1 if len(constrained) else None)


def change_figure(parameters: pl.DataFrame, changes: pl.DataFrame) -> Figure:
    """Each child's change in nu, as in the paper's Figure 3."""
    rows = _named(parameters.filter(parameter="delta_nu")).join(
        _named(changes).select("child", "constrained"), on="child", maintain_order="left"
    )
    with new_figure(6.5, 1.4 + 0.28 * len(rows)) as figure:
        axes = figure.subplots()
        axes.axvline(0, color="black", linewidth=0.6)
        for place, row in enumerate(rows.iter_rows(named=True)):
            colour = COLOURS[0] if row["constrained"] else _GREY
            for name, width in (("hpd999", 0.8), ("hpd", 3)):
                if row[f"{name}_low"] is not None:
                    axes.hlines(place, row[f"{name}_low"], row[f"{name}_high"], colour, lw=width)
            axes.plot(row["median"], place, "o", color=colour, markerfacecolor="white", ms=5)
        if len(shown := rows.filter("constrained")):
            ends = shown.select(pl.col("^hpd.*$").abs()).max_horizontal().to_numpy()
            axes.set_xlim(-1.1 * ends.max(), 1.1 * ends.max())
        axes.set_yticks(range(len(rows)), rows["child"].to_list())
        axes.set_ylim(len(rows) - 0.5, -0.5)
        thin = " (thick) and 99.9% (thin)" if rows["hpd999_low"].count() else ""
        grey = "" if rows["constrained"].all() else "\nGrey: the data cannot constrain ν"
        axes.set_xlabel(f"Change in ν: median, with 95%{thin} HPD{grey}")
    return figure


def trajectory_figure(windows: pl.DataFrame) -> Figure:
    """nu against age for all children, with a quadratic trend, as in the paper's Figure 4."""
    windows, label = _time(_named(windows))
    windows = windows.filter("constrained") if windows["constrained"].any() else windows
    largest = windows["tokens"].to_numpy().max()
    with new_figure(6.5, 4) as figure:
        axes = figure.subplots()
        for place, own in enumerate(windows.partition_by("child")):
            colour, marker = COLOURS[place % len(COLOURS)], _MARKERS[place // len(COLOURS) % 5]
            axes.hlines(own["nu"], own["x_from"], own["x_to"], "#dddddd", lw=0.8, zorder=0)
            axes.vlines(own["x"], own["nu_low"], own["nu_high"], colour, lw=0.7, alpha=0.6)
            axes.plot(own["x"], own["nu"], color=colour, marker=marker, label=own["child"][0])
            axes.scatter(own["x"], own["nu"], own["tokens"] / largest * 50, colour, marker=marker)
        if windows["child"].n_unique() > 2 and windows["x"].n_unique() > 3:
            trend = np.polynomial.Polynomial.fit(windows["x"], windows["nu"], 2)
            axes.plot(*trend.linspace(), "k--", linewidth=1, label="Trend")
        axes.set(xlabel=label, ylabel="Productivity ν: median and 95% HPD", ylim=(0, None))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        figure.legend(loc="outside right upper", ncols=1 + windows["child"].n_unique() // 20)
    return figure


def windows_figure(parameters: pl.DataFrame, windows: pl.DataFrame) -> Figure:
    """A row for each child: nu, mu0 and overlap in each window, as in the paper's Figure 5."""
    windows, label = _time(_named(windows))
    children = windows.partition_by("child")
    hpd, level = ("hpd99", 99) if parameters["hpd99_low"].count() else ("hpd", 95)
    predicted = hpd.replace("hpd", "predicted")
    with new_figure(7.5, 0.9 + 1.5 * len(children)) as figure:
        grid = figure.subplots(len(children), 3, squeeze=False, sharex="row")
        for (nu, mu0, overlap), own in zip(grid, children, strict=True):
            colours = [COLOURS[0] if known else _GREY for known in own["constrained"]]
            for axes, name in ((nu, "nu"), (mu0, "mu0")):
                rows = _named(parameters).filter(child=own["child"][0], parameter=name)
                axes.hlines(rows["median"], own["x_from"], own["x_to"], "#dddddd", lw=0.8, zorder=0)
                axes.vlines(own["x"], rows[f"{hpd}_low"], rows[f"{hpd}_high"], colours, lw=0.8)
                axes.scatter(own["x"], rows["median"], 12, colours)
                if name == "nu":
                    _limit_to(axes, rows[f"{hpd}_high"].filter(own["constrained"]))
            ends = own[f"{predicted}_low"], own[f"{predicted}_high"]
            overlap.vlines(own["x"], *ends, COLOURS[0], lw=0.8)
            overlap.plot(own["x"], own["predicted_overlap"], "o", ms=3, label="Predicted overlap")
            overlap.plot(own["x"], own["overlap"], "x", label="Observed overlap")
            nu.set_ylabel(own["child"][0])
            nu.xaxis.set_major_locator(MaxNLocator(5, integer=True))
            mu0.set_ylim(0, 1)
            overlap.set_ylim(0, None)
        for axes, title in zip(
            grid[0], ("Productivity ν", "Preference μ₀", "Overlap"), strict=True
        ):
            axes.set_title(title)
        grid[-1, 1].set_xlabel(label)
        grey = "" if windows["constrained"].all() else " Grey: the data cannot constrain ν."
        handles = grid[0, 2].get_legend_handles_labels()
        figure.legend(
            *handles, loc="outside lower center", ncols=2, title=f"Bars: {level}% HPD.{grey}"
        )
    return figure


def comparison_figure(rows: pl.DataFrame) -> Figure:
    """The child, the model and its baselines, from the tidy rows of their windows.

    Rows of several replicates are shown as their medians.
    """
    rows = rows.group_by("stage", "measure", source="name").agg(pl.median("value", "low", "high"))
    with new_figure(7.5, 3) as figure:
        for axes, (measure, title) in zip(figure.subplots(1, 3), _PANELS.items(), strict=True):
            for place, (source, label) in enumerate(_SOURCES.items()):
                own = rows.filter(measure=measure, source=source).drop_nulls("value").sort("stage")
                if len(own):
                    x, colour = own["stage"] + 0.07 * (place - 1.5), COLOURS[place]
                    axes.plot(x, own["value"], marker=_MARKERS[place], color=colour, label=label)
                    axes.vlines(x, own["low"].to_numpy(), own["high"].to_numpy(), colour, lw=0.8)
            if measure == "overlap":
                figure.legend(
                    *axes.get_legend_handles_labels(), loc="outside lower center", ncols=4
                )
            elif rows.filter(pl.col("high") > 5, measure=measure).height:
                axes.set_yscale("symlog", linthresh=1)
                axes.yaxis.set_major_formatter("{x:g}")
            last = int(rows["stage"].to_numpy().max())
            axes.set(title=title, xlabel="Window", xlim=(0.6, last + 0.4), ylim=(0, None))
            axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    return figure


def save_figures(
    parameters: pl.DataFrame, windows: pl.DataFrame, changes: pl.DataFrame, folder: Path
) -> None:
    if len(changes):
        save_figure(change_figure(parameters, changes), folder / "change")
    save_figure(trajectory_figure(windows), folder / "trajectory")
    children = windows.partition_by("child")
    for page, start in enumerate(range(0, len(children), _CHILDREN_ON_A_PAGE), 1):
        figure = windows_figure(parameters, pl.concat(children[start:][:_CHILDREN_ON_A_PAGE]))
        save_figure(figure, folder / f"windows{f'-{page}' if start else ''}")
