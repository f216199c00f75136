"""How much of a load only one thread can do at a time, which bounds its speed on many cores."""

import os
import subprocess
from functools import partial
from statistics import median

import inputs
from measure import PATIENCE, RUNS, Failure, Figure, warm

ORDERED = os.environ.get("ORDERED") or "build/tests/bench/ordered"
JOBS = 32
MOST_PERCENT = 4

TRACES = {
    "Paraver": inputs.paraver,
    "Paje, SimGrid": inputs.simgrid,
    "Paje, StarPU": inputs.starpu,
    "Paje, new names": inputs.paje_new_names,
    "MPICH": inputs.mpich,
    "MPICH, 1,000 files": inputs.mpich_files,
    "FRSS": inputs.memory_log,
    "GPU-Qin": inputs.campaign,
    "NVBitFI": inputs.injections,
}


def measured(path):
    """The load's seconds of work, and the percentage of each kind of stage."""
    command = [ORDERED, str(JOBS), path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    if done.returncode:
        raise Failure(f"{ORDERED}: status {done.returncode} {done.stderr.strip()}")
    rows = (line.split("\t") for line in done.stdout.splitlines())
    return {name: float(value) for name, value in rows}


def slowest_stage(make):
    path = make()
    runs = [measured(path if path.is_dir() else warm(path)) for _ in range(RUNS)]
    shares = {name: median(run[name] for run in runs) for name in runs[0]}
    seconds = shares.pop("seconds")
    stages = ", ".join(f"{name} {share:.1f}" for name, share in shares.items())
    detail = f"of {seconds:.3g} s with {JOBS} jobs: {stages}"
    yield Figure("slowest ordered stage", max(shares.values()), "%", detail, MOST_PERCENT)


ROWS = [(f"ordered {name}", partial(slowest_stage, make)) for name, make in TRACES.items()]
