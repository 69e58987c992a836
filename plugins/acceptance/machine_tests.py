"""Tests of the rest of the machine: storage, HPL, a node's power and a burn-in."""

import math
from collections.abc import Iterator
from contextlib import suppress

from claimcheck.engine.scenario import Scenario
from claimcheck.engine.trials import Trial
from claimcheck.estimates import draw, failures, machine, storage
from claimcheck.estimates.equipment.spare_parts import STEADY
from claimcheck.estimates.margins import high_end
from claimcheck.estimates.measured import linpack
from claimcheck.estimates.measured.common import REPEAT_ERROR, ranks_per_node
from claimcheck.estimates.workloads import is_rented, job_nodes, main_training
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, show, show_exact
from claimcheck.verdicts import HIGH, BreakEven, Unproven

from ...models import middle, spares
from .launching import AMD, INTEL, NVIDIA, SHORT_TEST, placement, srun, vendor
from .passes import Passes, beyond, blurred, claims_of, hold_to_claim, near_the_median, promised, rounded, warning

IOR_TASKS = 16
"""On each node."""
HPL_BLOCK, HPL_FILL, DOUBLE = 512, 0.85, 8
"""rocHPL's usual panel width, the share of the accelerators' memory that its matrix takes, and bytes to an entry."""
FAILURES_SOUGHT = 10
KEPT_BUSY = 0.9
"""Of a burn-in's node-hours. An idle cluster has no failed jobs."""
LONGEST_BURN_IN, LONGEST_WHEN_RENTED = 28 * d.DAY, 3 * d.DAY
POWER_TEST = 2 * SHORT_TEST
LISTED = "evidence/power.csv  # list it under evidence with its workload"
UNREAD = "power.csv  # for the record, as claimcheck does not read it"
POWER_LOGS = {
    NVIDIA: f"timeout {POWER_TEST:.0f} nvidia-smi --query-gpu=timestamp,index,power.draw --format=csv -l 1 > {LISTED}",
    AMD: f"amd-smi metric --power --csv -w 1 -W {POWER_TEST:.0f} > {UNREAD}",
    INTEL: f"timeout {POWER_TEST:.0f} hl-smi -Q timestamp,index,power.draw -f csv -l 1 > {UNREAD}",
}


def filesystem(scenario: Scenario) -> Iterator[Trial]:
    """Storage that the proposal leaves to somebody else is not the vendor's to pass."""
    if "storage" in scenario.spec.out_of_scope and not scenario.is_written(storage.WRITE):
        return
    workload, passes = main_training(scenario), Passes()
    nodes, rate = job_nodes(scenario, workload), storage.narrowest(scenario, workload)
    passes.add(f"writes of {_storage_pass(scenario, workload, storage.WRITE)}")
    if scenario.is_written(storage.READ):
        passes.add(f"reads of {_storage_pass(scenario, workload, storage.READ)}")
    for claim in claims_of(scenario, ("checkpoint_time",), workload):
        if seconds := promised(claim, upwards=False):
            size = middle(storage.checkpoint_size(scenario, workload))
            need = BreakEven.at("", size / seconds, d.BANDWIDTH, upwards=True).value
            saves = f"which saves {show(size, d.BYTES)} in {show_exact(seconds, d.TIME)}"
            figure = f"writes of {beyond(need, d.BANDWIDTH, True)}, {saves}"
            passes.hold_to(claim, figure, warning(need, rate, d.BANDWIDTH, upwards=True))
    start = srun(scenario, nodes, nodes * IOR_TASKS, needs_accelerators=False)
    past_the_cache = "-C" if nodes > 1 else "--posix.odirect"  # -C has each node read what another wrote
    command = f"{start} ior -w -r {past_the_cache} -e -F -t 4m -b 16g -o SHARED/ior > evidence/ior.log"
    name, where = f"IOR from {counted(nodes, 'node')}", "on the shared filesystem"
    yield Trial(name, command, nodes, where, 2 * SHORT_TEST, str(passes), rate, d.BANDWIDTH, passes.claimed)


def _storage_pass(scenario: Scenario, workload: str, path: str) -> str:
    """The stated rate, unless the job's own links cannot carry it."""
    if scenario.is_written(path) and (stated := scenario.extremes(path)[0]) <= middle(
        storage.links(scenario, workload)
    ):
        return f"{beyond(stated, d.BANDWIDTH, True)} (as {path} states)"
    why = "the nodes' links carry less than is stated" if scenario.is_written(path) else f"{path} is not stated"
    modelled = near_the_median(scenario, storage.narrowest(scenario, workload, path), d.BANDWIDTH, upwards=True)
    return f"{modelled}, since {why}"


