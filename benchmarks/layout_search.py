"""The layout search's rate over llm-analysis's, on one core and in one run, and its memory on a large job.

Run it with `make benchmark`. It exits 1 if a target is missed.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from claimcheck.engine.reviewer import Reviewer
from claimcheck.estimates import layouts
from claimcheck.models.search import Ranking
from claimcheck.plugins.loading import builtin_hooks
from claimcheck.review import Settings

LEAST_RATIO = 100
MOST_BYTES = 1e9
ROUNDS = 7
SEQUENCE_LENGTH = 8192
PROPOSAL = """
format: 1
name: Benchmark
cluster: {{nodes: {nodes}}}
node: {{system: dgx-h100}}
workloads:
  job: {{model: {model}, nodes: {nodes}, sequence_length: {length}, global_batch: {batch}}}
"""
LLAMA_3_70B = {"num_layers": 80, "n_head": 64, "hidden_dim": 8192, "vocab_size": 128256, "num_key_value_heads": 8}


def search(model: str, nodes: int, batch: int) -> tuple[Ranking, float]:
    """Every layout, and the seconds to list them and compute the time and memory of each."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "proposal.yaml")
        file.write_text(PROPOSAL.format(model=model, nodes=nodes, length=SEQUENCE_LENGTH, batch=batch))
        scenario = Reviewer(file, builtin_hooks(), Settings()).scenario
    assert scenario is not None
    start = time.perf_counter()
    ranking = layouts.ranking(scenario.at_medians(), "job", nodes, ())
    return ranking, time.perf_counter() - start


def rival_rate(python: str, ranking: Ranking, devices: int, batch: int) -> float:
    """On those of the same layouts that it can describe."""
    columns = ranking.grid.columns()
    plain = (columns["cp"] == 1) & (columns["vpp"] == 1)
    rows = zip(
        *(columns[key][plain].tolist() for key in ("tp", "pp", "micro_batch", "sharding", "recompute")), strict=True
    )
    task = {
        "model": LLAMA_3_70B | {"expansion_ratio": 3.5, "max_seq_len": SEQUENCE_LENGTH},
        "devices": devices,
        "global_batch": batch,
        "sequence_length": SEQUENCE_LENGTH,
        "layouts": list(rows),
    }
    script = Path(__file__).with_name("rival_layouts.py")
    return float(
        subprocess.run([python, script], input=json.dumps(task), capture_output=True, text=True, check=True).stdout
    )


def main(rival_python: str) -> bool:
    nodes, batch, ours, theirs = 128, 4096, [], []
    for _ in range(ROUNDS):
        ranking, seconds = search("llama-3-70b", nodes, batch)
        ours.append(len(ranking) / seconds)
        theirs.append(rival_rate(rival_python, ranking, 8 * nodes, batch))
    ratio = statistics.median(a / b for a, b in zip(ours, theirs, strict=True))
    print(f"Llama 3 70B on {8 * nodes:,} accelerators, {len(ranking):,} layouts, median of {ROUNDS} rounds:")
    print(f"  {statistics.median(ours):,.0f} a second, against {statistics.median(theirs):,.0f}: {ratio:.0f} times")
    ranking, seconds = search("deepseek-v3", 2048, 65536)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"DeepSeek-V3 on 16,384 accelerators, {len(ranking):,} layouts:")
    print(f"  {len(ranking) / seconds:,.0f} a second; the whole process peaks at {peak / 1e6:.0f} MB")
    return ratio >= LEAST_RATIO and peak < MOST_BYTES


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
