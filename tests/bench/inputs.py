"""The files that the benchmark reads, each made when first asked for and then kept in WORK."""

import gzip
import os
import re
import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import chrome
import logs
import tile

DATA = Path(__file__).resolve().parents[1] / "data"
TRACES = Path(os.environ.get("TRACES") or DATA)
WORK = Path(os.environ.get("WORK") or "build/bench")
SCALE = float(os.environ.get("SCALE") or 1)
MB = 10**6

# By format: how its files begin, and the project's own example
FORMATS = {
    "paraver": (rb"\A#Paraver", "hybrid.prv"),
    "paje": (rb"(?m)^%\s*EventDef", "stencil.paje"),
    "mpich": (rb"\A.*\t.*\tEntering ", "hang/*.log"),
}


def scaled(amount):
    return max(1, round(amount * SCALE))


def begins(path, signature):
    with tile.opened(path) as file:
        return re.search(signature, file.read(1 << 16))


@cache
def source(form, preferred):
    """The preferred trace, else the largest of that format, else the project's own."""
    signature, example = FORMATS[form]
    files = sorted(filter(Path.is_file, TRACES.rglob("*")), key=lambda path: -path.stat().st_size)
    # Of the project's own, the example is the one with counters, and not the largest.
    files.sort(key=lambda path: (not path.match(preferred), not path.resolve().match(f"tests/data/{example}")))
    return next((path for path in files if begins(path, signature)), min(DATA.glob(example)))


def made(name, write, *arguments):
    path = WORK / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(path.name + ".partial")
        # In another process, because a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write, partial, *arguments).result()
        partial.rename(path)
        os.sync()  # so that no measurement shares the machine with the write-back
    return path


def write_pieces(path, pieces, *arguments):
    with open(path, "wb", buffering=MB) as file:
        file.writelines(pieces(*arguments))


def write_gzipped(path, plain):
    with open(plain, "rb") as file, gzip.open(path, "wb", compresslevel=6) as packed:
        shutil.copyfileobj(file, packed, MB)


def tiled(form, preferred, pieces, size, *shape):
    original = source(form, preferred)
    stem = "-".join(map(str, [original.name.split(".")[0], size, *shape]))
    suffix = {"paraver": ".prv", "paje": ".paje", "mpich": ".log"}[form]
    path = made(stem + suffix, write_pieces, pieces, original, size, *shape)
    names = original.with_name(original.name.removesuffix(".gz")).with_suffix(".pcf")
    if names.exists():
        shutil.copyfile(names, path.with_suffix(".pcf"))
    return path


def paraver(size=1000 * MB, *shape):
    return tiled("paraver", "epoch_16proc.prv*", tile.paraver, scaled(size), *shape)


def paraver_small():
    return tiled("paraver", "epoch_16proc.prv*", tile.paraver, MB)


def paraver_wide():
    return tiled("paraver", "epoch_4proc.prv*", tile.wide_paraver, scaled(900 * MB), 1024)


def paraver_gzipped():
    plain = paraver()
    return made(plain.name + ".gz", write_gzipped, plain)


def paraver_short_lines():
    return tiled("paraver", "qsort*.prv*", tile.paraver, scaled(250 * MB))


def paraver_openmp():
    return tiled("paraver", "omp8.prv*", tile.paraver, scaled(500 * MB))


def simgrid():
    return tiled("paje", "stencil16.paje", tile.paje, scaled(225 * MB))


def starpu():
    return tiled("paje", "starpu-native-sample.trace", tile.paje, scaled(265 * MB))


def starpu_unsorted():
    return tiled("paje", "starpu-mpi-lu.trace", tile.paje, scaled(265 * MB))


def with_new_names(plain):
    """Gives the first state that is pushed after every 1,000 lines a name of its own."""
    with open(plain, "rb") as file:
        push = re.search(rb"%EventDef PajePushState (\S+)", file.read(1 << 16))[1] + b" "
        file.seek(0)
        due = 1000
        for number, line in enumerate(file):
            if number >= due and line.startswith(push):
                words = line.split()
                line = b" ".join([*words[:4], b"kernel_%d" % due, *words[5:]]) + b"\n"
                due += 1000
            yield line


def paje_new_names():
    plain = simgrid()
    return made(f"names-{plain.name}", write_pieces, with_new_names, plain)


def write_rank_logs(directory, original, ranks):
    """One small log for each rank, made of what rank 0 logged."""
    log = b"".join(tile.mpich(original, 400_000)).splitlines(keepends=True)
    lines = [line[4:] for line in log if line.startswith(b"0\t0\t")][:1500]
    directory.mkdir(exist_ok=True)
    for rank in range(ranks):
        (directory / f"{rank}.log").write_bytes(b"".join(b"0\t%d\t" % rank + line for line in lines))


def mpich_files():
    ranks = scaled(1000)
    return made(f"ranks-{ranks}", write_rank_logs, source("mpich", "balanced.log"), ranks)


def mpich():
    return tiled("mpich", "balanced.log", tile.mpich, scaled(185 * MB))


def campaign():
    return made(f"campaign-{scaled(10**6)}.log", logs.write_campaign, scaled(10**6))


def injections():
    name = f"nvbitfi/results-modeinst_value-igid7.bfm0.{scaled(10**6)}.txt"
    return made(name, logs.write_results, scaled(10**6))


def memory_log():
    return made(f"memory-{scaled(100_000)}.txt", logs.write_memory, scaled(100_000), 10)


def extreme(pieces, amount):
    return made(f"{pieces.__name__}-{scaled(amount)}.trace", write_pieces, pieces, scaled(amount))


def chrome_ranks(world_size=8):
    size = scaled(504 * MB)
    return made(f"training-{world_size}-{size}", chrome.write_training, size, world_size)


def chrome_one_rank():
    return chrome_ranks(1) / "rank0.json"


def chrome_calls():
    return made(f"calls-{scaled(504 * MB)}.json", write_pieces, chrome.calls, scaled(504 * MB))
