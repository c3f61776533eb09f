"""`train`: from transcripts to a trained cohort."""

import logging
from itertools import product
from typing import Any

from mosaic import progress
from mosaic.corpus.corpus import Corpus
from mosaic.corpus.lexicons import lexicon_for
from mosaic.corpus.reading import Paths, corpus_of
from mosaic.corpus.selection import Selection
from mosaic.errors import MosaicError
from mosaic.experiments.design import Design, inputs_of
from mosaic.experiments.simulation import Simulation
from mosaic.languages.lexicon import Lexicon
from mosaic.languages.settings import Coding
from mosaic.learner.development import Development
from mosaic.speech import Speech

log = logging.getLogger(__name__)


def train(
    input: Paths | Corpus, *, learner: str | type[Development] | None = None, **options: Any
) -> Simulation:
    """Train MOSAIC, or another `learner`, on the caregivers' speech in `input`.

    `options` are those of `mosaic train`, with underscores for hyphens.

    >>> train("example:nl", runs=15, links="all").levels  # doctest: +SKIP
    """
    selection, coding = (
        Selection(**Selection.take_from(options)),
        Coding(**Coding.take_from(options)),
    )
    design = Design.of(options, learner)
    corpus = corpus_of(input, selection, coding.language)
    inputs = inputs_of(corpus, selection, design.training.pool)
    lexicon = lexicon_of(corpus, selection, coding)
    if len(inputs) > 1:
        log.info(f"Each of the {len(inputs)} children gets their own learners; see --pool.")
    return train_cohort(design, inputs, lexicon, origin_of(corpus, selection, coding))


def train_cohort(
    design: Design, inputs: dict[str, Speech], lexicon: Lexicon | None, origin: dict[str, Any]
) -> Simulation:
    keys = list(product(inputs, range(1, design.training.replicates + 1)))
    cohort = {
        (child, replicate): design.train(inputs[child], lexicon, replicate)
        for child, replicate in progress.track(keys, "Training")
    }
    return Simulation(design, inputs, cohort, lexicon, origin)


def lexicon_of(corpus: Corpus, selection: Selection, coding: Coding) -> Lexicon | None:
    """One lexicon, for all the chosen speech."""
    chosen = corpus.select(selection)
    lines = chosen.lines.drop_nulls("text")
    main = [part.language for part in chosen.by_child().values()]
    if len(languages := sorted(set(filter(None, main)))) > 1 and not coding.language:
        raise MosaicError(
            f"The input has children of several languages ({', '.join(languages)}). "
            "Train on each language apart, or give --language."
        )
    with progress.step("Building the lexicon"):
        return lexicon_for(corpus, Speech.from_texts(lines["text"]), coding)


def origin_of(corpus: Corpus, selection: Selection, coding: Coding) -> dict[str, Any]:
    return {
        "sources": corpus.sources,
        "language": coding.language or corpus.language,
        "selection": selection.model_dump(mode="json"),
        "coding": coding.model_dump(mode="json"),
    }
