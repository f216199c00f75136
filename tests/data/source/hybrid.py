"""Writes hybrid.prv, .pcf and .row: an invented MPI and OpenMP run in Extrae's conventions."""

import random
from pathlib import Path

RANKS, THREADS, STEPS = 4, 2, 24
US = 1000
LATENCY = 12 * US
RUNNING, NOT_CREATED, SYNCHRONIZATION, FORK_JOIN = 1, 2, 5, 7
STATES = {
    0: ("Idle", "117,195,255"),
    RUNNING: ("Running", "0,0,255"),
    NOT_CREATED: ("Not created", "255,255,255"),
    3: ("Waiting a message", "255,0,0"),
    4: ("Blocking Send", "255,0,174"),
    SYNCHRONIZATION: ("Synchronization", "179,0,0"),
    FORK_JOIN: ("Scheduling and Fork/Join", "255,255,0"),
    13: ("Group Communication", "255,144,26"),
    15: ("Others", "192,224,0"),
}
# Event type, value and state
CALLS = {
    "MPI_Send": (50000001, 1, 4),
    "MPI_Recv": (50000001, 2, 3),
    "MPI_Bcast": (50000002, 7, 13),
    "MPI_Allreduce": (50000002, 10, 13),
    "MPI_Init": (50000003, 31, 15),
    "MPI_Finalize": (50000003, 32, 15),
}
USER, OUTLINED, CALLER, CALLER_LINE = 60000019, 60000018, 70000000, 80000000
ROOT, COMMUNICATOR, INSTRUCTIONS, CYCLES, MISSES = 50100003, 50100004, 42000050, 42000059, 42000008
FUNCTIONS = {
    "main": "main.c:21",
    "read_mesh": "mesh.c:40",
    "solve": "solver.c:88",
    "exchange_halo": "halo.c:17",
    "smooth": "solver.c:35",
    "smooth._omp_fn.0": "solver.c:38",
    "residual": "solver.c:61",
    "residual._omp_fn.1": "solver.c:64",
}
WORLD, NODES = (1, range(RANKS)), [(2, (0, 1)), (3, (2, 3))]

rng = random.Random(7)
records = []
sites = {}


def function_value(name):
    return list(FUNCTIONS).index(name) + 3  # Extrae keeps 1 and 2 for unresolved addresses


def site_value(site):
    return sites.setdefault(site, len(sites) + 3)


class Thread:
    def __init__(self, rank, number):
        self.id = f"{rank * THREADS + number + 1}:1:{rank + 1}:{number + 1}"
        self.now, self.stack = 0, []
        self.counts = dict.fromkeys((INSTRUCTIONS, CYCLES, MISSES), 0)

    def stay(self, state, until, ipc=0.4):
        records.append((self.now, f"1:{self.id}:{self.now}:{until}:{state}"))
        cycles = 0 if state == NOT_CREATED else (until - self.now) * 12 // 5
        self.counts[CYCLES] += cycles
        self.counts[INSTRUCTIONS] += int(cycles * ipc)
        self.counts[MISSES] += int(cycles / ipc / 2000)
        self.now = until

    def work(self, microseconds, ipc=1.2):
        self.stay(RUNNING, self.now + int(microseconds * US * rng.uniform(0.93, 1.07)), ipc)

    def emit(self, pairs):
        fields = "".join(f":{key}:{value}" for key, value in {**pairs, **self.counts}.items())
        records.append((self.now, f"2:{self.id}:{self.now}{fields}"))
        self.counts = dict.fromkeys(self.counts, 0)

    def enter(self, name, kind=USER):
        self.stack.append(name)
        self.emit({kind: function_value(name), kind + 100: site_value(FUNCTIONS[name])})

    def leave(self, kind=USER):
        self.stack.pop()
        self.emit({kind: 0, kind + 100: 0})

    def call(self, name, until, offset, extra=None):
        """The call is `offset` lines into the current function."""
        kind, value, state = CALLS[name]
        file, line = FUNCTIONS[self.stack[-1]].split(":")
        caller = {
            CALLER + 1: function_value(self.stack[-1]),
            CALLER_LINE + 1: site_value(f"{file}:{int(line) + offset}"),
        }
        self.emit({kind: value, **(extra or {}), **caller})
        self.stay(state, until)
        self.emit({kind: 0})


teams = [[Thread(rank, number) for number in range(THREADS)] for rank in range(RANKS)]
masters = [team[0] for team in teams]


def collective(name, communicator, offset, cost=40):
    number, members = communicator
    end = max(masters[rank].now for rank in members) + cost * US
    for rank in members:
        extra = {COMMUNICATOR: number} if CALLS[name][0] == 50000002 else {}
        if name == "MPI_Bcast" and rank == 0:
            extra[ROOT] = 1
        masters[rank].call(name, end + rank * US, offset, extra)


