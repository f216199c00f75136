"""Checks what ranklet writes against pj_dump, paramedir, getfuncstack and its own readers."""

import csv
import io
import re
import subprocess
import sys
import tempfile
from collections import Counter
from decimal import Decimal
from itertools import takewhile
from pathlib import Path

sys.path.append(str(Path(__file__).with_name("cli")))
import conversions

STATES = "lane type name depth start_ns end_ns"
MESSAGES = "from_lane to_lane send_ns recv_ns bytes tag type"
COLLECTIVE = re.compile("Collective (communicator|bytes|operation|root)")
PAJE_TABLES = {
    "states": "rank " + STATES,
    "messages": "from_rank to_rank name " + MESSAGES,
    "events": "rank lane time_ns type name value",
    "counters": "rank lane name start_ns end_ns value",
}


def run(*command):
    result = subprocess.run(list(map(str, command)), capture_output=True, stdin=subprocess.DEVNULL)
    if result.returncode:
        said = (result.stderr or result.stdout[-300:]).decode(errors="replace").strip()
        raise AssertionError(f"{Path(command[0]).name} exits with {result.returncode}: {said}")
    return result.stdout.decode(errors="replace")


def table(ranklet, view, trace, columns=None, *options):
    """The rows in no order, or none if the trace has no such records."""
    chosen = ["--columns", columns.replace(" ", ",")] if columns else []
    command = [ranklet, view, trace, "--format", "csv", *chosen, *options]
    text = run(*command)
    return Counter(map(tuple, list(csv.reader(io.StringIO(text)))[1:]))


def same(what, expected, found):
    if expected != found:
        missing, surplus = list(expected - found), list(found - expected)
        raise AssertionError(
            f"{what}: {len(missing)} missing, such as {missing[:2]}; "
            f"{len(surplus)} surplus, such as {surplus[:2]}"
        )


def pj_dump_accepts(trace, flags="-nz"):
    return subprocess.run(["pj_dump", flags, "-q", trace], capture_output=True).returncode == 0


def split_variables(text):
    """pj_dump holds variables as 32-bit floats, so their values are compared apart."""
    rows, values = Counter(), {}
    for line in text.splitlines():
        if line.startswith("Variable, "):
            line, value = line.rsplit(", ", 1)
            values.setdefault(line, []).append(float(value))
        rows[line] += 1
    return rows, values


def check_pjdump(ranklet, trace, _):
    # Without -o, pj_dump 1.3.6 drops rows that start at the final time. With it there is no root.
    theirs, their_values = split_variables(run("pj_dump", "-n", "-z", "-u", "-o", trace))
    text = run(ranklet, "convert", trace, "--format", "pjdump", "--extra-fields")
    ours, our_values = split_variables(text.split("\n", 1)[1])
    if not pj_dump_accepts(trace, "-n"):
        # It drops SimGrid's wildcard receives, which we pair.
        ours -= Counter(row for row in ours - theirs if row.startswith("Link, "))
    same("rows", theirs, ours)
    scale = max((abs(value) for values in our_values.values() for value in values), default=0)
    for line, values in our_values.items():
        for our, their in zip(sorted(values), sorted(their_values[line])):
            assert abs(our - their) <= 1e-6 * scale + 1e-6, f"{line}: {our}, not {their}"


def check_sort(ranklet, trace, work):
    run(ranklet, "sort", trace, "-o", work / "sorted.paje")
    lines = [Counter(path.read_bytes().split(b"\n")) for path in (trace, work / "sorted.paje")]
    same("lines", *lines)
    run("pj_dump", "-n", "-z", "-q", work / "sorted.paje")


