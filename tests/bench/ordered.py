"""How much of a load only one thread can do at a time, which bounds its speed on many cores."""

import os
import subprocess
from functools import partial
from statistics import median

import archives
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
    "OTF2, 16 ranks": partial(archives.ring, 16),
    "OTF2, 2,048 ranks": partial(archives.ring, 2048),
    "Chrome JSON, PyTorch": inputs.chrome_one_rank,
    "Chrome JSON, PyTorch on 8 ranks": inputs.chrome_ranks,
    "Chrome JSON, Python calls": inputs.chrome_calls,
    "MPICH": inputs.mpich,
    "MPICH, 1,000 files": inputs.mpich_files,
    "FRSS": inputs.memory_log,
    "GPU-Qin": inputs.campaign,
    "NVBitFI": inputs.injections,
}


def run(path, jobs):
    done = subprocess.run([ORDERED, str(jobs), path], capture_output=True, text=True, timeout=PATIENCE)
    if done.returncode:
        raise Failure(f"{ORDERED}: status {done.returncode} {done.stderr.strip()}")
    rows = (line.split("\t") for line in done.stdout.splitlines())
    return {name: float(value) for name, value in rows}


def percentages(path):
    """Many threads on few cores evict one another's caches, which would swell the whole and so
    flatter every stage. The whole is therefore what one thread needs, if that is less."""
    stages = run(path, JOBS)
    whole = min(stages.pop("all"), run(path, 1)["all"])
    return {name: 100 * seconds / whole for name, seconds in stages.items()}


def slowest_stage(make):
    path = make()
    runs = [percentages(path if path.is_dir() else warm(path)) for _ in range(RUNS)]
    shares = {name: median(shares[name] for shares in runs) for name in runs[0]}
    detail = f"{JOBS} jobs: " + ", ".join(f"{name} {share:.1f}" for name, share in shares.items())
    yield Figure("slowest ordered stage", max(shares.values()), "%", detail, MOST_PERCENT)


ROWS = [(f"ordered {name}", partial(slowest_stage, make)) for name, make in TRACES.items()]
