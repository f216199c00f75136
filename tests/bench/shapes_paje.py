"""Paje traces that are large in one way each. A shape yields its lines."""

EVENTS = {
    "dc": "DefineContainerType Alias Type Name",
    "ds": "DefineStateType Alias Type Name",
    "de": "DefineEventType Alias Type Name",
    "dv": "DefineVariableType Alias Type Name",
    "dl": "DefineLinkType Alias Type StartContainerType EndContainerType Name",
    "new": "CreateContainer Time Alias Type Container Name",
    "in": "PushState Time Type Container Value",
    "out": "PopState Time Type Container",
    "at": "NewEvent Time Type Container Value",
    "let": "SetVariable Time Type Container Value",
    "from": "StartLink Time Type Container Value StartContainer Key",
    "to": "EndLink Time Type Container Value EndContainer Key",
}


def header(ranks=()):
    for word, definition in EVENTS.items():
        event, *fields = definition.split()
        yield f"%EventDef Paje{event} {word}\n"
        yield from (f"% {field} string\n" for field in fields)
        yield "%EndEventDef\n"
    yield "dc P 0 MPI\nds S P MPI_STATE\ndv V P load\ndl L 0 P P MPI_LINK\n"
    yield from (f"new 0 p{rank} P 0 rank-{rank}\n" for rank in ranks)


def state(lane, start, end, name, kind="S"):
    return f"in {start} {kind} {lane} {name}\nout {end} {kind} {lane}\n"


def link(sender, receiver, sent, arrived, kind="L"):
    key = f"k{sender}_{sent}"
    return f"from {sent} {kind} 0 PTP {sender} {key}\nto {arrived} {kind} 0 PTP {receiver} {key}\n"


def names(count):
    """Each state has a name of its own, and a variable changes during it."""
    yield from header(range(4))
    for number in range(count):
        lane, time = f"p{number % 4}", 10 * number
        yield state(lane, time, time + 1 + number % 9, f"kernel_{number}")
        yield f"let {time} V {lane} {number % 7}\n"


def deep(depth):
    """Two ranks descend once, and pass a message at each level, down and up."""
    yield from header(range(2))
    for step in range(2 * depth):
        time, sender, receiver = 10 * step, f"p{step % 2}", f"p{1 - step % 2}"
        for lane in sender, receiver:
            yield f"in {time} S {lane} descend\n" if step < depth else f"out {time} S {lane}\n"
        yield f"let {time} V {sender} {step % 5}\n"
        if step < depth:
            yield state(sender, time + 5, time + 6, "MPI_Send")
            yield state(receiver, time + 1, time + 8, "MPI_Recv")
        yield link(sender, receiver, time + 5, time + 8)


def typed(count, lane_of):
    for number in range(count):
        yield f"ds S{number} P state_{number}\nde E{number} P event_{number}\n"
        yield f"dv V{number} P variable_{number}\ndl L{number} 0 P P link_{number}\n"
    for time, number in enumerate(reversed(range(count))):
        lane = lane_of(number)
        yield state(lane, time, time + 1, "computing", f"S{number}")
        yield f"at {time} E{number} {lane} mark\nlet {time} V{number} {lane} 1\n"
        yield link(lane, "p0", time, time + 1, f"L{number}")


def types(count):
    """One rank has types of every kind, and uses the last defined first."""
    yield from header(range(2))
    yield from typed(count, lambda _: "p1")


def own_types(count):
    """Each rank has types of its own."""
    yield from header(range(count))
    yield from typed(count, lambda number: f"p{number}")


def tree(count, parent_of):
    yield from header([0])
    for number in range(1, count):
        yield f"new 0 p{number} P p{parent_of(number)} worker\n"
    for number in range(count):
        yield state(f"p{number}", number, number + 5, "computing")


def deep_tree(count):
    """Each container is inside the one before it, and all have one name."""
    return tree(count, lambda number: number - 1)


def wide_tree(count):
    """The same with all containers inside the first."""
    return tree(count, lambda _: 0)


def one_rank(rank):
    """A file of a run that has one for each rank."""
    yield from header([rank])
    yield state(f"p{rank}", 0, 10 + rank % 7, "computing")
    yield state(f"p{rank}", 10 + rank % 7, 20, "MPI_Barrier")


SIZES = {
    names: 5_000,
    deep: 3_000,
    types: 3_000,
    own_types: 1_500,
    deep_tree: 2_000,
    wide_tree: 2_000,
}
