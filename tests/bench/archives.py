"""OTF2 archives for the benchmark, and the rows of their loads."""

import os
import subprocess
from functools import partial

import inputs
from inputs import MB
from measure import RANKLET, Figure, paired

RING = os.environ.get("RING") or "build/tests/bench/ring"
BYTES, STEP_BYTES = 524 * MB, 780


def write(path, ranks, steps):
    subprocess.run([RING, path, str(ranks), str(steps)], check=True)


def ring(ranks):
    steps = inputs.scaled(BYTES / STEP_BYTES / ranks)
    return inputs.made(f"ring-{ranks}-{steps}", write, ranks, steps)


def load(ranks):
    archive = ring(ranks)
    files = sorted(filter(lambda path: path.is_file(), archive.rglob("*")))
    size = sum(file.stat().st_size for file in files)
    # md5sum goes first, which brings the files into the page cache.
    md5sum, ours, peer = paired(
        ["md5sum", *files], [RANKLET, "profile", archive], ["otf2-print", "--silent", archive / "traces.otf2"]
    )
    yield Figure("time", ours.seconds / md5sum.seconds, "md5sum", f"{ours.seconds:.3g} s; md5sum {md5sum.seconds:.3g} s", 1.2)
    yield Figure("memory", ours.memory / size, "of the archive", f"{ours.memory / MB:,.0f} MB for {size / MB:,.0f} MB", 0.6)
    yield Figure("speed", peer.seconds / ours.seconds, "times otf2-print's", f"otf2-print --silent {peer}")


ROWS = [(f"load OTF2 {ranks:,} ranks", partial(load, ranks)) for ranks in (16, 2048)]
