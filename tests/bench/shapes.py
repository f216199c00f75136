"""The inputs of the growth rows: for each shape, how to write it and its smaller size.

Run as `shapes.py NAME SIZE PATH`, it writes one.
"""

import sys
from functools import partial
from pathlib import Path

import archives
import logs
import shapes_paje
import shapes_paraver


def write_lines(lines, path, size):
    with open(path, "w") as file:
        file.writelines(lines(size))


def write_files(write, name, path, count):
    """A directory with that many files of one run."""
    Path(path).mkdir()
    for number in range(count):
        write(Path(path, name % number), number)


def mpich_line(rank, step, text):
    kind, time = 1 if text.startswith("Entering") else 2, f"{step / 1e6:.6f}"
    return f"0\t{rank}\t7f00[{4000 + rank}]\t{kind}\t{time}\tsrc/mpi/coll.c\t{40 + kind}\t{text}\n"


def mpich_deep(depth):
    """Each level calls a function that is never seen to return."""
    texts = ["Entering MPIR_Descend", "Entering MPIR_Lost"] * depth
    texts += ["Leaving MPIR_Descend"] * depth
    return (mpich_line(0, step, text) for step, text in enumerate(texts))


def mpich_rank(rank):
    texts = ["Entering internal_Send", "Leaving internal_Send", "Entering internal_Barrier"]
    return (mpich_line(rank, step, text) for step, text in enumerate(texts))


def memory_rank(rank):
    for step in range(4):
        size = 600 + rank % 40 + step
        yield (
            f"[FRSS] 08:00:{step:02} | MPI_Pcontrol(1) | node{rank // 8} | Rank: {rank} |  "
            f"RSS: {size}M |  HWM: {size}M |  dt: 1s\n"
        )


def kernels(count):
    """NVBitFI's results, with a kernel and an instruction address for every two trials."""
    for number in range(2 * count):
        yield (
            f"{number + 1};kernel_{number // 2}(float*);0;{number};0.5;0.25:{8 * number & ~15:#x}:"
            f"FFMA:{number}:0x4:1.5:{[3, 17, 5][number % 3]}:b'':value_before0x1:value_after0x5\n"
        )


def write_campaign(path, number):
    logs.write_results(path, 5, seed=number)


def files_of(lines, name):
    return partial(write_files, partial(write_lines, lines), name)


RESULTS = "results-modeinst_value-igid7.bfm0.5.txt"
SHAPES = {
    f"{form} {lines.__name__.replace('_', ' ')}": (partial(write_lines, lines), size)
    for form, sizes in (("Paraver", shapes_paraver.SIZES), ("Paje", shapes_paje.SIZES))
    for lines, size in sizes.items()
} | {
    "Paje files": (files_of(shapes_paje.one_rank, "rank%d.paje"), 200),
    "OTF2 ranks": (lambda path, size: archives.write(path, size, 4), 200),
    "OTF2 steps": (lambda path, size: archives.write(path, 4, size), 500),
    "MPICH deep": (partial(write_lines, mpich_deep), 3_000),
    "MPICH files": (files_of(mpich_rank, "dbg0-%d.log"), 200),
    "FRSS ranks": (partial(logs.write_memory, samples=4), 2_000),
    "FRSS samples": (lambda path, size: logs.write_memory(path, 4, size), 2_000),
    "FRSS files": (files_of(memory_rank, "job.%d.out"), 200),
    "GPU-Qin trials": (logs.write_campaign, 2_000),
    "NVBitFI kernels": (partial(write_lines, kernels), 2_000),
    "NVBitFI files": (partial(write_files, write_campaign, f"app%d/{RESULTS}"), 200),
}
DEEP = {"Paraver recursion", "Paraver deep", "Paje deep", "MPICH deep"}


def write(path, name, size):
    SHAPES[name][0](path, size)


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in SHAPES:
        sys.exit(f"{__doc__}\nThe names: {', '.join(SHAPES)}")
    write(sys.argv[3], sys.argv[1], int(sys.argv[2]))
