"""What comes with claimcheck, offered through the hooks that a site uses. A site's own answers come first.

What only some runs need is imported by the hook that offers it.
"""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from pluggy import HookimplMarker

from claimcheck.catalog import CatalogEntry, Default, shipped
from claimcheck.checks import Check
from claimcheck.estimates.caveats import caveats
from claimcheck.estimates.equipment.bill import purchase_price
from claimcheck.estimates.measured.weighing import readings
from claimcheck.evidence.reading import Reader
from claimcheck.kinds import ClaimKind
from claimcheck.review import Reporter

from . import readers
from .acceptance.pass_marks import pass_marks
from .acceptance.plan import trials
from .memo import summarize

if TYPE_CHECKING:
    from claimcheck.exploring.design import Design
    from claimcheck.exploring.options import Lever

last = HookimplMarker("pytest")(trylast=True)

pytest_claimcheck_readings = last(readings)
pytest_claimcheck_trials = last(trials)
pytest_claimcheck_caveats = last(caveats)
pytest_claimcheck_pass_marks = last(pass_marks)
pytest_claimcheck_price = last(purchase_price)
pytest_claimcheck_summary = last(summarize)


@last
def pytest_claimcheck_checks() -> Iterable[Check]:
    return [item for item in _defined("claimcheck.claims") if isinstance(item, Check)]


@last
def pytest_claimcheck_claim_kinds() -> Iterable[ClaimKind]:
    return [item for item in _defined("claimcheck.claims") if isinstance(item, ClaimKind)]


@last
def pytest_claimcheck_catalog() -> Iterable[CatalogEntry]:
    return shipped.entries()


@last
def pytest_claimcheck_defaults() -> Iterable[Default]:
    return shipped.defaults()


@last
def pytest_claimcheck_evidence_readers() -> Iterable[Reader]:
    subjects = iter_modules(readers.__path__, f"{readers.__name__}.")
    return [item for subject in subjects for item in _defined(subject.name) if isinstance(item, Reader)]


@last
def pytest_claimcheck_reporters() -> Iterable[Reporter]:
    from .reporters.formats import REPORTERS

    return REPORTERS


@last
def pytest_claimcheck_fixes(design: "Design") -> Iterable["Lever"]:
    from .fixes import levers

    return levers(design)


@cache
def _defined(package: str) -> tuple[object, ...]:
    """Everything at the top level of the modules of a package, and in their tuples."""
    names = sorted(module.name for module in iter_modules(import_module(package).__path__) if not module.ispkg)
    values = [value for name in names for value in vars(import_module(f"{package}.{name}")).values()]
    return tuple(item for value in values for item in (value if isinstance(value, tuple) else (value,)))
