"""MOSAIC, a model of how children learn to talk, scored as real children are.

The public names load on first use, so that `mosaic --help` stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mosaic.version import __version__ as __version__

if TYPE_CHECKING:
    from mosaic.corpus.corpus import Corpus as Corpus
    from mosaic.corpus.overview import describe_corpus as describe_corpus
    from mosaic.corpus.overview import extract as extract
    from mosaic.corpus.reading import read_corpus as read_corpus
    from mosaic.determiners.productivity import analyse_determiners as analyse_determiners
    from mosaic.determiners.productivity import determiner_productivity as determiner_productivity
    from mosaic.errors import MosaicError as MosaicError
    from mosaic.experiments.comparing import compare as compare
    from mosaic.experiments.fitting import fit as fit
    from mosaic.experiments.inspection import inspect as inspect
    from mosaic.experiments.replications.studies import replicate as replicate
    from mosaic.experiments.saved import load as load
    from mosaic.experiments.scoring import score as score
    from mosaic.experiments.scoring import score_each as score_each
    from mosaic.experiments.scoring import score_verbs as score_verbs
    from mosaic.experiments.scoring import word_forms as word_forms
    from mosaic.experiments.sweeps.running import sweep as sweep
    from mosaic.experiments.training import train as train
    from mosaic.grammaticality.annotation import annotate as annotate
    from mosaic.grammaticality.building import train_classifier as train_classifier
    from mosaic.grammaticality.evaluation import evaluate_classifier as evaluate_classifier
    from mosaic.grammaticality.settings import Recipe as Recipe
    from mosaic.grammaticality.sheets import agreement as agreement
    from mosaic.grammaticality.sheets import coding_sheet as coding_sheet
    from mosaic.grammaticality.study import Study as Study
    from mosaic.learner.development import Development as Development
    from mosaic.speech import Speech as Speech

_HOMES = {
    "Corpus": "mosaic.corpus.corpus",
    "Development": "mosaic.learner.development",
    "MosaicError": "mosaic.errors",
    "Recipe": "mosaic.grammaticality.settings",
    "Speech": "mosaic.speech",
    "Study": "mosaic.grammaticality.study",
    "agreement": "mosaic.grammaticality.sheets",
    "analyse_determiners": "mosaic.determiners.productivity",
    "annotate": "mosaic.grammaticality.annotation",
    "coding_sheet": "mosaic.grammaticality.sheets",
    "compare": "mosaic.experiments.comparing",
    "describe_corpus": "mosaic.corpus.overview",
    "determiner_productivity": "mosaic.determiners.productivity",
    "evaluate_classifier": "mosaic.grammaticality.evaluation",
    "extract": "mosaic.corpus.overview",
    "fit": "mosaic.experiments.fitting",
    "inspect": "mosaic.experiments.inspection",
    "load": "mosaic.experiments.saved",
    "read_corpus": "mosaic.corpus.reading",
    "replicate": "mosaic.experiments.replications.studies",
    "score": "mosaic.experiments.scoring",
    "score_each": "mosaic.experiments.scoring",
    "score_verbs": "mosaic.experiments.scoring",
    "sweep": "mosaic.experiments.sweeps.running",
    "train": "mosaic.experiments.training",
    "train_classifier": "mosaic.grammaticality.building",
    "word_forms": "mosaic.experiments.scoring",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mosaic' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
