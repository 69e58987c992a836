"""Storage and checkpoints."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from claimcheck.estimates import failures, storage
from claimcheck.estimates.storage import WRITE
from claimcheck.estimates.workloads import to_get
from claimcheck.exploring.design import Design
from claimcheck.exploring.options import Lever, Option
from claimcheck.review import Result
from claimcheck.topics import Topic
from claimcheck.units import dimensions as d
from claimcheck.units.show import listed, show
from claimcheck.verdicts import Unproven

from ...models import middle
from . import advised
from .figures import rounded

SAVE_TIMES = (60.0, 15.0)
"""Seconds, for which storage is tried."""


def _checkpoint_options(design: Design, faults: list[Result]) -> Iterator[Option]:
    """Each way of saving, at its own best interval where the interval is at fault."""
    yield from advised.options(design, faults)
    with suppress(Unproven):
        scenario, workload = design.scenario, faults[0].workload or ""
        path = f"workloads.{workload}.checkpoint"
        size = float(np.quantile(storage.checkpoint_size(scenario, workload), 0.99))
        ways: list[tuple[str, dict[str, Any]]] = [("", {}), ("save asynchronously", {f"{path}.mode": "asynchronous"})]
        stated = [scenario.extremes(f"{path}.write_time")[0]] if f"{path}.write_time" in scenario else []
        for seconds in (*stated, *(s for s in SAVE_TIMES if s < min(stated, default=np.inf))):
            rate = rounded(size / seconds, d.BANDWIDTH)
            quicker = {f"{path}.write_time": show(seconds, d.TIME)} if stated and seconds < stated[0] else {}
            is_faster = not scenario.is_written(WRITE) or size / seconds > scenario.median(WRITE)
            ways.append(
                (
                    f"{to_get(scenario)} {rate} of sustained writes"
                    if is_faster
                    else f"save within {show(seconds, d.TIME)}",
                    quicker | ({WRITE: rate} if is_faster else {}),
                )
            )
        for words, edits in ways:
            if edits:
                yield Option(_title([words]), edits)
            interval = show(middle(failures.budget(design.change(edits).scenario, workload).best_interval), d.TIME)
            if any(Topic.GOODPUT in fault.topics for fault in faults):
                yield Option(
                    _title([words, f"checkpoint {workload} every {interval}"]), edits | {f"{path}.interval": interval}
                )


def _title(words: list[str]) -> str:
    title = listed([word for word in words if word])
    return title[0].upper() + title[1:]


LEVERS: tuple[Lever, ...] = (
    Lever("checkpoints and storage", (Topic.GOODPUT, Topic.WRITES), _checkpoint_options),
    Lever("reads", (Topic.WRITES,), advised.options),
)
