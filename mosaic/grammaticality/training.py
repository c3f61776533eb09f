"""From a recipe and labels to a classifier: practice, fine-tuning, voting and distillation."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from typing import NamedTuple

import numpy as np
import polars as pl
import torch

from mosaic.arrays import Floats
from mosaic.grammaticality import baselines
from mosaic.grammaticality.checkpoints import Checkpoints, key_of
from mosaic.grammaticality.fitting import Lesson, Schedule, fit
from mosaic.grammaticality.labelled import split_folds, targets_of
from mosaic.grammaticality.lstm import Lstm, pretrain
from mosaic.grammaticality.material import Material, lesson_of
from mosaic.grammaticality.network import Network, Transformer
from mosaic.grammaticality.pool import stretches_of
from mosaic.grammaticality.scheme import Predictor, decide, pcc
from mosaic.grammaticality.settings import Recipe
from mosaic.grammaticality.turns import bare, bare_words, in_context, varied

log = logging.getLogger(__name__)

GOLD_REPEATS = 2
"""How often a student meets each human label in one pass over its teacher's."""

PRACTICE_BATCH = 64

_POWERS = {"none": 0.0, "root": 0.5, "balanced": 1.0}


class _Start(NamedTuple):
    """A network before it sees any label."""

    name: str
    practice: int
    rate: float
    layers: int | None = None
    frozen: int = 0
    batch: int = PRACTICE_BATCH
    multilingual: bool = False


def _seeded(key: str) -> np.random.Generator:
    """Each step has its own stream, so a resumed training equals an unbroken one."""
    rng = np.random.default_rng(int(key, 16))
    torch.manual_seed(int(rng.integers(2**31)))
    return rng


def class_weights(labelled: pl.DataFrame, kind: str) -> Floats:
    weights = labelled.select(pl.len().over("gold") ** -_POWERS[kind]).to_series()
    return (weights / weights.mean()).to_numpy()


def _taught(inputs: pl.DataFrame, opinions: Floats) -> Lesson:
    return Lesson(lambda: inputs, opinions, np.ones(len(opinions)))


