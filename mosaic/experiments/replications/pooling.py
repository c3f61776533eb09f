"""Several children's input as one."""

from collections.abc import Sequence

import polars as pl

from mosaic.experiments.children import Child
from mosaic.speech import Speech


def pooled(children: Sequence[Child]) -> Speech:
    """End to end."""
    inputs = [child.input.speech for child in children]
    return Speech.from_texts(
        pl.concat(speech.texts() for speech in inputs),
        pl.concat(speech.about.select("kind") for speech in inputs),
    )