def hpl(scenario: Scenario) -> Iterator[Trial]:
    if not any(Topic.LINPACK in claim.topics for claim in scenario.proposal.claims):
        return
    nodes, share, passes = scenario.count("cluster.nodes"), linpack.bounded(scenario), Passes()
    noun = "a share of the FP64 peak of"
    with suppress(Unproven):
        peak = middle(linpack.cluster_peak(scenario))
        noun = f"out of an FP64 peak of {show_exact(peak, d.FLOP_RATE)}, a share of"
        for claim in claims_of(scenario, ("hpl",)):
            hold_to_claim(passes, scenario, claim, "an Rmax of", share * peak, upwards=True)
    for claim in claims_of(scenario, ("dense_benchmark",)):
        hold_to_claim(passes, scenario, claim, noun, share, upwards=True)
    if not passes.claimed:
        passes.add(f"{noun} {near_the_median(scenario, share, d.FRACTION, upwards=True)}")
    passes.add("a residual check that passes")
    name, where = f"HPL on {counted(nodes, 'node')}", placement(scenario, "node", nodes)
    yield Trial(
        name, _hpl_command(scenario, nodes), nodes, where, d.HOUR, str(passes), share, d.FRACTION, passes.claimed
    )


def _hpl_command(scenario: Scenario, nodes: int) -> str:
    ranks = nodes * ranks_per_node(scenario, "node")
    start = srun(scenario, nodes, ranks)
    if vendor(scenario) != AMD:
        return (
            f"{start} xhpl > evidence/hpl.log"
            f"  # a build for the accelerators; in HPL.dat, P × Q is {ranks} and the output device is 6"
        )
    rows = max(p for p in range(1, math.isqrt(ranks) + 1) if ranks % p == 0)
    memory = nodes * scenario.count("node.accelerators") * scenario.extremes(machine.memory_path(scenario, "node"))[0]
    order = math.isqrt(int(HPL_FILL * memory / DOUBLE)) // HPL_BLOCK * HPL_BLOCK
    return (
        f"{start} run_rochpl -P {rows} -Q {ranks // rows} -N {order} --NB {HPL_BLOCK} "
        "&& cp HPL.out evidence/hpl.log  # from rocHPL; the vendor may tune the grid and N"
    )


def power(scenario: Scenario) -> Iterator[Trial]:
    """A tenant neither pays for the power nor can read the meter."""
    if is_rented(scenario):
        return
    watts, command = (
        draw.sustained_node(scenario, "node"),
        "read the node's meter, and state it as node.sustained_power",
    )
    if log := POWER_LOGS.get(vendor(scenario)):
        command = f"{log}; also {command}"
    stated = {
        scenario.extremes(path)[1]: path
        for path in ("node.sustained_power", "node.power_cap")
        if scenario.is_written(path)
    }
    passes = f"{rounded(high_end(watts), d.POWER, upwards=False)} (the most that the review allows for)"
    if stated and min(stated) <= high_end(watts) * (1 + REPEAT_ERROR):
        passes = f"{beyond(min(stated), d.POWER, upwards=False)} (as {stated[min(stated)]} states)"
    name = "a reading of one node's power"
    yield Trial(name, command, 1, "while the workload runs", POWER_TEST, f"at the meter, {passes}", watts, d.POWER)


def burn_in(scenario: Scenario) -> Iterator[Trial]:
    """Long enough to see some failures, and with as many allowed as the proposal's rate gives 19 times in 20."""
    nodes, mtbf = scenario.count("cluster.nodes"), scenario[failures.MTBF]
    longest = LONGEST_WHEN_RENTED if is_rented(scenario) else LONGEST_BURN_IN
    days = math.ceil(min(FAILURES_SOUGHT * middle(mtbf) / nodes, longest) / d.DAY)
    expected = nodes * days * d.DAY / middle(mtbf)
    # -D keeps the attempts that were requeued when a node failed. -T leaves out the time before the burn-in.
    command = f"sacct -a -X -D -T -P -S now-{days}days -o JobID,State,NNodes,Elapsed > evidence/sacct.txt"
    passes = (
        f"at most {counted(round(float(spares.down_at_once(expected, STEADY, HIGH))), 'job')} in NODE_FAIL "
        f"({show(expected, d.NUMBER)} are expected at a node MTBF of {show(middle(mtbf), d.HOURS)}); "
        f"jobs that fill {math.ceil(KEPT_BUSY * nodes * days * d.DAY / d.HOUR):,} node-hours or more"
    )
    name, outcome = f"a burn-in of {counted(days, 'day')}", blurred(mtbf, 2 / math.sqrt(expected))
    yield Trial(name, command, nodes, "all kept busy", days * d.DAY, passes, outcome, d.HOURS)
