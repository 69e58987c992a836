"""What each layer of the cluster needs, line by line. A line's price is looked up only when it is asked for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from claimcheck.engine.scenario import Scenario
from claimcheck.estimates import storage as saving
from claimcheck.estimates.draw import REFERENCE_SPEED
from claimcheck.estimates.equipment import cabling, fabrics, prices, racks, spare_parts
from claimcheck.estimates.equipment.services import Net, services
from claimcheck.estimates.workloads import accelerators, node_of, size_of
from claimcheck.models import Real, ceiling, middle
from claimcheck.models.dragonfly import Dragonfly
from claimcheck.models.fabric import Clos
from claimcheck.units import dimensions as d
from claimcheck.units.show import counted, show, show_exact

TERABYTE = 1e12


@dataclass(frozen=True)
class BillLine:
    component: str
    count: Real
    sized_from: str
    price: Callable[[], Real] | None = None
    """Of one. None for what is counted, and bought as part of another line."""
    pool: str = ""
    layer: str = ""

    @property
    def cost(self) -> Real:
        return self.count * self.price() if self.price and np.any(self.count) else 0.0


def compute(scenario: Scenario, pool: str) -> Iterator[BillLine]:
    node, nodes = node_of(pool), scenario[size_of(pool)]
    yield BillLine("nodes", nodes, size_of(pool), partial(prices.node, scenario, pool))
    each = scenario.count(f"{node}.accelerators")
    yield BillLine("accelerators", accelerators(scenario, pool), f"{each} in a node, and in its price")
    if fabrics.is_wired(scenario, pool):
        count, speed = np.round(scenario[f"{node}.nics.count"]), scenario[f"{node}.nics.speed"]
        supplied = scenario.input(f"{node}.nics.count").origin == "catalog" and not any(
            f"{node}.nics.{key}" in scenario.overrides for key in ("count", "speed")
        )
        fitted = f"{middle(count):g} × {show_exact(middle(speed), d.LINK_RATE)} in a node"
        price = None if supplied else partial(prices.adapter, scenario, speed)
        yield BillLine("adapters", nodes * count, f"{fitted}, and in its price" if supplied else fitted, price)


def housing(scenario: Scenario, pool: str) -> Iterator[BillLine]:
    rack = racks.racks(scenario, pool)
    density = f"{counted(rack.nodes_each, 'node')} in each"
    if not rack.is_known:
        density += f", which is what fits: {rack.path} is not given"
    if racks.is_rack_scale(scenario, pool):
        yield BillLine("compute_racks", rack.count, f"{density}, in the nodes' price")
    else:
        yield BillLine("compute_racks", rack.count, density, _listed(scenario, "racks"))
    if racks.method(scenario, pool) == "rear_door":
        yield BillLine("rear_doors", rack.count, "one on each compute rack", _listed(scenario, "rear_doors"))


def switching(scenario: Scenario, pool: str) -> Iterator[BillLine]:
    if not fabrics.heads(scenario, [pool]):
        return
    built, typical = fabrics.fabric(scenario, pool), fabrics.fabric(scenario.at_medians(), pool).shape
    leaves, spines, cores = built.switches
    planes = f", in {built.planes} planes" if built.planes > 1 else ""
    each = "one for each adapter" + " of all pools" * (len(fabrics.members(scenario, pool)) > 1)
    if isinstance(built.shape, Dragonfly):
        assert isinstance(typical, Dragonfly)
        held = f"{typical.group_switches:g} in each group, with {typical.down:g} ports down{planes}"
        yield BillLine("groups", built.shape.groups, f"{typical.group_endpoints:g} adapters in each")
        yield BillLine("group_switches", leaves, held, partial(prices.switch, scenario))
        yield BillLine("node_links", built.adapters, each)
        local = f"{typical.local_width:g} between each two switches of a group"
        yield BillLine("local_links", built.shape.local_links, local)
        yield BillLine("global_links", built.shape.global_links, f"{typical.pair_links:g} between each two groups")
        return
    assert isinstance(typical, Clos)
    core_basis = f"the spines' uplinks, on {typical.spine_radix:g} ports each"
    pod_ratio = show_exact(float(typical.pod_ratio), d.RATIO)

    def larger_switch() -> Real:
        return prices.switch(scenario) * built.clos.spine_radix / built.clos.radix

    yield BillLine("leaf_switches", leaves, _leaf_basis(typical) + planes, partial(prices.switch, scenario))
    yield BillLine("spine_switches", spines, _spine_basis(typical) + planes, larger_switch)
    yield BillLine("core_switches", cores, core_basis + planes, larger_switch)
    yield BillLine("node_links", built.adapters, each)
    yield BillLine("leaf_spine_links", built.clos.leaf_spine_links, f"{typical.up:g} from each leaf")
    yield BillLine("spine_core_links", built.clos.spine_core_links, f"the leaves' uplinks at {pod_ratio}")


def optics(scenario: Scenario, pool: str) -> Iterator[BillLine]:
    if not fabrics.heads(scenario, [pool]):
        return
    built = fabrics.fabric(scenario, pool)
    in_switches, in_nodes = cabling.modules(scenario, pool)
    modules = (
        ("switch_modules", in_switches, cabling.module_speed(scenario)),
        ("node_modules", in_nodes, built.speed * scenario.get(f"{node_of(pool)}.nics_per_cage", 1.0)),
    )
    for component, count, speed in modules:
        basis = f"one of {show_exact(middle(speed), d.LINK_RATE)} in each cage that holds a fibre"
        yield BillLine(component, count, basis, partial(prices.module, scenario, speed))
    cables = {"fibres": cabling.optical_links(scenario, pool)}
    for name in dict.fromkeys(cabling.CABLES.values()):
        cables[name] = cabling.links_on(scenario, pool, (m for m, line in cabling.CABLES.items() if line == name))
    for name, links in cables.items():
        yield BillLine(name, np.round(built.planes * sum(links.values())), "the cable map", _listed(scenario, name))


def storage(scenario: Scenario, served: tuple[str, ...]) -> Iterator[BillLine]:
    around = services(scenario, served)
    given = [path for path in (saving.WRITE, saving.READ, "storage.capacity") if scenario.is_written(path)]
    basis = ", ".join(given) or "the vendors' advice for this many nodes: no bandwidth is given"
    yield BillLine("storage_servers", around.storage_servers, basis, _listed(scenario, "storage_servers"))
    yield from _network(scenario, "storage", around.storage, "the nodes' storage ports and two on each server, at 1:1")
    price = partial(prices.module, scenario, REFERENCE_SPEED)
    yield BillLine("storage_modules", 2 * around.storage.links, "both ends of each storage link", price)


def drives(scenario: Scenario, served: tuple[str, ...]) -> Iterator[BillLine]:
    if np.any(services(scenario, served).storage_servers):
        stated = "storage.capacity" in scenario
        size = scenario["storage.capacity"] if stated else saving.capacity_needed(scenario)
        basis = "storage.capacity" if stated else "the workloads' datasets and checkpoints"
        yield BillLine("storage_terabytes", ceiling(size / TERABYTE), basis, _listed(scenario, "storage_drives"))


def management(scenario: Scenario, served: tuple[str, ...]) -> Iterator[BillLine]:
    around, stated = services(scenario, served), "management.dedicated_nodes"
    basis = stated if stated in scenario else "login, provisioning and metrics, for this many nodes"
    yield BillLine("management_servers", around.managers, basis, _listed(scenario, "management_servers"))
    yield from _network(scenario, "in_band", around.in_band, "a port for each node and server, at 3:1")
    yield BillLine("out_of_band_endpoints", around.out_of_band.endpoints, "each node, server, switch, PDU and CDU")
    yield from _network(scenario, "out_of_band", around.out_of_band, "a port for each endpoint")


def facility(scenario: Scenario, served: tuple[str, ...]) -> Iterator[BillLine]:
    around = services(scenario, served)
    basis = "the draw of switches, storage and management"
    yield BillLine("service_racks", around.racks, basis, _listed(scenario, "racks"))
    feeds = "facility.feeds" if "facility.feeds" in scenario else "two feeds"
    yield BillLine("pdus", around.pdus, f"one in each rack for each of {feeds}", _listed(scenario, "pdus"))
    heat = show(middle(sum(racks.water_heat(scenario, pool) for pool in served)), d.POWER)
    basis = "facility.cdus" if "facility.cdus.count" in scenario else f"{heat} into water, and one to spare"
    yield BillLine("cdus", around.cdus, basis, partial(prices.cdu, scenario))


def spare_nodes(scenario: Scenario, served: tuple[str, ...]) -> Iterator[BillLine]:
    """Spare nodes are bought only if the proposal says so, since idle ones may stand in."""
    for pool in (pool for pool in served if spare_parts.spares_path(pool) in scenario):
        path = spare_parts.spares_path(pool)
        yield BillLine("spare_nodes", scenario[path], path, partial(prices.node, scenario, pool), pool)


def spares(scenario: Scenario, served: tuple[str, ...]) -> Iterator[BillLine]:
    yield from spare_nodes(scenario, served)
    priced: dict[str, Callable[[], Real]] = {
        "transceivers": lambda: prices.module(scenario, cabling.module_speed(scenario)),
        "cables": _listed(scenario, "fibres"),
        "switches": partial(prices.switch, scenario),
    }
    for key, need in spare_parts.parts(scenario).items():
        stated = f"spares.{key}" in scenario
        basis = f"spares.{key}" if stated else "what fails before it is restocked, at the 99th percentile"
        yield BillLine(f"spare_{key}", scenario[f"spares.{key}"] if stated else need, basis, priced[key])


class Layer(NamedTuple):
    name: str
    components: tuple[str, ...] = ()
    """Those that a claim may count."""


_SWITCHED = ("leaf_switches", "spine_switches", "core_switches", "node_links", "leaf_spine_links", "spine_core_links")
IN_GROUPS = ("groups", "group_switches", "local_links", "global_links")
"""What only a dragonfly has."""
POOL_LAYERS: dict[Callable[[Scenario, str], Iterator[BillLine]], Layer] = {
    compute: Layer("Compute", ("nodes", "accelerators", "adapters")),
    housing: Layer("Compute", ("compute_racks", "rear_doors")),
    switching: Layer("Compute fabric", _SWITCHED + IN_GROUPS),
    optics: Layer("Optics and cables", ("switch_modules", "node_modules", "fibres", "copper_cables", "active_cables")),
}
SHARED_LAYERS: dict[Callable[[Scenario, tuple[str, ...]], Iterator[BillLine]], Layer] = {
    storage: Layer("Storage", ("storage_servers", "storage_switches")),
    drives: Layer("Storage"),
    management: Layer(
        "Management", ("management_servers", "in_band_switches", "out_of_band_switches", "out_of_band_endpoints")
    ),
    facility: Layer("Power and cooling", ("service_racks", "pdus", "cdus")),
    spares: Layer("Spares"),
}
COMPONENTS = tuple(name for layer in (*POOL_LAYERS.values(), *SHARED_LAYERS.values()) for name in layer.components)


def _listed(scenario: Scenario, name: str) -> Callable[[], Real]:
    return partial(prices.listed, scenario, name)


def _network(scenario: Scenario, name: str, net: Net, basis: str) -> Iterator[BillLine]:
    ports = f"{middle(net.endpoints):,.0f} ports: {basis}"
    yield BillLine(f"{name}_switches", net.switches, ports, _listed(scenario, f"{name}_switches"))
    cable = {"storage": "fibres", "in_band": "active_cables", "out_of_band": "patch_cables"}[name]
    yield BillLine(f"{name}_links", net.links, "endpoints and uplinks", _listed(scenario, cable))


def _leaf_basis(clos: Clos) -> str:
    if not clos.has_spine:
        return "one holds every link"
    groups = counted(int(ceiling(clos.nodes / clos.group_nodes)), "group")
    return f"{groups} of {clos.group_nodes:g} nodes × {clos.rails:g}, each {clos.down:g} down and {clos.up:g} up"


def _spine_basis(clos: Clos) -> str:
    if clos.has_core:
        return f"{clos.spine_down:g} of {clos.spine_radix:g} ports face the leaves"
    if clos.spines == clos.given_spines:
        return "fabric.spines"
    return f"the fewest of {clos.spine_radix:g} ports that take an equal share of each leaf's uplinks"
