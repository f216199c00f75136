"""Counter totals, formulas and samples of the corpus, worked out straight from the files."""

import gzip
import re
from collections import Counter

from conformance_logs import compare

INS, CYC, L3, SAMPLE = 42000050, 42000059, 42000008, 30000000
FORMULAS = {"ipc": (1, INS, CYC), "mpki": (1000, L3, INS)}
MPKI = "--derive", "mpki = 1000 * PAPI_L3_TCM / PAPI_TOT_INS"


def event_lines(trace):
    """The task and the pairs of each."""
    with (gzip.open if trace.suffix == ".gz" else open)(trace, "rt") as file:
        for line in file:
            if line.startswith("2:"):
                fields = [int(field) for field in line.split(":")]
                yield (fields[2], fields[3]), list(zip(fields[6::2], fields[7::2]))


def formulas(lines):
    """By rank and name. A counter that gains 10^15 in these short runs was misread, and gives none."""
    sums, misread = Counter(), set()
    for task, pairs in lines:
        values = dict(pairs)
        misread |= {counter for counter, value in pairs if value >= 10**15}
        for name, (_, *operands) in FORMULAS.items():
            for counter in operands if all(counter in values for counter in operands) else ():
                sums[task[1] - 1, name, counter] += sum(v for c, v in pairs if c == counter)
    return {
        (rank, name): f"{factor * sums[rank, name, above] / sums[rank, name, below]:.9g}"
        for rank in {key[0] for key in sums}
        for name, (factor, above, below) in FORMULAS.items()
        if sums[rank, name, below] and not misread & {above, below}
    }


def sampled_functions(trace, lines):
    block = trace.with_suffix(".pcf").read_text().split(str(SAMPLE))[1].split("EVENT_TYPE")[0]
    labels = dict(re.findall(r"(?m)^(\d+)\s+(\S+)$", block))
    values = (value for _, pairs in lines for kind, value in pairs if kind == SAMPLE and value)
    return Counter(labels[str(value)] for value in values)


def checks(corpus, view):
    for trace in sorted(corpus.glob("paraver/*/*.prv*")):
        name, lines = trace.parent.name, list(event_lines(trace))
        kinds = {kind for _, pairs in lines for kind, _ in pairs}
        if {INS, CYC} <= kinds:
            rows = view("counters", trace, "--by", "rank", *(MPKI if L3 in kinds else ()))
            found = {
                (row["rank"], row["name"]): f"{float(row['value']):.9g}"
                for row in rows
                if row["name"] in FORMULAS
            }
            yield compare(f"{name} formulas", found, formulas(lines))
        if name == "namd-sampling":
            found = {row["name"]: row["count"] for row in view("calls", trace)}
            yield compare(f"{name} samples", found, dict(sampled_functions(trace, lines)))
