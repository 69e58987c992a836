from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from claimcheck.models import search
from claimcheck.models.job import Layout
from claimcheck.models.memory import training_memory
from claimcheck.models.step import step_time
from tests.models.toys import DENSE, FITTED, FOOTPRINT, MOE, device, job, network

FOUR = search.Grid({"tp": np.array([1, 2, 4, 8])}, sharding=[1], recompute=[0])
RANKING = search.Ranking(FOUR, np.array([1.0, 3, 2, 2]), np.array([200.0, 100, 114, 110]))


def found(columns, *keys):
    return set(zip(*(columns[key].tolist() for key in keys), strict=True))


def values(work, key, **fixed):
    return set(search.candidates(work, network(), fixed).columns()[key].tolist())


@pytest.mark.parametrize("number", [1, 2, 36, 97])
def test_divisors_are_those_found_by_trying_all(number):
    assert search.divisors(number) == [n for n in range(1, number + 1) if number % n == 0]


def test_a_dense_model_is_split_every_way_that_divides_the_accelerators():
    expected = {(t, c, p, t, 1) for t, c, p in product([1, 2, 4, 8], [1, 2], range(1, 11)) if 240 % (t * c * p) == 0}
    assert found(search.splits(DENSE, 240, network(), [1, 2], {}), "tp", "cp", "pp", "etp", "ep") == expected


def test_experts_are_split_as_the_tensors_are_or_not_at_all():
    rows = search.splits(MOE, 24, network(), [1], {"tp": 2, "pp": 2})
    assert found(rows, "etp", "ep") == {(2, 1), (2, 2), (1, 1), (1, 2), (1, 4)}


@pytest.mark.parametrize(("domain", "sizes"), [(1, {1, 2, 4, 8}), (24, {1, 2, 4, 8, 16, 24})])
def test_tensor_groups_stay_in_a_domain_and_straddle_no_node(domain, sizes):
    assert set(search.splits(replace(DENSE, heads=48), 48, network(domain=domain), [1], {})["tp"]) == sizes


@pytest.mark.parametrize(("length", "sizes"), [(32, {1}), (4096, {1, 2}), (8192, {1, 2, 4})])
def test_a_sequence_is_halved_down_to_2048_tokens(length, sizes):
    assert values(replace(job(devices=24, batch=24), sequence_length=length), "cp") == sizes


@pytest.mark.parametrize(("batch", "sizes"), [(24, {1, 2}), (17, {1, 2, 4}), (3, {1})])
def test_micro_batches_divide_the_batch_or_else_fit_in_it_or_else_are_least(batch, sizes):
    assert values(job(devices=4, batch=batch), "micro_batch", tp=1, pp=1) == sizes


@pytest.mark.parametrize(
    ("pp", "batch", "chunks"), [(1, 8, {1}), (2, 8, {1, 2, 4}), (2, 3, {1}), (3, 6, {1, 3}), (3, 4, {1})]
)
def test_interleaving_needs_whole_layers_and_whole_rounds(pp, batch, chunks):
    assert values(job(devices=pp, batch=batch), "vpp", tp=1, pp=pp, micro_batch=1) == chunks


def test_what_is_fixed_is_kept_and_the_rest_is_tried():
    work = job(devices=8, batch=8)
    assert values(work, "vpp", vpp=7) == {7}
    assert values(work, "etp", etp=2) == {2}
    assert values(work, "sharding") == {0, 1, 2, 3}
    assert values(work, "recompute") == {0, 1, 2}
    assert values(work, "sharding", sharding=2) == {2}
    assert values(work, "recompute", recompute=0) == {0}
    columns = search.candidates(work, network(), {}).columns()
    assert found(columns, "overlap", "flash_attention", "sequence_parallel") == {(1, 1, 1)}


def test_each_row_is_timed_and_sized_as_it_is_alone(monkeypatch):
    monkeypatch.setattr(search, "ROWS_AT_ONCE", 120)
    work, machine = (
        job(devices=4, batch=8),
        (device(matmul=1e9, matmul_16=1e9, memory_bandwidth=1e8), network(scale_up=1e7), FITTED),
    )

    def seconds(layout):
        return step_time(replace(work, layout=layout), *machine).seconds

    def size(layout):
        return sum(training_memory(replace(work, layout=layout), FOOTPRINT).values())

    grid = search.candidates(work, machine[1], {})
    ranking = search.Ranking(grid, grid.map(seconds), grid.map(size))
    assert len(ranking) > 130
    for row in range(len(ranking)):
        assert ranking.seconds[row] == pytest.approx(seconds(ranking.layout(row)))
        assert ranking.memory[row] == pytest.approx(size(ranking.layout(row)))


def test_rows_that_fit_come_fastest_and_then_lightest_first():
    assert list(RANKING.fitting(114)) == [3, 2, 1]


@pytest.mark.parametrize(("capacity", "order"), [(200, [1, 4, 8, 2]), (100, [2]), (50, [4, 8, 2])])
def test_where_nothing_fits_the_nearly_lightest_are_used(capacity, order):
    assert list(RANKING.options(capacity).layouts().tp) == order
    assert len(RANKING.options(capacity)) == len(order)
    assert RANKING.best(capacity) == Layout(tp=order[0])


@pytest.mark.parametrize("most", [1, 2, 3, 4, 5])
def test_the_fastest_few_are_the_start_of_all_even_where_they_tie(most):
    assert list(RANKING.options(200).layouts(most).tp) == [1, 4, 8, 2][:most]


def test_a_split_is_an_option_if_it_fits_with_any_sharding():
    grid = search.Grid({"tp": np.array([1, 2, 4])}, sharding=[0, 3], recompute=[0])
    ranking = search.Ranking(grid, np.ones(6), np.array([9.0, 9, 9, 1, 1, 1]))
    assert list(ranking.options(5).splits.tp) == [2, 4]


def test_options_keep_their_order_on_fewer_accelerators():
    assert list(RANKING.options(200).shrunk(4).layouts().tp) == [1, 4, 4, 2]


def test_a_part_empty_round_counts_towards_interleaving():
    assert values(job(devices=6, batch=5), "vpp", tp=1, pp=3, micro_batch=1) == {1, 3}
