"""Writes traces as SimGrid 3.32 does, with the keys that it gives to the halves of messages."""

from collections import defaultdict

from traces import lines, paje_header

ANY_SOURCE, ANY_TAG, PROC_NULL = -555, -444, -666


class Recording:
    """Times are milliseconds. A key has ids of processes, which are ranks plus one."""

    def __init__(self, ranks, version="3.32.0", options="", first="PMPI_Init"):
        self.ranks, self.steps = ranks, []
        self.head = f"#This file was generated using SimGrid-{version}\n#[./app {options}]\n"
        for rank in range(ranks):
            self.call(rank, first, 0, 0)

    def call(self, rank, name, entry, leave, starts=(), ends=(), after=()):
        """A start is a destination, a tag and a size, and an end a source and a tag, as in the key."""
        self.steps.append((entry, "push", rank, name))
        self.steps += [(entry, "start", rank, half) for half in starts]
        self.steps += [(leave, "end", rank, half) for half in ends]
        if leave is not None:
            self.steps.append((leave, "pop", rank, None))
        self.steps += [(leave, "end", rank, half) for half in after]

    def finalize(self, time):
        for rank in range(self.ranks):
            self.call(rank, "PMPI_Finalize", time, time)
        return self

    def text(self):
        body = ["ctype P 0 MPI | stype S P MPI_STATE | ltype L 0 P P MPI_LINK"]
        body += [f"create 0 r{rank} P 0 rank-{rank}" for rank in range(self.ranks)]
        defined, waiting = set(), defaultdict(list)
        steps = sorted(self.steps, key=lambda step: step[0])
        for serial, (time, kind, rank, what) in enumerate(steps):
            at = f"{time / 1000:.6f}"
            if kind == "push" and what not in defined:
                defined.add(what)
                body.append(f'value {what} S {what} "0 0 1"')
            if kind in ("push", "pop"):
                body.append(f"{kind} {at} S r{rank} {what or ''}")
                continue
            starts = kind == "start"
            route = (rank + 1, what[0], what[1]) if starts else (what[0], rank + 1, what[1])
            if waiting[route, not starts]:
                key = waiting[route, not starts].pop(0)
            else:
                key = "_".join(map(str, (*route, serial)))
                waiting[route, starts].append(key)
            body.append(f"{kind} {at} L 0 PTP r{rank} {key} {what[2] if starts else ''}")
        body += [f"destroy {at} P r{rank}" for rank in range(self.ranks)]
        header = paje_header(start="StartLink Time Type Container Value StartContainer Key Size")
        return self.head + header + lines("\n".join(body))
