"""A scaling test that was typed in, set against the model.

Where the two disagree the model is not recalibrated. The claim is judged a second time, as if the test were right.
"""

from dataclasses import dataclass, replace

import numpy as np

from claimcheck.engine import citations
from claimcheck.engine.readings import Reading
from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import reach, training
from claimcheck.estimates.measured.steps import TOPICS
from claimcheck.estimates.training import Run
from claimcheck.estimates.workloads import main_training, node_path
from claimcheck.models import Real, larger, middle, select, smaller
from claimcheck.topics import Topic
from claimcheck.units.dimensions import FRACTION
from claimcheck.units.show import percent
from claimcheck.verdicts import HIGH, LOW, Bound, Estimate, Judgement

MEASUREMENT_ERROR = 0.03
"""Of an efficiency: what two runs of one test may differ by."""
NEAR = 0.1
"""To the median. Further off, a test that a wide interval happens to hold is not borne out by the model."""
LEAST_WAITING = 1e-3
"""The share of a step that a test is taken to wait for the network, over what its baseline does."""


@dataclass(frozen=True)
class ScalingTest:
    name: str
    measured: Real
    run: Run
    baseline: Run | None

    @property
    def modelled(self) -> Real:
        return self.run.device_rate / self.baseline.device_rate if self.baseline else self.run.efficiency

    @property
    def agrees(self) -> bool:
        return self._is_possible and abs(middle(self.measured) - middle(self.modelled)) <= NEAR

    @property
    def reading(self) -> Reading:
        modelled = Estimate.of(self.modelled, FRACTION)
        what = f"The test {self.name} gave {percent(middle(self.measured))} where this model gives"
        fix = f"Check that {self.name} ran this model and layout."
        if not self.agrees and self._is_possible:
            return Reading("silent", f"{what} {modelled}, which neither bears it out nor rules it out.", fix, self.name)
        return Reading("agrees" if self.agrees else "disagrees", f"{what} {percent(modelled.median)}.", fix, self.name)

    @property
    def _is_possible(self) -> bool:
        low, high = np.quantile(self.modelled, [LOW, HIGH])
        return bool(low - MEASUREMENT_ERROR <= np.median(self.measured) <= high + MEASUREMENT_ERROR)

    def slowdown(self, run: Run) -> Real:
        """The run's throughput if the test is right, over the model's figure for it.

        All waiting for the network is scaled by the one factor that would make the model match the test. A test that
        did worse than the model may have lost its time to something else, so that loss is carried over at least.
        """
        at_test, at_baseline = _waiting(self.run), _waiting(self.baseline) if self.baseline else 0.0
        without_network = self.modelled * (1 + at_test) / (1 + at_baseline)
        kept = smaller(self.measured / without_network, 1.0)
        factor = (1 - kept) / larger(kept * at_test - at_baseline, LEAST_WAITING)
        rescaled = (1 + _waiting(run)) / (1 + factor * _waiting(run))
        carried = self.measured / self.modelled if run.nodes >= self.run.nodes else 1.0
        return select(self.measured < self.modelled, smaller(rescaled, carried), rescaled)


def weigh(scenario: Scenario, name: str) -> Reading:
    """It is the author's statement, so it narrows nothing and covers nothing."""
    written = scenario.spec.evidence[name]
    scenario.choice(f"evidence.{name}.kind")  # unproven if it is `other`
    nodes, workload = scenario.count(f"evidence.{name}.nodes"), written.workload or main_training(scenario)
    about = _test(scenario, name, training.run(scenario, workload)).reading
    tier = reach.tier(scenario, node_path(scenario, workload), nodes, written.leaves)
    return replace(about, bears_on=(*TOPICS, Topic.COLLECTIVE), nodes=nodes, tier=tier, workload=written.workload or "")


def scaling_tests(scenario: Scenario, names: tuple[str, ...], run: Run) -> list[ScalingTest]:
    """Those of the named tests that ran this workload, or do not say which they ran."""
    entries = {name: scenario.spec.evidence[name] for name in names}
    return [
        _test(scenario, name, run)
        for name, entry in entries.items()
        if entry.efficiency and entry.nodes and entry.workload in (None, run.workload)
    ]


def under_both_readings(judgement: Judgement, bound: Bound, test: ScalingTest, second: Real) -> Judgement:
    """`second` is the claim's value if the test is right."""
    if test.agrees or judgement.value is None or judgement.measured_by:
        return judgement
    figure = Estimate.of(second, judgement.value.dimension).brief
    return citations.under_both_readings(judgement, test.reading, bound.test(second), figure)


def _test(scenario: Scenario, name: str, run: Run) -> ScalingTest:
    written = scenario.spec.evidence[name]
    scenario.choice(f"evidence.{name}.kind")  # unproven if it is `other`

    def on(nodes: int) -> Run:
        return _placed(run.resized(scenario, nodes, weak=written.scaling != "strong"), written.leaves)

    test = on(scenario.count(f"evidence.{name}.nodes"))
    baseline = on(written.baseline_nodes) if written.baseline_nodes else None
    return ScalingTest(name, scenario[f"evidence.{name}.efficiency"], test, baseline)


def _placed(run: Run, leaves: int | None) -> Run:
    """A test that says how many leaves it ran under was not scattered by the scheduler."""
    if leaves is None:
        return run
    network = replace(run.network, scatter=0.0)
    if leaves == 1:
        network = replace(network, leaf_nodes=larger(network.leaf_nodes, run.nodes))
    return replace(run, network=network)


def _waiting(run: Run) -> Real:
    """Time spent waiting for the network, over the rest of the step."""
    return 1 / run.efficiency - 1