def check_paje(ranklet, trace, work):
    out = work / "out.paje"
    run(ranklet, "convert", trace, "-o", out)
    run("pj_dump", "-q", out)
    if kind_of(trace) == "paje":
        for view, columns in PAJE_TABLES.items():
            same(view, table(ranklet, view, trace, columns), table(ranklet, view, out, columns))
        return
    if kind_of(trace) == "mpich":
        # A call that was never left has no duration, and comes back as one of no length.
        columns = "rank lane type name depth start_ns"
        same("states", *(table(ranklet, "states", path, columns) for path in (trace, out)))
        return
    # Without its comments it is read as any other Paje file.
    kept = (line for line in out.read_bytes().splitlines(keepends=True) if not line.startswith(b"#"))
    out.write_bytes(b"".join(kept))
    # Paje also gets the states that Paraver has as events, and lists its obsolete collectives.
    found = table(ranklet, "states", out, "type rank " + STATES)
    found = Counter({row: count for row, count in found.items() if row[0] == "State"})
    same("states", table(ranklet, "states", trace, "type rank " + STATES), found)
    for name in {row[0] for row in table(ranklet, "profile", out, "type")} - {"State"}:
        rows = (table(ranklet, "states", path, "lane depth start_ns", "--type", name) for path in (trace, out))
        same(name, *rows)
    columns = "from_rank to_rank " + MESSAGES
    same("messages", *(table(ranklet, "messages", path, columns) for path in (trace, out)))
    expected, found = (events_of(ranklet, path) for path in (trace, out))
    same(
        "events", expected, Counter({r: n for r, n in found.items() if not COLLECTIVE.match(r[2])})
    )


def events_of(ranklet, trace):
    """Paje's values are text, so one that is no integer comes back as the event's name."""
    events = Counter()
    for (*event, name, value), count in table(
        ranklet, "events", trace, "lane time_ns type name value"
    ).items():
        events[(*event, value or name)] += count
    return events


def self_times(ranklet, trace, *options):
    """Of each lane's states, by name, apart from the time that nothing covers."""
    times = Counter()
    for kind, lane, name, time in table(
        ranklet, "profile", trace, "type lane name self_ns", "--by", "lane", *options
    ):
        # A cut has only the samples that were taken in it, and other formats have them as events.
        if name != "Idle" and kind != "Sampled stack" and Decimal(time):
            times[lane, name] += Decimal(time)
    return times


def check_paraver(ranklet, trace, work):
    out = work / "out.prv"
    if kind_of(trace) == "paraver":
        run(ranklet, "convert", trace, "-o", out)
        for view in ("states", "events", "messages"):
            same(view, table(ranklet, view, trace), table(ranklet, view, out))
        return
    run(ranklet, "convert", trace, "-o", out)
    assert ("short",) not in table(ranklet, "problems", out, "kind")
    counts = [sum(table(ranklet, "messages", path, "tag").values()) for path in (trace, out)]
    assert counts[0] == counts[1], f"{counts[1]} messages, not {counts[0]}"
    for type_name in sorted({row[0] for row in table(ranklet, "profile", trace, "type")}):
        run(ranklet, "convert", trace, "--type", type_name, "-o", out)
        expected, found = self_times(ranklet, trace, "--type", type_name), self_times(ranklet, out)
        # Paraver has no digit finer than a nanosecond.
        steps = Counter(table(ranklet, "states", out, "lane name"))
        for key in expected.keys() | found.keys():
            assert (
                abs(expected[key] - found[key]) <= steps[key] + 1
            ), f"{key}: {found[key]}, not {expected[key]}"


def check_cut(ranklet, trace, work):
    """The middle of a trace has the states, and the MPI calls, that --time shows."""
    out = work / ("cut.prv" if kind_of(trace) == "paraver" else "cut.paje")
    window = ["--time", "31%..67%"]
    run(ranklet, "convert", trace, *window, "-o", out)
    if out.suffix == ".paje":
        run("pj_dump", "-q", out)
    # A sample that is taken after the cut is not in it, though it may stand for time that is.
    types = [["--where", 'type != "Sampled stack"']]
    if (trace.parent / "paramedir-mpi.tsv").exists():
        types.append(["--type", "MPI call"])
    for chosen in types:
        tables = [
            table(ranklet, "profile", path, "lane name total_ns", "--by", "lane", *chosen, *more)
            for path, more in ((trace, window), (out, []))
        ]
        gap = re.compile("Idle|Outside MPI|End")
        same(
            "profile",
            *(Counter(r for r in t if not gap.fullmatch(r[1]) and r[2] != "0") for t in tables),
        )


def paramedir_totals(paramedir, trace, config, work):
    run(paramedir, trace, config, work / "table.tsv")
    return read_totals(work / "table.tsv")


def read_totals(path):
    head, *rows = [
        line.split("\t") for line in path.read_text(errors="replace").splitlines() if line.strip()
    ]
    totals = Counter()
    for row in takewhile(lambda row: row[0] != "Total", rows):
        for name, cell in zip(head[1:], row[1:]):
            if name and float(cell):
                totals[row[0], name] += Decimal(cell)
    return totals