def parallel(team, function, outlined, lengths, ipc):
    master = team[0]
    master.enter(function)
    master.stay(FORK_JOIN, master.now + 8 * US)
    start = master.now
    for thread, length in zip(team, lengths):
        if not thread.now:
            thread.stay(NOT_CREATED, start)
        thread.now = start
        thread.enter(outlined, OUTLINED)
        thread.work(length, ipc)
        thread.leave(OUTLINED)
    end = max(thread.now for thread in team) + 5 * US
    for thread in team:
        thread.stay(SYNCHRONIZATION, end)
    master.leave()


def exchange_halo(step):
    sent, size = [], 49152
    for master in masters:
        master.enter("exchange_halo")
        master.work(60)
        sent.append(master.now)
        master.call("MPI_Send", master.now + 20 * US, 6)
    for rank, master in enumerate(masters):
        source, posted = (rank - 1) % RANKS, master.now
        left, arrived = sent[source] + 20 * US, max(posted, sent[source] + 20 * US) + LATENCY
        master.call("MPI_Recv", arrived, 7)
        route = f"{masters[source].id}:{sent[source]}:{left}:{master.id}:{posted}:{arrived}"
        records.append((left, f"3:{route}:{size}:{step}"))
        master.work(30)
        master.leave()


def run():
    for master in masters:
        master.enter("main")
        master.work(150)
    collective("MPI_Init", WORLD, 3, cost=900)
    for rank, master in enumerate(masters):
        master.enter("read_mesh")
        master.work(400 if rank else 3000, ipc=0.7)
    collective("MPI_Bcast", WORLD, 12, cost=300)
    for master in masters:
        master.leave()
        master.enter("solve")
    for step in range(STEPS):
        for rank, team in enumerate(teams):
            slowdown = 1.5 if rank == 3 else 1  # the same instructions with more cache misses
            lengths = 3000 * slowdown, 2600 * slowdown
            parallel(team, "smooth", "smooth._omp_fn.0", lengths, 2.1 / slowdown)
        exchange_halo(step)
        for team in teams:
            parallel(team, "residual", "residual._omp_fn.1", (900, 900), 1.4)
        for communicator in NODES if step % 2 == 0 else [WORLD]:
            collective("MPI_Allreduce", communicator, 14 if communicator is WORLD else 11)
        for master in masters:
            master.work(50)
    for master in masters:
        master.leave()
    collective("MPI_Finalize", WORLD, 19, cost=200)
    for master in masters:
        master.work(20)
        master.leave()


def prv():
    end = max(master.now for master in masters)
    tasks = ",".join(f"{THREADS}:{rank // 2 + 1}" for rank in range(RANKS))
    yield f"#Paraver (01/01/2027 at 00:00):{end}_ns:2(4,4):1:{RANKS}({tasks}),{1 + len(NODES)}"
    for number, members in [WORLD, *NODES]:
        yield f"c:1:{number}:{len(members)}:" + ":".join(str(rank + 1) for rank in members)
    yield "# Synthetic: written by tests/data/source/hybrid.py"
    yield from (line for _, line in sorted(records, key=lambda record: record[0]))


def event_type(types, values=None):
    yield from ["", "EVENT_TYPE", *(f"0 {number} {label}" for number, label in types.items())]
    if values:
        yield from ["VALUES", *(f"{value} {label}" for value, label in values.items())]


def pcf():
    yield from ["STATES", *(f"{number} {name}" for number, (name, _) in STATES.items())]
    yield from ["", "STATES_COLOR", *(f"{number} {{{rgb}}}" for number, (_, rgb) in STATES.items())]
    for number, label in enumerate(["Point-to-point", "Collective Comm", "Other"], 50000001):
        calls = {value: name for name, (kind, value, _) in CALLS.items() if kind == number}
        yield from event_type({number: "MPI " + label}, {0: "Outside MPI", **calls})
    yield from event_type(
        {ROOT: "Root in MPI Global OP", COMMUNICATOR: "Communicator in MPI Global OP"}
    )
    frames = {USER: "User function", OUTLINED: "Executed OpenMP parallel function"}
    yield from event_type(
        {**frames, CALLER + 1: "Caller at level 1"},
        {0: "End", **{function_value(name): name for name in FUNCTIONS}},
    )
    lines = {number + 100: label + " line" for number, label in frames.items()}
    labels = {value: "{1} ({0}, solver)".format(*site.split(":")) for site, value in sites.items()}
    yield from event_type(
        {**lines, CALLER_LINE + 1: "Caller line at level 1"}, {0: "End", **labels}
    )
    yield from event_type(
        {
            INSTRUCTIONS: "PAPI_TOT_INS [Instr completed]",
            CYCLES: "PAPI_TOT_CYC [Total cycles]",
            MISSES: "PAPI_L3_TCM [Level 3 cache misses]",
        }
    )


def row():
    yield from ["LEVEL NODE SIZE 2", "node1", "node2", "", f"LEVEL THREAD SIZE {RANKS * THREADS}"]
    yield from (f"THREAD 1.{r + 1}.{t + 1}" for r in range(RANKS) for t in range(THREADS))


run()
for extension, lines in ("prv", prv()), ("pcf", pcf()), ("row", row()):
    (Path(__file__).parents[1] / f"hybrid.{extension}").write_text("\n".join(lines) + "\n")