@dataclass(frozen=True)
class Trainer:
    """`pool` is as for `Material`, and begins with the labels' language."""

    recipe: Recipe
    pool: pl.DataFrame
    checkpoints: Checkpoints

    def teacher(self, labelled: pl.DataFrame) -> Predictor:
        """The recipe before distillation. Networks are trained when they are first asked."""
        if self.recipe.model == "majority":
            return baselines.majority(labelled)
        if self.recipe.model == "svm":
            return baselines.svm(labelled, self.recipe.ngrams)

        def vote(inputs: pl.DataFrame) -> Floats:
            votes = [self._opinion(labelled, voter, inputs) for voter in range(self.recipe.voters)]
            mean: Floats = np.mean(votes, axis=0)
            return mean

        return vote

    def voter(self, labelled: pl.DataFrame, voter: int) -> Network:
        """One network, fine-tuned on the labels."""
        recipe, key = self.recipe, self._voter_key(labelled, voter)

        def train(network: Network) -> None:
            log.info("Fine-tuning %s on %d labels.", recipe.model, len(labelled))
            rng, kept, validate = _seeded(key), labelled, None
            if recipe.patience:
                held = split_folds(labelled) == 4 - voter % 5
                kept, validate = (
                    labelled.filter(~held),
                    partial(self._score, network, labelled.filter(held)),
                )
            schedule = Schedule(
                recipe.epochs, recipe.learning_rate, recipe.batch, recipe.frozen, recipe.patience
            )
            fit(network, self._from_labels(kept, rng), schedule, rng, validate)

        return self.checkpoints.network(key, self._practised(self._start, labelled), train)

    def student(self, labelled: pl.DataFrame, teachers: list[Predictor]) -> Network:
        """A small network that learns the teachers' opinions of the pool, and the labels."""
        recipe = self.recipe
        assert recipe.student
        inputs = self._own.lessons(recipe.distil, recipe.context)
        opinions = np.mean([teacher(inputs) for teacher in teachers], axis=0)
        start = self._student_start(recipe.student, recipe.student_rate)
        if recipe.transfer_model:
            abroad, transferred = self._transferred(labelled, inputs, opinions)
            inputs, opinions = pl.concat([inputs, abroad]), np.vstack([opinions, transferred])
        rehearsing = start.multilingual and not recipe.transfer_model
        return self._distilled(start, labelled, inputs, opinions, rehearsing)

    def _transferred(
        self, labelled: pl.DataFrame, inputs: pl.DataFrame, opinions: Floats
    ) -> tuple[pl.DataFrame, Floats]:
        """Lessons in the languages without labels, and the transfer model's opinions of them."""
        recipe = self.recipe
        assert recipe.transfer_model
        practice = bare_words(self._others.practice(recipe.student_practice))
        abroad = pl.concat([self._others.lessons(recipe.distil, 0), practice]).unique(
            maintain_order=True
        )
        start = self._student_start(recipe.transfer_model, recipe.learning_rate)
        key = key_of(labelled, pl.DataFrame(opinions), recipe, self._key(start), abroad)

        def judged() -> Floats:
            network = self._distilled(start, labelled, inputs, opinions, rehearsing=True)
            return network.predict(abroad)

        return abroad, self.checkpoints.array(key, judged)

    def _distilled(
        self,
        start: _Start,
        labelled: pl.DataFrame,
        inputs: pl.DataFrame,
        opinions: Floats,
        rehearsing: bool,
    ) -> Network:
        """`rehearsing` mixes in practice, lest the languages without lessons be forgotten."""
        epochs = self.recipe.student_epochs
        schedule = Schedule(epochs, start.rate, self._student_batch, dropout=False)
        if rehearsing:  # its passes become one, so that no practice is met twice
            schedule = schedule._replace(epochs=1, frozen=self.recipe.frozen)
        key = key_of(labelled, pl.DataFrame(opinions), self._key(start), schedule, epochs)

        def train(network: Network) -> None:
            log.info("Distilling %d utterances into %s.", len(opinions), start.name)
            rng, gold = _seeded(key), pl.concat([labelled] * GOLD_REPEATS)
            lesson = _taught(inputs, opinions).joined(self._from_labels(gold, rng))
            if rehearsing:
                practice = self._others.practice(start.practice)
                rehearsed = practice[rng.permutation(len(practice))[: epochs * len(inputs)]]
                lesson = reduce(Lesson.joined, [lesson] * epochs, lesson_of(rehearsed, rng))
            fit(network, lesson, schedule, rng)

        return self.checkpoints.network(key, self._practised(start, labelled), train)

    def _from_labels(self, labelled: pl.DataFrame, rng: np.random.Generator) -> Lesson:
        return Lesson(
            lambda: varied(labelled, self.recipe.context, rng),
            targets_of(labelled),
            class_weights(labelled, self.recipe.class_weights),
        )

    def _material(self, transferred: bool) -> Material:
        language = pl.col("language")
        pool = self.pool.filter((language != language.first()) == transferred)
        return Material(pool, self.checkpoints, self.recipe.seed)

    @cached_property
    def _own(self) -> Material:
        return self._material(transferred=False)

    @cached_property
    def _others(self) -> Material:
        return self._material(transferred=True)

    def _materials(self, start: _Start) -> list[Material]:
        return [self._own, self._others] if start.multilingual else [self._own]

    @property
    def _student_batch(self) -> int:
        return self.recipe.student_batch or self.recipe.batch

    def _student_start(self, name: str, rate: float) -> _Start:
        recipe = self.recipe
        batch, multilingual = max(self._student_batch, PRACTICE_BATCH), bool(recipe.transfer_to)
        return _Start(name, recipe.student_practice, rate, batch=batch, multilingual=multilingual)

    @property
    def _start(self) -> _Start:
        recipe = self.recipe
        return _Start(
            recipe.model, recipe.practice, recipe.learning_rate, recipe.layers, recipe.frozen
        )

    def _key(self, start: _Start) -> str:
        recipe = self.recipe
        pooled = start.practice and [material.key for material in self._materials(start)]
        vocabulary = start.multilingual and recipe.vocabulary
        return key_of(start, recipe.seed, start.multilingual, vocabulary, pooled)

    def _voter_key(self, labelled: pl.DataFrame, voter: int) -> str:
        recipe = self.recipe
        settings = (recipe.context, recipe.epochs, recipe.batch, recipe.class_weights)
        stopping = recipe.patience and (recipe.patience, recipe.decision)
        return key_of(self._key(self._start), settings, stopping, labelled, voter)

    def _opinion(self, labelled: pl.DataFrame, voter: int, inputs: pl.DataFrame) -> Floats:
        key = key_of(self._voter_key(labelled, voter), inputs)
        return self.checkpoints.array(key, lambda: self.voter(labelled, voter).predict(inputs))

    def _score(self, network: Network, held: pl.DataFrame) -> float:
        predicted = network.predict(in_context(held, self.recipe.context))
        return pcc(held["gold"].to_numpy(), decide(predicted, self.recipe.decision))

    def _practised(self, start: _Start, labelled: pl.DataFrame) -> Network:
        """Practice uses no label, so every fold and voter starts from the same network."""
        key = self._key(start)
        rng = _seeded(key)
        if start.name == "lstm":
            return self._practised_lstm(start.practice, labelled, key, rng)

        def train(network: Network) -> None:
            log.info("%s practises on rule-made errors.", start.name)
            practice = pl.concat(each.practice(start.practice) for each in self._materials(start))
            schedule = Schedule(
                1,
                start.rate,
                start.batch,
                start.frozen,
                dropout=False,
                embeddings=start.multilingual,
            )
            fit(network, lesson_of(practice, rng), schedule, rng)

        network = Transformer(start.name, start.layers)
        # Languages' transcripts differ in case and punctuation.
        network.encoder = replace(network.encoder, bare=start.multilingual)
        if start.multilingual and self.recipe.vocabulary:
            texts = self.pool.select(bare(pl.col("text")).unique())["text"].to_list()
            network.keep_vocabulary(texts, self.recipe.vocabulary)
        return self.checkpoints.network(key, network, train) if start.practice else network

    def _practised_lstm(
        self, count: int, labelled: pl.DataFrame, key: str, rng: np.random.Generator
    ) -> Network:
        if not count:
            return Lstm(baselines.byte_pairs(labelled["text"]))
        inputs = stretches_of(self.pool, count, self.recipe.context, rng)
        network = Lstm(baselines.byte_pairs(inputs["context"] + " " + inputs["text"]))
        return self.checkpoints.network(
            key_of(key, inputs), network, lambda lstm: pretrain(lstm, inputs, rng)
        )
