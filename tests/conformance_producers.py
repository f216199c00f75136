"""What SimGrid's and StarPU's recordings must give, in the corpus and the folders beside it."""

from conformance_logs import compare

MESSAGES = {"sendrecv": 24, "anysource": 3, "persistent": 4, "test": 2, "waitsome": 1}
LATE_SENDERS_MS = {"persistent": 80, "replay": 100, "replay-computing": 100, "test": 100}
# One names a file that is not there, and the program of the other used types it never declared.
DAMAGED = {"pajeng-multifile-root.trace", "simgrid-lua.trace"}


def sound_traces(corpus):
    patterns = "paje/*.trace simgrid/*.paje ../cases/simgrid/*.paje ../cases/starpu*/* ../exam/sg-*"
    paths = (path for pattern in patterns.split() for path in sorted(corpus.glob(pattern)))
    return [path for path in paths if path.name not in DAMAGED]


def case_checks(cases, view):
    for name, count in MESSAGES.items():
        found = view("summary", cases / f"{name}.paje")["messages"]
        yield compare(f"{name}.paje messages", found, count)
    for name, expected in LATE_SENDERS_MS.items():
        waits = view("waits", cases / f"{name}.paje", "--where", "kind == late_sender")
        found = sum(row["wait_ns"] for row in waits) / 10**6
        yield f"{name}.paje late senders", abs(found - expected) <= 1, f"{found} ms"
    for name in ("probe", "waitsome"):
        findings = str(view("summary", cases / f"{name}.paje")["findings"])
        yield f"{name}.paje is not healthy", "cannot tell" in findings, findings


def checks(corpus, view):
    for trace in sound_traces(corpus):
        yield compare(f"{trace.name} problems", view("summary", trace)["problems"], 0)
    for name, task, count in (("mpi-lu", "dgemm", 140), ("pajengr-buggy", "get_accel", 160)):
        trace = corpus / f"paje/starpu-{name}.trace"
        for question in (["profile"], ["states", "--by", "name"]):
            found = [row["count"] for row in view(*question, trace, "--match", f"^{task}$")]
            yield compare(f"{trace.name} {question[0]} of {task}", found, [count])
    if (corpus / "../cases/simgrid").is_dir():
        yield from case_checks(corpus / "../cases/simgrid", view)
