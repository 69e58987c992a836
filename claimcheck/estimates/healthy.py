"""What a healthy machine is published to reach, for the pass of a test that no claim gives a figure."""

from dataclasses import replace

from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import machine
from claimcheck.estimates.benchmark import Collective
from claimcheck.models import collectives, middle

GIBIBYTE = 2**30
HEALTHY_SCALE_UP = {"switched": "assumptions.healthy_switched_share", "full_mesh": "assumptions.healthy_mesh_share"}
HEALTHY_ADAPTERS = {
    **dict.fromkeys(("infiniband", "roce", "efa"), "assumptions.healthy_rdma_share"),
    "slingshot": "assumptions.healthy_slingshot_share",
}


def healthy_bandwidth(scenario: Scenario, test: Collective) -> float | None:
    """Of a large all-reduce in a ring, with each link at its published share. None where no share is published."""
    typical = scenario.at_medians()
    inside = HEALTHY_SCALE_UP.get(typical.word("node.scale_up.topology"))
    if test.op != "all_reduce" or middle(test.size) < GIBIBYTE or not inside:
        return None
    wires, real = machine.wires(typical, "", test.nodes), machine.network(typical, "", test.nodes)
    gain = min(float(real.reduction_gain), typical.extremes("assumptions.switch_reduction_gain")[0])
    links = replace(wires, scale_up=wires.scale_up * typical[inside], reduction_gain=gain)
    if test.tier:
        if not (outside := HEALTHY_ADAPTERS.get(typical.word("fabric.transport"))):
            return None
        links = replace(links, nic=wires.nic * typical[outside], pair_rings=1.0, ring_width=real.ring_width)
    return float(collectives.bus_bandwidth(test.op, collectives.place(links, test.accelerators), middle(test.size)))
