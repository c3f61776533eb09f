from itertools import permutations

import numpy as np
import polars as pl
import pytest
from scipy import integrate, optimize, special, stats

from mosaic.grammaticality import scores
from mosaic.grammaticality.scheme import CATEGORIES, decide
from mosaic.grammaticality.trend import age_trend
from mosaic.measures.agreement import alpha, kappa


def test_pcc_is_averaged_over_folds_not_pooled():
    predictions = pl.DataFrame(
        {"fold": [0] * 4 + [1] * 4, "gold": [1, 1, 1, 0, -1, -1, 0, 0]}
    ).with_columns(predicted=pl.Series([1, 1, 1, 1, -1, -1, 0, 0]))
    assert scores.summary(predictions).row(0) == pytest.approx((0.5, 0.5, 0.875, 0.125))
    assert scores.confusion(predictions).row(1) == pytest.approx(("ambiguous", 3, 0, 2 / 3, 1 / 3))


def test_a_toss_up_is_ambiguous_when_the_expected_label_is_rounded():
    probabilities = np.array([[0.45, 0.05, 0.5], [0.1, 0.2, 0.7], [0.7, 0.2, 0.1]])
    assert decide(probabilities, "expected").tolist() == [0, 1, -1]
    assert decide(probabilities, "likeliest").tolist() == [1, 1, -1]


def test_naming_a_category_on_a_sound_utterance_counts_against_it():
    rows = [(-1, -1, ["verb"])] * 20 + [(-1, 1, ["verb"])] * 5 + [(1, -1, [])] * 60
    predictions = pl.DataFrame(rows, ["gold", "predicted", "categories"], orient="row")
    predictions = predictions.with_columns(**dict.fromkeys(CATEGORIES, 0.9))
    (row,) = scores.by_category(predictions, np.random.default_rng(0)).to_dicts()
    assert (row["recall"], row["naming_precision"], row["predictable"]) == (0.8, 0.25, False)


def plain_alpha(codes):
    units = [[value for value in row if value == value] for row in codes]
    units = [unit for unit in units if len(unit) > 1]
    values = [value for unit in units for value in unit]

    def distance(a, b):
        between = sum(min(a, b) <= value <= max(a, b) for value in values)
        return (between - (values.count(a) + values.count(b)) / 2) ** 2

    within = sum(distance(*p) / (len(unit) - 1) for unit in units for p in permutations(unit, 2))
    return 1 - within / (sum(distance(*p) for p in permutations(values, 2)) / (len(values) - 1))


def test_alpha_follows_its_definition_with_missing_codes():
    rng = np.random.default_rng(0)
    codes = np.clip(rng.integers(-1, 2, (25, 1)) + rng.integers(-1, 2, (25, 3)), -1, 1) * 1.0
    codes[rng.random(codes.shape) < 0.2] = np.nan
    assert alpha(codes) == pytest.approx(plain_alpha(codes))
    assert alpha(np.ones((5, 2))) is None


def test_kappa():
    first = np.repeat([1, 1, -1, -1], [20, 5, 10, 15])
    second = np.repeat([1, -1, 1, -1], [20, 5, 10, 15])
    assert kappa(first, second) == pytest.approx(0.4)
    assert kappa(np.ones(3), np.ones(3)) is None


def simulated(slope, spread, count, size, seed):
    rng = np.random.default_rng(seed)
    ages = np.linspace(24, 60, count)
    hits = rng.binomial(size, special.expit(slope * (ages - 40) + rng.normal(0, spread, count)))
    table = pl.DataFrame({"age_months": ages, "grammatical": hits / size}).with_columns(
        child=pl.lit("Ada"), utterances=size, ambiguous=0.0, ungrammatical=1 - pl.col("grammatical")
    )
    return table, ages, hits


def test_the_trend_is_the_mixed_models_maximum_likelihood():
    table, ages, hits = simulated(0.06, 0.7, 15, 40, seed=0)
    grid = np.linspace(-6, 6, 301)

    def deviance(values):
        odds = values[0] + values[1] * (ages[:, None] - 40) / 10 + values[2] * grid
        each = stats.binom.pmf(hits[:, None], 40, special.expit(odds)) * stats.norm.pdf(grid)
        return -np.log(integrate.trapezoid(each, grid)).sum()

    best = optimize.minimize(deviance, [0, 0.5, 0.5])
    rising, flat, falling = age_trend(table).to_dicts()
    assert rising["slope"] == pytest.approx(best.x[1] / 10, rel=1e-3)
    assert rising["se"] == pytest.approx(np.sqrt(best.hess_inv[1, 1]) / 10, rel=0.1)
    assert falling["slope"] == pytest.approx(-rising["slope"], rel=1e-3)
    assert flat["slope"] is None


def test_transcripts_not_utterances_set_the_trends_error():
    table, ages, _ = simulated(0, 0.8, 40, 3000, seed=1)
    expected = 0.8 / ages.std() / np.sqrt(40)
    assert age_trend(table)["se"][0] == pytest.approx(expected, rel=0.25)


def test_too_few_transcripts_give_no_trend():
    assert age_trend(simulated(0.06, 0.5, 3, 100, seed=0)[0])["slope"].null_count() == 3
