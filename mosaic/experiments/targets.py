"""A child to be matched: their stages, scored once for every learner that is set beside them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import polars as pl

from mosaic import progress
from mosaic.corpus.corpus import Corpus
from mosaic.corpus.lexicons import choose_language
from mosaic.corpus.selection import Selection
from mosaic.determiners.settings import Determiners
from mosaic.errors import MosaicError
from mosaic.experiments.outcomes import ENGLISH_ONLY, Row, choose_measures, tallies_of
from mosaic.experiments.settings import Comparing
from mosaic.languages.lexicon import Lexicon
from mosaic.learner.entries import questions, wh_forms
from mosaic.learner.settings import ModelSettings
from mosaic.learner.streams import Purpose, stream
from mosaic.measures.finiteness import Finiteness
from mosaic.measures.hand_codes import with_hand_codes
from mosaic.measures.interface import Measure, figure, interval
from mosaic.measures.settings import Staging
from mosaic.measures.stages import split_stages
from mosaic.speech import Speech

if TYPE_CHECKING:
    from mosaic.experiments.compare_determiners import DeterminerComparison

log = logging.getLogger(__name__)

MOST_SLICES = 20
UTTERANCES_IN_A_SLICE = 500


@dataclass(frozen=True)
class Brief:
    """Which of a child's speech to take, and what to measure in it."""

    selection: Selection
    staging: Staging
    comparing: Comparing
    determiners: Determiners

    @classmethod
    def take_from(cls, options: dict[str, Any]) -> Self:
        return cls(
            Selection(**Selection.take_from(options)),
            Staging(**Staging.take_from(options)),
            Comparing(**Comparing.take_from(options)),
            Determiners(**Determiners.take_from(options)),
        )

    def dump(self) -> dict[str, Any]:
        groups = (self.selection, self.staging, self.comparing, self.determiners)
        return {k: v for group in groups for k, v in group.model_dump(mode="json").items()}

    def measure_names(self, lexicon: Lexicon | None) -> list[str]:
        """Those asked for, or else all that apply to the language."""
        if self.comparing.measures:
            return list(dict.fromkeys(self.comparing.measures))
        if lexicon is None:
            log.warning("mosaic cannot code this language, so only MLU and novelty are compared.")
            return []
        if lexicon.language.code == "en":
            return ["finiteness", *ENGLISH_ONLY]
        if self.determiners.definite:
            log.info("Grammaticality is left out: its classifier knows only English.")
            return ["finiteness", "determiners"]
        log.info(
            "Grammaticality is left out: its classifier knows only English. Determiners are left "
            "out: outside English they need --definite and --indefinite."
        )
        return ["finiteness"]


@dataclass(frozen=True, eq=False)
class Target:
    """`rows` are the child's figures: unit, stage, measure, source, value, low and high."""

    name: str
    stages: list[Speech]
    rows: list[Row]
    measures: list[Measure]
    determiners: "DeterminerComparison | None"

    def mlu(self, stage: int) -> float:
        return float(self.stages[stage - 1].lengths.mean())

    def within(self, low: float, high: float) -> list[int]:
        return [n for n in range(1, len(self.stages) + 1) if low <= self.mlu(n) <= high]


def children_in(corpus: Corpus, selection: Selection) -> dict[str, Corpus]:
    """Each chosen child's transcripts, with everyone who speaks in them."""
    names = corpus.select(selection, "child").children
    return {name: part for name, part in corpus.by_child().items() if name in names}


def check_language(children: dict[str, Corpus], selection: Selection, language: str | None) -> None:
    for name, corpus in children.items():
        lines = corpus.select(selection.replace(target_child=()), "child").lines.drop_nulls("text")
        found = choose_language(corpus, Speech.from_texts(lines["text"]), None)
        if found and language and found != language:
            raise MosaicError(
                f"{name} speaks '{found}', but the model's language is '{language}'. "
                "Give a child who speaks the language of the input."
            )


def of_type(speech: Speech, settings: ModelSettings, lexicon: Lexicon | None) -> Speech:
    """Where a net produces one type of utterance, people are scored on that type alone."""
    if not settings.questions_apart:
        return speech
    asked = questions(speech)
    if settings.utterance_type == "declaratives":
        return speech.take(~asked)
    first_words = speech.words[speech.offsets[:-1]]
    return speech.take(asked & wh_forms(speech.vocabulary, lexicon)[first_words])


def prepare(
    corpus: Corpus,
    brief: Brief,
    names: Sequence[str],
    settings: ModelSettings,
    lexicon: Lexicon | None,
    seed: int,
) -> Target:
    """Stage and score one child."""
    name, selection = corpus.children[0], brief.selection.replace(target_child=())
    speech = corpus.speech(selection, "child")
    if brief.comparing.codes:
        speech = with_hand_codes(speech, corpus, brief.comparing.codes)
    if not len(speech := of_type(speech, settings, lexicon)):
        raise MosaicError(f"{name} has no {settings.utterance_type} to compare the model's with.")
    lexicon = lexicon and lexicon.covering(speech)
    measures = choose_measures(lexicon, names, brief.comparing)
    staging = brief.staging
    if staging.stages is None and staging.stage_by == "slices":
        slices = min(int(speech.first_uses().sum()) // UTTERANCES_IN_A_SLICE, MOST_SLICES)
        staging = staging.replace(stages=max(slices, 1))
    stages = [] if list(names) == ["determiners"] else split_stages(speech, staging)
    rng, rows = stream(seed, 0, Purpose.SCORING), []
    for number, stage in enumerate(progress.track(stages, f"Scoring {name}"), 1):
        tallies = tallies_of(stage, measures)
        if settings.third_singular and brief.comparing.codes and lexicon:
            # Hand codes take in subjectless utterances, which only the marked rate can match.
            automatic = replace(stage, about=pl.DataFrame())
            by_hand = Finiteness(lexicon)(stage)["non_finite"]
            tallies = tallies_of(automatic, measures) | {"non_finite_3s": by_hand}
        labels = {"unit": "stage", "stage": number, "source": "child"}
        for measure, tally in tallies.items():
            low, high = interval(stage, tally, rng)
            found = {"value": figure(stage, tally), "low": low, "high": high}
            rows.append({**labels, "measure": measure, **found})
    determiners = None
    if "determiners" in names:
        determiners = _determiners(corpus, brief, lexicon, seed)
        rows += window_rows(determiners.child_rows()) if determiners else []
    return Target(name, stages, rows, measures, determiners)


def window_rows(table: pl.DataFrame) -> list[Row]:
    return table.with_columns(unit=pl.lit("window")).to_dicts()


def _determiners(
    corpus: Corpus, brief: Brief, lexicon: Lexicon | None, seed: int
) -> "DeterminerComparison | None":
    from mosaic.experiments.compare_determiners import DeterminerComparison

    ages = brief.selection.replace(target_child=(), speaker=("all",), leave_out=())
    if lexicon is None:
        raise MosaicError("Determiners need a language that mosaic can code. Give --language.")
    try:
        return DeterminerComparison(corpus, lexicon, brief.determiners, seed, ages=ages)
    except MosaicError as error:
        if brief.comparing.measures:
            raise
        log.warning(f"Determiners are left out. {error}")
        return None
