"""Plays small MPI programs in lockstep, and writes their traces with or without call sites."""

import random

from traces import MS, paje_header, paraver, lines

PARAVER_CALLS = {"Send": 1, "Recv": 2, "Bcast": 7, "Barrier": 8, "Reduce": 9, "Allreduce": 10}
PARAVER_CALLS |= {"Irecv": 4, "Isend": 3, "Waitall": 6, "Init": 31, "Finalize": 32, "Sendrecv": 41}


class Program:
    """Times are milliseconds. Every call takes 1 ms after the last rank has reached it."""

    def __init__(self, ranks=4, noise=0):
        self.ranks, self.noise, self.dice = range(ranks), noise, random.Random(1)
        self.clocks, self.calls, self.edges = [0] * ranks, [[] for _ in self.ranks], []
        self.call("Init")

    def work(self, length):
        """The length may be a function of the rank."""
        for rank in self.ranks:
            own = length(rank) if callable(length) else length
            self.clocks[rank] += round(own * self.dice.uniform(1 - self.noise, 1 + self.noise), 3)

    def call(self, names, line=1):
        """Names are between blanks, and may be a function of the rank. The last call waits."""
        end = max(self.clocks) + 1
        for rank in self.ranks:
            *first, last = (names(rank) if callable(names) else names).split()
            now = self.clocks[rank]
            self.calls[rank] += [(name, now, now, line) for name in first] + [(last, now, end, line)]
        self.clocks = [end] * len(self.ranks)

    def halo(self, line=1):
        """The ranks at the two ends have one neighbour."""
        inner = self.ranks[1:-1]
        self.call(lambda rank: "Irecv Isend " * (1 + (rank in inner)) + "Waitall", line)

    def loop(self, count):
        """Notes the edges that the iterations should have."""
        for step in range(count):
            self.edges.append(max(self.clocks))
            yield step
        self.edges.append(max(self.clocks))

    def finish(self):
        self.call("Finalize")
        return self

    def paje(self):
        body = ["ctype P 0 MPI | stype S P MPI_STATE"]
        for rank, calls in enumerate(self.calls):
            body.append(f"create 0 r{rank} P 0 rank-{rank}")
            for name, start, end, _ in calls:
                body.append(f"push {start / 1000:.6f} S r{rank} PMPI_{name}")
                body += [f"pop {end / 1000:.6f} S r{rank}"] if end else []
        return paje_header() + lines("\n".join(body))

    def paraver(self):
        """The trace and its labels."""
        records, sites = [], set()
        for rank, calls in enumerate(self.calls):
            thread, since = f"0:1:{rank + 1}:1", 0
            for name, start, end, line in calls:
                start, end = round(start * MS), round(end * MS)
                sites.add(line)
                entry = f"50000001:{PARAVER_CALLS[name]}:70000001:1:80000001:{line}"
                records += [(since, f"1:{thread}:{since}:{start}:1")] * (start > since)
                records += [(start, f"2:{thread}:{start}:{entry}"), (end, f"2:{thread}:{end}:50000001:0")]
                since = end
        records.sort(key=lambda record: record[0])
        labels = "EVENT_TYPE\n0 70000001 Caller\nVALUES\n1 solve\n\nEVENT_TYPE\n0 80000001 Line\nVALUES\n"
        labels += "".join(f"{line} {line} (app.c)\n" for line in sorted(sites))
        body = "\n".join(text for _, text in records)
        return paraver(body, threads=[1] * len(self.ranks), end=records[-1][0]), labels


def stencil(steps=6, **options):
    """Iteration i lasts from 102 + 22 (i - 1) ms. Rank 2 computes 20 ms in it, and the others 10."""
    run = Program(**options)
    run.work(100)
    run.call("Bcast", 2)
    for _ in run.loop(steps):
        run.work(lambda rank: 20 if rank == 2 else 10)
        run.halo(3)
        run.call("Allreduce", 4)
    run.work(50)
    return run.finish()
