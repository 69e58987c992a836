import numpy as np
import pytest

from claimcheck.models import anywhere, ceiling, floor, middle, select


def test_one_condition_picks_a_whole_side():
    assert list(select(1.0, np.array([1, 2]), 3)) == [1, 2]
    assert select(np.False_, np.array([1, 2]), 3) == 3


def test_many_conditions_pick_each_for_itself():
    assert list(select(np.array([1.0, 0.0]), np.array([1, 2]), 3)) == [1, 3]


def test_a_picked_number_divides_as_an_array_would():
    with np.errstate(divide="ignore"):
        assert 1 / select(True, 0, 1) == np.inf


@pytest.mark.parametrize("condition", [0.0, 2.0, np.True_, np.zeros(3), np.array([[False], [True]])], ids=str)
def test_anywhere_is_numpys_any(condition):
    assert anywhere(condition) is bool(np.any(condition))


@pytest.mark.parametrize("samples", [3, 2.5, np.array([9.0, 1, 4]), np.array([9.0, 1, 4, 2])], ids=str)
def test_the_middle_is_the_median(samples):
    assert middle(samples) == np.median(samples)


def test_rounding_up_forgives_only_floating_point():
    assert ceiling((0.1 + 0.2) * 10) == 3
    assert ceiling(3.000001) == 4


def test_rounding_down_forgives_only_floating_point():
    assert floor((0.7 + 0.1) * 10) == 8
    assert floor(7.999999) == 7
