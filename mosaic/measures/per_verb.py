"""Finiteness verb by verb: do the same verbs go non-finite for the child and the learner?"""

from itertools import combinations

import numpy as np
import polars as pl

from mosaic.languages.lexicon import Lexicon
from mosaic.languages.readings import FINITE
from mosaic.measures.interface import Row
from mosaic.measures.verb_classes import (
    COMPOUND_FINITE,
    SHARES,
    SIMPLE_FINITE,
    classes_of,
    counted,
    verbal,
)
from mosaic.speech import Speech

FEWEST_USES = 3
FEWEST_VERBS = 5


def per_verb(speech: Speech, lexicon: Lexicon) -> pl.DataFrame:
    """For each main verb: its `uses`, and the share of them in each class. Commonest first.

    The finite verb of a compound is itself a simple finite use: in `he wants to go`, only `go`
    counts as compound.
    """
    tokens = lexicon.tokens(speech)
    rows, verbs = speech.utterance_of_word, counted(tokens, lexicon.conventions)
    classes = classes_of(tokens, verbs, lexicon.conventions)
    # A hand code can bring in an utterance whose verbs would not have counted.
    verbs = verbs | (tokens.count(verbs) == 0)[rows]
    at = np.flatnonzero(verbs & tokens.main_verbs & verbal(classes)[rows])
    carries_tense = (classes[rows[at]] == COMPOUND_FINITE) & (tokens.readings[at] == FINITE)
    uses = pl.DataFrame(
        {
            "lemma": tokens.forms.lemmas.gather(speech.words[at]),
            "row": rows[at],
            "kind": np.where(carries_tense, SIMPLE_FINITE, classes[rows[at]]),
            "weight": speech.weights[rows[at]],
        }
    ).unique(["lemma", "row"], keep="first", maintain_order=True)
    weight = pl.col("weight")
    shares = {
        name: weight.filter(pl.col("kind") == code).sum() / weight.sum()
        for name, code in SHARES.items()
    }
    table = uses.group_by("lemma").agg(uses=weight.sum(), **shares)
    return table.sort("uses", "lemma", descending=[True, False])


def correlations(
    child: pl.DataFrame, model: pl.DataFrame, heard: pl.DataFrame, fewest: int = FEWEST_USES
) -> Row:
    """Pearson's r over verbs, from three `per_verb` tables."""
    rates = {
        name: table.filter(pl.col("uses") >= fewest).select("lemma", pl.col(rate).alias(name))
        for name, table, rate in [
            ("child", child, "non_finite"),
            ("model", model, "non_finite"),
            ("input", heard, "compound_finite"),
        ]
    }
    row: Row = {}
    for one, other in combinations(rates, 2):
        both = rates[one].join(rates[other], on="lemma").sort("lemma")
        r = both.select(pl.corr(one, other).fill_nan(None)).item()
        row[f"r_{one}_{other}"] = r if len(both) >= FEWEST_VERBS else None
        row[f"verbs_{one}_{other}"] = len(both)
    return row
