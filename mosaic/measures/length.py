"""Mean length of utterance, in words."""

import numpy as np

from mosaic.measures.interface import Tally
from mosaic.speech import Speech


def length(speech: Speech) -> dict[str, Tally]:
    return {"mlu": Tally(speech.lengths, np.ones(len(speech)))}
