"""Figures of a sweep."""

from collections.abc import Sequence
from itertools import cycle, product

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from mosaic.report.curves import height_for, label, legend_below, panels
from mosaic.report.style import COLOURS, new_figure

_MOST_NUMBERED = 120
_MOST_NAMED = 14


def _names(table: pl.DataFrame, axes: Sequence[str]) -> pl.Series:
    if not axes:
        return pl.repeat("", len(table), eager=True)
    return table.select(pl.concat_str(pl.col(axes).cast(pl.String), separator=", ")).to_series()


def heat_maps(table: pl.DataFrame, axes: Sequence[str], outcomes: Sequence[str]) -> Figure:
    """The first axis runs across and the others down. A cell is the mean of its rows."""
    table = table.sort("condition") if "condition" in table else table
    table = table.with_columns(across=_names(table, axes[:1]), down=_names(table, axes[1:]))
    across, down = (
        table[name].unique(maintain_order=True).to_list() for name in ("across", "down")
    )
    wide = 2 if len(across) <= 6 else 1
    rows = -(-len(outcomes) // wide)
    with new_figure(height=rows * min(1.1 + 0.26 * len(down), 8)) as figure:
        for ax, outcome in zip(panels(figure, len(outcomes), wide), outcomes, strict=True):
            cells = np.full((len(down), len(across)), np.nan)
            for y, x, mean in table.group_by("down", "across").agg(pl.col(outcome).mean()).rows():
                cells[down.index(y), across.index(x)] = mean
            # From 0, so that conditions that hardly differ look alike.
            known = cells[~np.isnan(cells)]
            bottom, top = known.min(initial=0), known.max(initial=0) * 1.25 or 1
            image = ax.imshow(cells, cmap="cividis", aspect="auto", vmin=bottom, vmax=top)
            ranked = outcome == "rmse" and "rank" in table
            best = set(table.filter(rank=1).select("down", "across").rows()) if ranked else set()
            numbered = cells.size <= _MOST_NUMBERED
            for (y, x), value in np.ndenumerate(cells) if numbered else ():
                if not np.isnan(value):
                    ink = "black" if value > bottom + 0.55 * (top - bottom) else "white"
                    text = f"{value:.3f}" + " *" * ((down[y], across[x]) in best)
                    ax.text(x, y, text, ha="center", va="center", color=ink, fontsize=7.5)
            if not numbered:
                figure.colorbar(image, ax=ax)
            every_x, every_y = len(across) // 20 + 1, len(down) // 40 + 1
            ax.set_xticks(range(0, len(across), every_x), across[::every_x])
            ax.set_yticks(range(0, len(down), every_y), down[::every_y])
            ax.set(title=label(outcome), xlabel=axes[0], ylabel=", ".join(axes[1:]))
            ax.tick_params(length=0)
            ax.spines[:].set_visible(False)
    return figure


def condition_curves(levels: pl.DataFrame, axes: Sequence[str], outcomes: Sequence[str]) -> Figure:
    """A line for each condition, across MLU. Past a legend's worth, colour is the first axis."""
    levels = levels.with_columns(name=_names(levels, axes))
    named = axes if levels["name"].n_unique() <= _MOST_NAMED else axes[:1]
    levels = levels.with_columns(legend=_names(levels, named))
    styles = cycle(product(["-", "--", ":"], COLOURS))
    looks = dict(zip(levels["legend"].unique(maintain_order=True), styles, strict=False))
    means = levels.group_by("name", "legend", "target_mlu", maintain_order=True).agg(
        pl.col("mlu", *outcomes).mean()
    )
    with new_figure(height=height_for(len(outcomes), 2) + 0.4) as figure:
        plots = panels(figure, len(outcomes), 2, sharex=True)
        for ax, outcome in zip(plots, outcomes, strict=True):
            for part in means.partition_by("name", maintain_order=True)[:200]:
                (line, colour), name = looks[part["legend"][0]], part["legend"][0]
                ax.plot(part["mlu"], part[outcome], line, color=colour, linewidth=1.1, label=name)
            ax.set(title=label(outcome), xlabel="MLU (words)", ylim=(0, 1))
        if len(looks) <= _MOST_NAMED:
            legend_below(figure, plots, ", ".join(named))
    return figure


def bars(table: pl.DataFrame, outcomes: Sequence[str]) -> Figure:
    """A group for each input set, and in it a bar for each number of links."""
    table = table.with_columns(
        name=pl.format("{}, {}k", "input", (pl.col("size") / 1000).round().cast(int))
    )
    names = table["name"].unique(maintain_order=True).to_list()
    with new_figure(height=1.3 + 0.34 * len(names)) as figure:
        plots = panels(figure, len(outcomes), sharey=True)
        for ax, outcome in zip(plots, outcomes, strict=True):
            for shift, part in zip(
                (-0.2, 0.2), table.partition_by("links", maintain_order=True), strict=True
            ):
                places = [names.index(name) + shift for name in part["name"]]
                ax.barh(places, part[outcome].to_numpy(), 0.4, label=f"Links: {part['links'][0]}")
            ax.set(xlabel=label(outcome))
        plots[0].set_yticks(range(len(names)), names)
        plots[0].invert_yaxis()
        figure.suptitle(f"{table['corpus'][0]}, reading: {table['reading'][0]}")
        legend_below(figure, plots)
    return figure
