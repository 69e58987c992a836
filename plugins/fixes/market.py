"""What a change costs."""

from contextlib import suppress

from claimcheck.engine.scenario import Scenario
from claimcheck.estimates.equipment import bill, schedule
from claimcheck.estimates.storage import READ, WRITE
from claimcheck.estimates.workloads import bought_pools, is_rented, node_of, pools, size_of
from claimcheck.exploring.design import Design
from claimcheck.exploring.options import Market
from claimcheck.units.dimensions import HOUR, YEAR
from claimcheck.verdicts import Unproven

from ...models import middle

NODE_PARTS = ("nics", "storage_nics", "host_link", "host_memory", "local_storage", "accelerator", "scale_up")
SHARED_PARTS = ("fabric.", WRITE, READ, "storage.capacity")


def _price(scenario: Scenario) -> float | None:
    with suppress(Unproven):
        return middle(bill.total(scenario.at_medians()))
    return None


def _extra(before: Design, after: Design) -> float:
    """Storage that nobody had sized was priced on a guess, so stating less than that guess saves nothing."""
    old, new = before.scenario, after.scenario
    sized = {path: new.median(path) for path in (WRITE, READ) if new.is_written(path) and not old.is_written(path)}
    start, same_storage, end = map(_price, (old, old.vary(sized), new))
    return 0.0 if start is None or same_storage is None or end is None else end - min(start, same_storage)


def _needs_quote(before: Design, after: Design) -> bool:
    """An hourly rate is that of one type of instance, and the bill leaves out an installed base."""
    old, new = before.scenario, after.scenario
    is_known = _price(old) is not None and _price(new) is not None
    unpriced = [*SHARED_PARTS] if is_rented(old) or not is_known else []
    for pool in pools(old):
        is_billed = is_known and pool in bought_pools(old)
        unpriced += [] if is_billed else [size_of(pool)]
        unpriced += [] if is_billed and not is_rented(old) else [f"{node_of(pool)}.{part}" for part in NODE_PARTS]
    moved = old.proposal.differences(new.proposal) & new.proposal.inputs.keys()
    return any(path.startswith(tuple(unpriced)) and new.proposal.inputs[path].is_own for path in moved)


def _output(design: Design) -> float:
    with suppress(Unproven):
        return middle(schedule.hourly_value(design.scenario.at_medians(), pools(design.scenario))) * YEAR / HOUR
    return 0.0


def _years(design: Design) -> float:
    has_term = is_rented(design.scenario) and "cluster.term" in design.scenario
    return design.scenario.median("cluster.term" if has_term else "assumptions.service_life") / YEAR


MARKET = Market(_extra, _needs_quote, _output, _years)
