"""The waits of the cases and of the exam's recordings, which lie beside the corpus."""

from conformance_logs import compare

# Rank, kind, cause and milliseconds, between semicolons.
CASES = {
    "model/apps.prv": "",
    "scatter-root/t.prv": "1 collective 3 80; 2 collective 3 80",
    "scatter-root/gather.prv": "3 collective 1 80",
    "many-isends/n70.prv": "0 late_receiver 1 88",
    "second-wait/t.prv": "0 late_receiver 1 86",
    "probe/pingpong.prv": "0 late_sender 1 49; 1 late_sender 0 49",
    "eager-isend/t.prv": "0 collective 2 80",
    "bsend/t.prv": "",
    "zero-bytes/t.prv": "0 collective 1 9",
    "omp-single/t.prv": "0 collective 1 29; 0 collective 1 39",
    "intercomm/t.prv": "2 collective 0 80; 3 collective 0 80",
    "test-polling/t.prv": "1 late_sender 0 88",
    "simgrid/subcomm.paje": "",
}
# The kind of waiting that a planted cause sets off. It must be over a third of all.
PLANTED = {"omp-lock": "lock", "omp-imbalance": "thread_barrier", "iallreduce": "collective"}


def case_checks(cases, view):
    for name, expected in CASES.items():
        found = sorted(
            f"{row['rank']} {row['kind']} {row['caused_by_rank']} {row['wait_ns'] / 10**6:.0f}"
            for row in view("waits", cases / name)
        )
        yield compare(f"{name} waits", "; ".join(found), expected)
    for name in "no-messages/pingpong.prv", "empty-ranks/t.prv":
        findings = str(view("summary", cases / name)["findings"])
        yield f"{name} is unexplained", "cannot be traced" in findings, findings
    sound = cases / "send-outlasts-receive/long-send.prv"
    yield compare(f"{sound.name} problems", view("summary", sound)["problems"], 0)


def exam_checks(exam, view):
    for trace in sorted(exam.glob("ex-*.gz")):
        kinds = [row["kind"] for row in view("problems", trace)]
        yield f"{trace.name} has sound messages", "received_before_sent" not in kinds, str(kinds)
    for name, kind in PLANTED.items():
        rows = view("waits", exam / f"ex-{name}.prv.gz", "--by", "kind")
        times = {row["kind"]: row["wait_ns"] for row in rows}
        yield f"ex-{name} waits", times.get(kind, 0) > sum(times.values()) / 3, str(times)
    for trace in sorted(exam.glob("*-polling*.gz")):
        first = view("path", trace, "--by", "rank", "--sort", "-duration")[0]
        yield compare(f"{trace.name} path", first["rank"], 2)


def checks(corpus, view):
    if (corpus / "../cases").is_dir():
        yield from case_checks(corpus / "../cases", view)
    if (corpus / "../exam").is_dir():
        yield from exam_checks(corpus / "../exam", view)
