import numpy as np
import pytest
from scipy.stats import nbinom

from claimcheck.models import spares
from claimcheck.models.spares import DAY


def test_a_part_is_down_for_the_repairs_share_of_its_cycle():
    assert spares.mean_down(400, 95, 5) == 20


def test_bursts_average_out_as_they_do_in_the_trace():
    assert spares.variation(1.2, DAY) == 1.2
    assert spares.variation(1.2, 5.6 * DAY) == pytest.approx(0.72, rel=0.02)
    assert spares.variation(1.2, 60) == spares.variation(1.2, 0.15 * DAY)


@pytest.mark.parametrize("count", [0, 1, 10])
def test_an_exponential_rate_gives_a_geometric_count(count):
    assert spares.chance_of_at_most(count, 3, 1.0) == pytest.approx(1 - 0.75 ** (count + 1))


def test_a_steady_rate_gives_a_poisson_count():
    assert spares.chance_of_at_most(2, 3, 1e-3) == pytest.approx(np.exp(-3) * (1 + 3 + 9 / 2), rel=1e-4)


@pytest.mark.parametrize("quantile", [0.1, 0.5, 0.99, 0.9999])
def test_the_count_that_is_seldom_passed_is_the_geometric_quantile(quantile):
    means = np.array([0.001, 0.3, 3, 40, 500])
    expected = np.ceil(np.log(1 - quantile) / np.log(means / (1 + means))) - 1
    assert list(spares.down_at_once(means, 1.0, quantile)) == list(expected)


@pytest.mark.parametrize("most", [0.01, 3, 30, 480, 5000], ids=str)
@pytest.mark.parametrize("spread", [1e-3, 0.3, 2.0])
def test_small_counts_and_large_ones_are_the_negative_binomials_quantiles(most, spread):
    means = np.geomspace(most / 1000, most, 101)
    expected = nbinom.ppf(0.99, spread**-2, 1 / (1 + means * spread**2))
    assert list(spares.down_at_once(means, spread)) == list(expected)


def test_of_no_parts_none_is_down():
    assert spares.down_at_once(0.0, 0.5) == 0


def test_the_count_agrees_with_simulated_bursts():
    draw = np.random.default_rng(3)
    down = draw.poisson(draw.gamma(4, 9 / 4, 100_000))
    assert spares.chance_of_at_most(12, 9, 0.5) == pytest.approx(np.mean(down <= 12), abs=0.005)
    assert spares.down_at_once(9, 0.5, 0.9) == np.quantile(down, 0.9)


@pytest.mark.parametrize(("mean", "cover"), [(3, 0), (3, 5), (300, 100)])
def test_failures_beyond_the_cover_each_idle_a_unit(mean, cover):
    beyond = mean * (mean / (1 + mean)) ** cover
    assert spares.nodes_idled(mean, 1.0, cover, 4) == pytest.approx(4 * beyond, rel=0.01)


@pytest.mark.parametrize(("domains", "idle", "covered"), [(1, 2, 2), (8, 0, 0), (8, 1, 1), (11, 1, 2), (8, 2, 4)])
def test_an_idle_node_covers_only_its_own_domain(domains, idle, covered):
    """Two failures fall in the same domain one time in `domains`."""
    assert spares.covered_in_domains(domains, idle) == covered


def test_a_rate_that_varies_little_still_widens_the_count():
    down = np.random.default_rng(3).negative_binomial(100, 100 / 400, 100_000)
    assert spares.down_at_once(300, 0.1, 0.9) == pytest.approx(np.quantile(down, 0.9), abs=1)
