"""What was worked out before the evidence was weighed is kept only where the evidence cannot change it."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtr
from support import reviewer

from claimcheck.engine import sampling
from claimcheck.engine.readings import Reading
from claimcheck.engine.scenario import derived
from claimcheck.units.dimensions import NUMBER, Quantity

RANGE = "assumptions.scatter"
READING = Reading("agrees", "It agrees.")


@derived
def scatter(scenario):
    return [scenario[RANGE]]


@derived
def readings(scenario):
    return scenario.readings


@pytest.fixture
def prior():
    return reviewer().scenario


def test_an_answer_that_reads_no_evidence_is_kept(prior):
    before = scatter(prior)
    assert scatter(prior.informed({}, [READING])) is before


def test_an_answer_that_reads_the_evidence_is_worked_out_again(prior):
    assert readings(prior) == ()
    assert readings(prior.informed({}, [READING])) == (READING,)


def test_a_measured_input_takes_the_place_of_the_one_that_was_read(prior):
    scatter(prior)
    measured = replace(prior.input(RANGE), value=Quantity(0.25, 0.25, NUMBER))
    assert scatter(prior.informed({RANGE: measured}, [READING])) == [0.25]


def test_other_draws_change_the_samples_and_keep_the_medians(prior):
    typical, _ = scatter(prior.at_medians()), scatter(prior)
    after = prior.redrawn({RANGE: np.zeros(sampling.SAMPLES)})
    assert scatter(after)[0] == pytest.approx(typical[0])
    assert scatter(after.at_medians()) is typical


def test_scores_stand_for_their_normal_quantiles_of_a_range():
    scores = np.linspace(-6, 6, 25)
    assert sampling.spread_over(Quantity(2, 200, NUMBER), scores) == pytest.approx(2 * 100 ** ndtr(scores), rel=1e-12)
