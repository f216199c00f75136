"""Writes heat/, an OTF2 archive as Score-P would record it for a solver on 4 ranks of 2 threads.

Rank 1 has twice the work in `relax`. Times are microseconds, and the archive counts cycles.
"""

import random
import shutil
import sys
from pathlib import Path

DATA = Path(__file__).resolve().parents[1]
sys.path.append(str(DATA.parent / "cli"))
import otf2

RANKS, STEPS, SLOW_RANK, HALO_BYTES = 4, 10, 1, 32768
CYCLES = 2400  # in a microsecond
REGION, LOOP, BARRIER = (f"!$omp {name}" for name in ("parallel @heat.c:44", "for @heat.c:44", "implicit barrier @heat.c:49"))
FUNCTIONS = {"main": 85, "time_step": 70, "exchange_halo": 18, "relax": 40, "residual": 55}

archive = otf2.Archive(RANKS, "Score-P, imitated", rate=CYCLES * 10**6, origin=7 * 10**15)
workers = [archive.thread(rank) for rank in range(RANKS)]
papi = archive.metric("PAPI_TOT_INS", "PAPI_TOT_CYC")
dice = random.Random(1)
counts = {thread: [0, 0] for thread in archive.locations}  # instructions, and when they were read


def cross(thread: otf2.Location, record: str, time: int, name: str, ipc: float = 0.2) -> None:
    """Score-P reads the counters before each entry and exit."""
    total = counts[thread]
    total[:] = total[0] + round((time - total[1]) * CYCLES * ipc), time
    thread.measure(time * CYCLES, papi, total[0], time * CYCLES)
    getattr(thread, record)(time * CYCLES, name)


def call(thread: otf2.Location, name: str, start: int, end: int, *records: tuple, ipc: float = 0.2) -> None:
    cross(thread, "enter", start, name)
    for record, time, *operands in records:
        thread.put(record, time * CYCLES, *operands)
    cross(thread, "leave", end, name, ipc)


def relax(rank: int, start: int) -> int:
    master, work = archive.ranks[rank], 8000 if rank == SLOW_RANK else 4000
    ends = [start + work + dice.randrange(150) for _ in range(2)]
    join = max(ends) + 5
    cross(master, "enter", start, "relax")
    master.put("ThreadFork", start * CYCLES, otf2.OPENMP, 2)
    for thread, end in zip((master, workers[rank]), ends):
        thread.put("ThreadTeamBegin", (start + 2) * CYCLES, otf2.NONE)
        cross(thread, "enter", start + 2, REGION)
        call(thread, LOOP, start + 3, end, ipc=1.8)
        call(thread, BARRIER, end, join - 2)
        cross(thread, "leave", join - 1, REGION)
        thread.put("ThreadTeamEnd", (join - 1) * CYCLES, otf2.NONE)
    master.put("ThreadJoin", join * CYCLES, otf2.OPENMP)
    cross(master, "leave", join, "relax")
    return join


def exchange_halo(rank: int, starts: list[int]) -> int:
    master, start = archive.ranks[rank], starts[rank]
    source, target = (rank - 1) % RANKS, (rank + 1) % RANKS
    end = max(start, starts[source]) + 30
    cross(master, "enter", start, "exchange_halo")
    call(master, "MPI_Irecv", start + 1, start + 2, ("MpiIrecvRequest", start + 1, 1))
    call(master, "MPI_Isend", start + 3, start + 5, ("MpiIsend", start + 4, target, otf2.WORLD, 7, HALO_BYTES, 2))
    call(master, "MPI_Waitall", start + 6, end, ("MpiIsendComplete", end, 2), ("MpiIrecv", end, source, otf2.WORLD, 7, HALO_BYTES, 1))
    cross(master, "leave", end + 1, "exchange_halo")
    return end + 2


def time_step(start: int) -> int:
    for master in archive.ranks:
        cross(master, "enter", start, "time_step")
    relaxed = [relax(rank, start + 1) for rank in range(RANKS)]
    exchanged = [exchange_halo(rank, relaxed) for rank in range(RANKS)]
    end = max(exchanged) + 120
    for master, time in zip(archive.ranks, exchanged):
        cross(master, "enter", time, "residual")
        call(master, "MPI_Allreduce", time + 100, end, ("MpiCollectiveBegin", time + 100), ("MpiCollectiveEnd", end, 11, otf2.WORLD, otf2.NONE, 8, 8))
        cross(master, "leave", end + 1, "residual")
        cross(master, "leave", end + 2, "time_step")
    return end + 3


def main() -> None:
    for name, line in FUNCTIONS.items():
        archive.region(name, file="/home/ada/heat/heat.c", line=line)
    for name, role in (REGION, otf2.PARALLEL), (LOOP, otf2.LOOP), (BARRIER, otf2.BARRIER):
        archive.region(name, otf2.OPENMP, role, "/home/ada/heat/heat.c", int(name[-2:]))
    for master in archive.ranks:
        cross(master, "enter", 0, "main")
        call(master, "MPI_Init", 10, 2000)
    now = 2010
    for _ in range(STEPS):
        now = time_step(now)
    for master in archive.ranks:
        call(master, "MPI_Finalize", now, now + 100)
        cross(master, "leave", now + 110, "main")
    shutil.rmtree(DATA / "heat", ignore_errors=True)
    archive.write(DATA / "heat")


main()
