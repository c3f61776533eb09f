"""What the tables of a comparison come to, in words."""

from collections.abc import Mapping
from typing import Any

import polars as pl

_BASELINES = {"length_matched": "the input at the child's lengths", "copier": "a copier"}


def verdict(row: Mapping[str, Any]) -> str:
    """From the model's paired difference from a baseline."""
    baseline, low, high = _BASELINES[row["other"]], row["low"], row["high"]
    if low is None:
        outcome, interval = "has too few stages to be tested against", ""
    else:
        outcome = "beats" if high < 0 else "is worse than" if low > 0 else "cannot be told from"
        interval = f"; difference {row['difference']:+.3f}, from {low:+.3f} to {high:+.3f}"
    return (
        f"{row['measure']}: the model {outcome} the baseline, {baseline} "
        f"(RMSE {row['rmse']:.3f} against {row['other_rmse']:.3f}{interval})."
    )


def matching_sentences(
    table: pl.DataFrame, utterance_type: str | None, past_only: bool
) -> list[str]:
    """For the methods paragraph, from a comparison's table."""
    stages = table.filter(measure="mlu", unit="stage")
    reached = stages.filter("reached")
    sentences = [f"Only {utterance_type} were scored."] if utterance_type else []
    if len(stages):
        span = stages["child"].to_numpy()
        sentences.append(
            f"The child's speech was cut into {len(stages)} stages, "
            f"from MLU {span.min():.2f} to {span.max():.2f}."
        )
    if len(reached):
        highest = reached["model"].to_numpy().max()
        furthest = reached["difference"].abs().to_numpy().max()
        sentences.append(
            f"The model reached {'all' if len(reached) == len(stages) else len(reached)} of them, "
            f"up to MLU {highest:.2f}, and was scored at the first moment with each stage's MLU "
            f"(within {furthest + 0.005:.2f})."
        )
    if past_only:
        sentences.append("Each stage's learners heard only what was recorded before it.")
    sentences.append("The child's 95% intervals allow for the variation between transcripts.")
    if (table["learners"] > 1).any():
        sentences.append("The model's are over learners.")
    return sentences
