"""The iterations of the real runs, and of the exam's if it lies beside the corpus."""

import csv

from conformance_logs import compare

KNOWN = {
    "paraver/epoch-mpi16/*.prv.gz": 10,
    "paraver/epoch-mpi4/*.prv.gz": 10,
    "paraver/lulesh-cut/*.prv": 5,
    "paje/starpu-mpi-lu.trace": 8,
    "simgrid/stencil16.paje": 20,
    "simgrid/masterworker8.paje": 0,
    "../example/flame.prv": 10,
}


def expected_counts(corpus):
    for pattern, count in KNOWN.items():
        yield from ((trace, count) for trace in corpus.glob(pattern))
    for truth in corpus.glob("../exam/TRUTH.tsv"):
        for row in csv.DictReader(truth.read_text().splitlines(), delimiter="\t"):
            if row["iterations"] != "*":
                yield truth.parent / row["file"], int(row["iterations"])


def checks(corpus, view):
    for trace, count in expected_counts(corpus):
        found = len(view("iterations", trace))
        yield compare(f"{trace.name} iterations", {"count": found}, {"count": count})
