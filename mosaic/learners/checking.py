"""Testing a learner against the interface, before its figures are trusted."""

import inspect
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from mosaic.corpus.lexicons import lexicon_for
from mosaic.corpus.reading import read_corpus
from mosaic.errors import MosaicError
from mosaic.learners.registry import Learner, model_of
from mosaic.speech import Speech

_UTTERANCES = 2000


def _content(speech: Speech) -> list[tuple[str, float]]:
    return sorted(zip(speech.texts(), speech.weights.tolist(), strict=True))


def check_learner(learner: Learner, **settings: Any) -> None:
    """Train a learner on invented English, and raise `MosaicError` at the first rule it breaks.

    >>> check_learner("ngram", utterances=500)
    """
    model, corpus = model_of(learner, settings), read_corpus("example:en")
    speech = corpus.speech().take(np.arange(_UTTERANCES))
    lexicon, before = lexicon_for(corpus, speech), _content(speech)

    def require(holds: object, rule: str) -> None:
        if not holds:
            raise MosaicError(f"{model.name}: {rule}. See docs/learners.md.")

    def said(method: Any, *arguments: Any) -> Speech:
        found = method(*arguments)
        require(isinstance(found, Speech), f"{method.__name__} must return a mosaic.Speech")
        sound = (found.lengths > 0).all() and (found.weights > 0).all()
        require(
            sound and "" not in found.vocabulary,
            f"{method.__name__} gave an empty utterance or a weight of 0",
        )
        return found  # type: ignore[no-any-return]

    require(not inspect.isabstract(model.learner), "it must define output(moment)")
    first, again = (model.train(speech, lexicon, "auto", 0, 1) for _ in range(2))
    require(_content(speech) == before, "it must not change the speech that it is given")
    require(isinstance(getattr(first, "input", None), Speech), "it must set `input` to that speech")
    end = getattr(first, "end", None)
    require(isinstance(end, int | np.integer) and end > 0, "`end` must be a whole number above 0")
    moments = list(first.checkpoints)
    require(
        moments == sorted(set(moments)) and moments[-1:] == [end], "checkpoints must rise to `end`"
    )
    stands_in = first.stand_in(speech) is not None
    moments = [0, *moments[:: max(len(moments) // 5, 1)], first.end]
    outputs = [_content(said(first.output, moment)) for moment in moments]
    require(outputs[-1], "its output at `end` is empty")
    for moment, output in reversed(list(zip(moments, outputs, strict=True))):
        require(
            stands_in or len(dict(output)) == len(output), "output must hold each utterance once"
        )
        require(_content(first.output(moment)) == output, "output must be the same on every call")
        same = _content(again.output(moment)) == output
        require(same, "one seed must give one result, so draw only from the generator given")
    spoken = said(first.speak, end, 100, np.random.default_rng(0))
    require(spoken.weights.sum() == 100, "speak must give as many utterances as are asked for")
    said(first.heard, end)
    if stands_in:
        said(first.stand_in, speech)
        return
    with TemporaryDirectory() as folder:
        model.save(first, path := Path(folder, "learner" + model.suffix), [])
        loaded = model.load(path, speech, lexicon, 0, 1)
    require(_content(loaded.output(first.end)) == outputs[-1], "saving must keep its output")