def check_paramedir(ranklet, trace, work, paramedir, configs):
    out = work / "out.prv"
    run(ranklet, "convert", trace, "-o", out)
    if kind_of(trace) == "paraver":
        damage = table(ranklet, "problems", trace, "kind")
        for name in ("states", "mpi"):
            recorded = trace.parent / f"paramedir-{name}.tsv"
            # paramedir gives time to a state that ends before it begins, which we do not write.
            if recorded.exists() and not (name == "states" and any("invert" in k for k, in damage)):
                found = paramedir_totals(paramedir, out, configs / f"{name}.cfg", work)
                same(name, read_totals(recorded), found)
    elif table(ranklet, "states", out, "name"):
        found = paramedir_totals(paramedir, out, configs / "states.cfg", work)
        same(
            "states",
            self_times(ranklet, out),
            Counter({k: v for k, v in found.items() if k[1] != "Idle"}),
        )


def check_getfuncstack(ranklet, log, _, listing, *options):
    text = run(ranklet, "stack", "--format", "getfuncstack", *options, log)
    assert text == listing.read_text(), f"differs from {listing.name}"


def check_meaning(ranklet, trace, work):
    for selection in conversions.SELECTIONS:
        conversions.check(ranklet, trace, work, selection)
        # pj_dump cannot read a line of more than 20 words, whoever writes it.
        if trace.name != "wide.paje":
            run("pj_dump", "-q", work / "paje.paje")


def check_archive(ranklet, archive, work):
    # This MPI calls CUDA. In the archive, the factors of MPI count that time as outside MPI.
    conversions.check_archive(ranklet, archive, work, ("mpi_",) if "cloverleaf" in archive.name else ())
    run("pj_dump", "-q", work / "paje.paje")


def all_traces(corpus):
    """Those of the corpus, and of the folders of cases beside it."""
    folders = (corpus, corpus / "../cases", corpus / "../exam")
    paths = (path for folder in folders for path in sorted(folder.rglob("*")))
    return [path for path in paths if re.search(r"\.(prv|paje|trace)(\.gz)?$", path.name)]


def kind_of(trace):
    return {"simgrid": "paje", "paje": "paje", "mpich": "mpich"}.get(trace.parent.name, "paraver")


def cases(corpus, paramedir):
    paje = sorted([*corpus.glob("paje/*.trace"), *corpus.glob("simgrid/*.paje")])
    paraver = sorted([*corpus.glob("paraver/*/*.prv"), *corpus.glob("paraver/*/*.prv.gz")])
    logs = sorted(path for path in corpus.glob("mpich/*") if path.is_dir() or path.suffix == ".log")
    log = corpus / "mpich/balanced.log"
    yield "getfuncstack", log, check_getfuncstack, [log.with_suffix(".out")]
    elided = [log.with_name("balanced-rank1-elided.out"), "-rank=1", "-elide=MPID_Irecv"]
    yield "getfuncstack -elide", log, check_getfuncstack, elided
    for trace in filter(pj_dump_accepts, paje):
        yield "pjdump", trace, check_pjdump, []
    for name in ("starpu-native-paje", "starpu-pajengr-buggy"):
        yield "sort", corpus / f"paje/{name}.trace", check_sort, []
    for trace in all_traces(corpus) + logs:
        yield "meaning", trace, check_meaning, []
    for figures in sorted(corpus.glob("otf2/*.json")):
        yield "meaning", figures.with_suffix(""), check_archive, []
    for trace in paje + paraver + logs:
        yield "to Paje", trace, check_paje, []
        yield "to Paraver", trace, check_paraver, []
        yield "cut", trace, check_cut, []
        if paramedir:
            yield "paramedir", trace, check_paramedir, [paramedir, corpus.parent / "paramedir"]


def checks(corpus: Path, ranklet: str, paramedir: str | None):
    """Yields the name of each check, whether it passed, and why not."""
    for title, trace, check, arguments in cases(corpus, paramedir):
        name = f"{title}: {trace.relative_to(corpus)}"
        with tempfile.TemporaryDirectory() as work:
            try:
                check(ranklet, trace, Path(work), *arguments)
                yield name, True, ""
            except AssertionError as failure:
                yield name, False, str(failure)
