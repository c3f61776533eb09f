import numpy as np
import pytest

from mosaic import Development, Speech
from mosaic.experiments.matching import Matcher


class Scripted(Development):
    """An output whose MLU follows a curve."""

    end = 1500

    def __init__(self, moments, mlus):
        self.curve = moments, mlus

    def output(self, moment):
        extra = round(1000 * np.interp(moment, *self.curve))
        lengths = extra // 1000 + (np.arange(1000) < extra % 1000)
        offsets = np.append(0, np.cumsum(lengths))
        return Speech(("a",), np.zeros(offsets[-1], np.int32), offsets, np.ones(1000))


def test_the_first_crossing_is_found_although_mlu_dips():
    matcher = Matcher(Scripted([0, 300, 900, 1500], [1, 3, 1.5, 4]))
    assert matcher.at(2.5) == pytest.approx(225, abs=2)
    assert matcher.mlu(matcher.at(2.5)) == pytest.approx(2.5, abs=0.01)
    assert matcher.at(3.5) == pytest.approx(1380, abs=3)


def test_a_jump_is_no_match_but_a_later_crossing_is():
    assert Matcher(Scripted([0, 700, 701, 1500], [1, 2, 3, 4])).at(2.5) is None
    match = Matcher(Scripted([0, 700, 701, 1500], [1, 2, 3, 2])).at(2.5)
    assert match == pytest.approx(1100, abs=10)


def test_an_mlu_just_past_the_end_matches_and_one_further_does_not():
    matcher = Matcher(Scripted([0, 1500], [1, 3]))
    assert matcher.at(3.08) == 1500
    assert matcher.at(3.2) is None
