"""Prints each budget beside its result as a Markdown table, and exits 1 unless all are met.

`make bench` runs this. Its settings are in the environment; docs/install.md lists them.
"""

import math
import os
import re
import sys
from collections import Counter

import inputs
import ordered
import stopping
from budgets import ROWS
from measure import RUNS, Failure


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def judged(figure):
    """The budget in words, and the verdict."""
    verdict = "met" if figure.least <= figure.value <= figure.most else "MISSED"
    if figure.most < math.inf:
        return f"at most {number(figure.most)}", verdict
    return (f"at least {number(figure.least)}", verdict) if figure.least else ("", "")


def verdicts(name, figures):
    try:
        for figure in figures():
            budget, verdict = judged(figure)
            result = f"{number(figure.value)} {figure.unit}"
            print_row(name, figure.what, result, budget, verdict, figure.detail)
            yield verdict, name
    except (Failure, OSError) as failure:
        print_row(name, "", "", "", "FAILED", str(failure))
        yield "FAILED", name


def main():
    pattern = os.environ.get("ROWS", "")
    rows = [row for row in ROWS + ordered.ROWS + stopping.ROWS if re.search(pattern, row[0])]
    if not rows or not inputs.TRACES.is_dir():
        sys.exit(f"{inputs.TRACES} is not a directory" if rows else f"no row matches {pattern}")
    print(f"{len(os.sched_getaffinity(0))} cores, median of {RUNS} runs, inputs in {inputs.WORK}.")
    if inputs.SCALE != 1:
        print(f"The inputs are {inputs.SCALE:g} of the size that the budgets are for.")
    print("\n| Work | Figure | Result | Budget | Verdict | Detail |\n|---|---|---|---|---|---|")
    results = [result for row in rows for result in verdicts(*row)]
    count = Counter(verdict for verdict, _ in results)
    print(f"\n{count['met']} met, {count['MISSED']} missed, {count['FAILED']} failed to run")
    for verdict, name in dict.fromkeys(results):
        if verdict in ("MISSED", "FAILED"):
            print(f"{verdict}: {name}")
    sys.exit(count["MISSED"] + count["FAILED"] > 0)


if __name__ == "__main__":
    main()
