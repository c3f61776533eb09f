"""Independent random streams, so that no result depends on what else was computed."""

from enum import IntEnum

import numpy as np


class Purpose(IntEnum):
    ORDER = 0
    LEARNING = 1
    OUTPUT = 2
    INPUT = 3
    SCORING = 4
    ASSOCIATION = 5
    MATURATION = 6
    PAIRING = 7


def stream(seed: int, replicate: int, purpose: Purpose, run: int = 0) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(replicate, run, purpose)))
