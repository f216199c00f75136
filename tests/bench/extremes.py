"""Traces that are extreme in one way each. Each function yields the file in pieces."""

PAJE_EVENTS = {
    "DefineContainerType": "Alias Type Name",
    "DefineStateType": "Alias Type Name",
    "DefineLinkType": "Alias Type StartContainerType EndContainerType Name",
    "CreateContainer": "Time Alias Type Container Name",
    "PushState": "Time Type Container Value",
    "PopState": "Time Type Container",
    "StartLink": "Time Type Container Value StartContainer Key",
}


def paje_header():
    for number, (event, fields) in enumerate(PAJE_EVENTS.items()):
        yield f"%EventDef Paje{event} {number}\n".encode()
        for field in fields.split():
            yield f"% {field} {'date' if field == 'Time' else 'string'}\n".encode()
        yield b"%EndEventDef\n"
    yield b"0 P 0 Process\n1 S P Call\n2 L 0 P P Message\n3 0 p P 0 rank-0\n"


def ranks(count):
    """Each computes, then sends to its neighbour."""
    layout = b",".join([b"1:1"] * count)
    yield b"#Paraver (01/01/2025 at 00:00):3000_ns:0:1:%d(%s)\n" % (count, layout)
    for record in (b"1:0:1:%d:1:0:1000:1\n", b"1:0:1:%d:1:1000:3000:4\n"):
        yield from (record % task for task in range(1, count + 1))
    for task in range(1, count + 1):
        yield b"3:0:1:%d:1:1000:1000:0:1:%d:1:2000:2000:64:0\n" % (task, task % count + 1)


def names(count):
    yield from paje_header()
    for name in range(count):
        yield b"4 %d.0 S p kernel_%d\n5 %d.5 S p\n" % (name, name, name)


def recursion(depth, descents=100):
    yield from paje_header()
    for start in range(0, 2 * depth * descents, 2 * depth):
        turn = start + depth
        yield from (b"4 %d.0 S p descend\n" % time for time in range(start, turn))
        yield from (b"5 %d.0 S p\n" % time for time in range(turn, turn + depth))


def unmatched_links(count):
    yield from paje_header()
    yield from (b"6 %d.0 L 0 lost p key_%d\n" % (link, link) for link in range(count))
