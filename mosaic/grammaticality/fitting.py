"""Gradient descent on hard or soft labels, with early stopping."""

import logging
from collections.abc import Callable
from copy import deepcopy
from math import ceil
from typing import NamedTuple

import numpy as np
import polars as pl
import torch
from torch.nn import functional

from mosaic import progress
from mosaic.arrays import Floats
from mosaic.grammaticality.encoding import lengths_of, shuffled_batches
from mosaic.grammaticality.network import Network, device, fast_arithmetic
from mosaic.grammaticality.scheme import LABELS

log = logging.getLogger(__name__)

WARM_UP = 0.08
CATEGORY_WEIGHT = 0.25


class Lesson(NamedTuple):
    """`inputs` is called for each epoch, and may give the same utterances in other forms."""

    inputs: Callable[[], pl.DataFrame]
    targets: Floats
    weights: Floats

    def joined(self, other: Lesson) -> Lesson:
        return Lesson(
            lambda: pl.concat([self.inputs(), other.inputs()]),
            np.vstack([self.targets, other.targets]),
            np.append(self.weights, other.weights),
        )


class Schedule(NamedTuple):
    epochs: int
    rate: float
    batch: int
    frozen: int = 0
    patience: int = 0
    dropout: bool = True
    embeddings: bool = False


def _losses(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """The error categories are a second task, as far as the utterance is ungrammatical."""
    count = len(LABELS)
    labels = functional.cross_entropy(logits[:, :count], targets[:, :count], reduction="none")
    categories = functional.binary_cross_entropy_with_logits(
        logits[:, count:], targets[:, count:].nan_to_num(), reduction="none"
    )
    coded = ~targets[:, count:].isnan()
    return labels + CATEGORY_WEIGHT * targets[:, 0] * (categories * coded).sum(1)


def fit(
    network: Network,
    lesson: Lesson,
    schedule: Schedule,
    rng: np.random.Generator,
    validate: Callable[[], float] | None = None,
) -> None:
    """Train in place. With `validate`, the network is left as it was at its best epoch."""
    network.to(device()).freeze(schedule.frozen, schedule.embeddings)
    learning = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(learning, schedule.rate, betas=(0.9, 0.98), fused=True)
    steps = schedule.epochs * ceil(len(lesson.targets) / schedule.batch)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser,
        lambda step: min((step + 1) / ceil(WARM_UP * steps), (1 - step / steps) / (1 - WARM_UP)),
    )
    targets, weights = (
        torch.tensor(values, dtype=torch.float32, device=device()) for values in lesson[1:]
    )
    best, best_epoch, best_state = -np.inf, 0, None
    with progress.step("Training", steps) as advance:
        for epoch in range(1, schedule.epochs + 1):
            rows = network.encode(lesson.inputs())
            network.train(schedule.dropout)
            for batch in shuffled_batches(lengths_of(rows), schedule.batch, rng):
                with fast_arithmetic():
                    logits = network.logits([rows[index] for index in batch])
                loss = (_losses(logits, targets[batch]) * weights[batch]).sum() / schedule.batch
                loss.backward()
                torch.nn.utils.clip_grad_norm_(learning, 1.0)
                optimiser.step()
                optimiser.zero_grad()
                rates.step()
                advance(1)
            if validate:
                score = validate()
                log.info("Epoch %d: validation PCC %.3f.", epoch, score)
                if score > best:
                    best, best_epoch, best_state = score, epoch, deepcopy(network.state_dict())
                elif epoch - best_epoch >= schedule.patience:
                    break
    if best_state:
        network.load_state_dict(best_state)
