"""From settings to trained learners."""

import inspect
from dataclasses import dataclass, field
from importlib import import_module
from math import ceil
from pathlib import Path
from runpy import run_path
from typing import Any, Self

from mosaic.corpus.corpus import Corpus
from mosaic.corpus.selection import Selection
from mosaic.errors import MosaicError
from mosaic.experiments.settings import Training
from mosaic.languages.lexicon import Lexicon
from mosaic.learner.development import Development
from mosaic.learner.model import Mosaic
from mosaic.learner.ngram import Ngram
from mosaic.learner.settings import ModelSettings
from mosaic.learner.streams import Purpose, stream
from mosaic.speech import Speech

POOLED = "pooled"
_PAST_CHILDREN = 4.0
_MOST_RUNS = 100
_RUNS_AT_A_TIME = 5
_SETTLED = 0.02


def find_learner(name: str | type[Development]) -> type[Development]:
    """`ngram`, or a user's class as `file.py:Class` or `module:Class`."""
    if name == "ngram":
        return Ngram
    found: Any = name
    if isinstance(name, str):
        home, _, attribute = name.rpartition(":")
        try:
            names = run_path(home) if Path(home).suffix == ".py" else vars(import_module(home))
        except (ImportError, ValueError, TypeError, SyntaxError) as error:
            raise MosaicError(
                f"The learner '{name}' could not be loaded ({error}). Give ngram, or FILE.py:CLASS."
            ) from None
        found = names.get(attribute)
    if not (isinstance(found, type) and issubclass(found, Development)):
        raise MosaicError(f"The learner '{name}' is not a subclass of mosaic.Development.")
    return found


@dataclass(frozen=True)
class Design:
    """MOSAIC with `settings` or, if there is a `learner`, that class with `options`."""

    training: Training
    settings: ModelSettings
    learner: type[Development] | None = None
    options: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, options: dict[str, Any], learner: str | type[Development] | None = None) -> Self:
        options = dict(options)
        training = Training(**Training.take_from(options))
        if learner is None:
            return cls(training, ModelSettings(**options))
        kind = find_learner(learner)
        try:
            inspect.signature(kind).bind(None, None, **options)
        except TypeError as error:
            raise MosaicError(f"{kind.__name__} {error}. Check its settings.") from None
        return cls(training, ModelSettings(), kind, options)

    def dump(self) -> dict[str, Any]:
        """For a result's record."""
        own = {"learner": self.learner.__name__, **self.options} if self.learner else None
        settings = own or self.settings.model_dump(mode="json")
        return {"training": self.training.model_dump(mode="json"), "settings": settings}

    @property
    def net_key(self) -> str:
        """Designs with the same key can share their trained learners."""
        learning = self.options if self.learner else self.settings.learning()
        return repr((self.training.runs, self.training.seed, sorted(learning.items())))

    def train(self, speech: Speech, lexicon: Lexicon | None, replicate: int) -> Development:
        seed, runs = self.training.seed, self.training.runs
        if self.learner:
            rng = stream(seed, replicate, Purpose.LEARNING)
            return self.learner(speech, rng, **self.options)  # type: ignore[call-arg]
        return trained_to(Mosaic.untrained(speech, self.settings, lexicon, seed, replicate), runs)


def trained_to(learner: Mosaic, runs: int | str) -> Mosaic:
    """To `runs` in all or, for auto, until MLU passes the children's or the net stops growing.

    Auto looks at rote output under the named model's own production settings, so that every
    production condition gets the same net.
    """
    if isinstance(runs, int):
        return learner.trained(runs - learner.net.runs)
    unused = {"mature_from": None} if learner.settings.edges == "both" else {}
    plain = ModelSettings(**learner.settings.learning(), links=0, defaulting=None, **unused)
    slow_start = ceil(plain.midpoint) * (plain.edges != "none")
    while learner.net.runs < _MOST_RUNS + slow_start:
        runs = max(slow_start - learner.net.runs, 0) + _RUNS_AT_A_TIME
        before, learner = len(learner.net.parent), learner.trained(runs)
        lengths = learner.under(plain).production(learner.end).rote.lengths
        mlu = lengths.mean() if len(lengths) else 0
        settled = len(learner.net.parent) < before * (1 + _SETTLED) and mlu > 1.5
        if mlu >= _PAST_CHILDREN or settled:
            break
    return learner


def inputs_of(corpus: Corpus, selection: Selection, pool: bool | None) -> dict[str, Speech]:
    """The speech that each child's learners hear."""
    chosen = corpus.select(selection)
    if pool is None:
        pool = chosen.lines["group"].null_count() == len(chosen.lines)
    if pool and len(chosen.children) > 1:
        return {POOLED: chosen.speech()}
    return {name: part.speech() for name, part in chosen.by_child().items()}
