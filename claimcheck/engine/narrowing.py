"""Lets measurements that agree with the model narrow the draws that they exercised."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from claimcheck.engine import sampling
from claimcheck.engine.readings import Observation, Reading
from claimcheck.engine.scenario import Scenario

EXERCISED_FROM = 0.1
"""The correlation between a draw and a modelled figure from which a measurement of that figure speaks for the draw."""


def inform(prior: Scenario, readings: Sequence[Reading]) -> Scenario:
    """Without the damaged runs, and with a second scenario in which what is whole in them counts too."""
    scenario = _informed(prior, [reading for reading in readings if not reading.is_partial])
    if any(reading.is_partial for reading in readings):
        return replace(scenario, with_damaged_runs=_informed(prior, readings))
    return scenario


def _informed(prior: Scenario, readings: Sequence[Reading]) -> Scenario:
    """With the measured inputs, and the narrowed draws. Of two measurements of one input, the lower counts."""
    measured = sorted(
        (item for reading in readings for item in reading.inputs.values()), key=lambda item: item.median, reverse=True
    )
    scenario = prior.informed({item.path: item for item in measured}, readings)
    agreeing = [
        observation for reading in readings if reading.state == "agrees" for observation in reading.observations
    ]
    # A file that is there twice is not twice as sure, and the order of their names changes nothing.
    by_value = {observation.value: observation for observation in agreeing}
    for number, value in enumerate(sorted(by_value)):
        scenario = _narrow(scenario, by_value[value], number)
    return scenario


def _narrow(scenario: Scenario, observation: Observation, number: int) -> Scenario:
    """An ensemble Kalman update of the normal scores z, for a modelled logarithm y and a measured one m:

    z ← z + cov(z, y) / (var(y) + σ²) · (m + σε − y)
    """
    scenario = scenario.fork()
    modelled = np.log(observation.predict(scenario))
    if not np.ptp(modelled):
        return scenario
    surprise = np.log(observation.value) + observation.error * sampling.normal(f"measurement {number}") - modelled
    draws = {}
    for name, scores in scenario.scores(scenario.reads).items():
        covariance = np.cov(scores, modelled)
        if abs(covariance[0, 1]) >= EXERCISED_FROM * np.sqrt(covariance[0, 0] * covariance[1, 1]):
            draws[name] = scores + covariance[0, 1] / (covariance[1, 1] + observation.error**2) * surprise
    return scenario.redrawn(draws)
