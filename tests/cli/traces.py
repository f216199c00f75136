"""Writes the tiny traces of the command-line tests."""

MS = 10**6
SECOND = 10**9

PAJE_EVENTS = {
    "ctype": "DefineContainerType Alias Type Name",
    "stype": "DefineStateType Alias Type Name",
    "etype": "DefineEventType Alias Type Name",
    "vtype": "DefineVariableType Alias Type Name",
    "ltype": "DefineLinkType Alias Type StartContainerType EndContainerType Name",
    "value": "DefineEntityValue Alias Type Name Color",
    "create": "CreateContainer Time Alias Type Container Name",
    "destroy": "DestroyContainer Time Type Name",
    "set": "SetState Time Type Container Value",
    "push": "PushState Time Type Container Value",
    "pop": "PopState Time Type Container",
    "reset": "ResetState Time Type Container",
    "event": "NewEvent Time Type Container Value",
    "let": "SetVariable Time Type Container Value",
    "add": "AddVariable Time Type Container Value",
    "sub": "SubVariable Time Type Container Value",
    "start": "StartLink Time Type Container Value StartContainer Key",
    "end": "EndLink Time Type Container Value EndContainer Key",
}


def lines(text):
    """One line for each part between bars or line ends."""
    parts = (part.strip() for part in text.replace("|", "\n").split("\n"))
    return "".join(part + "\n" for part in parts if part)


def paje_header(**more):
    text = ""
    for word, definition in {**PAJE_EVENTS, **more}.items():
        event, *fields = definition.split()
        text += f"%EventDef Paje{event} {word}\n"
        text += "".join(f"% {field} string\n" for field in fields) + "%EndEventDef\n"
    return text


def paje(body, **more):
    """Lanes a and b, with states S, events E, a variable V and links L."""
    start = """ctype P 0 Process | stype S P Activity | etype E P Mark | vtype V P Load
        ltype L 0 P P Message | create 0 a P 0 rank-0 | create 0 b P 0 rank-1"""
    return paje_header(**more) + lines(start) + lines(body)


def mpi_run(*ranks, messages=()):
    """Each rank is states without gaps, as "work 3 Recv 5", with the millisecond at which each ends.

    A message is a sender, a receiver, and the milliseconds of sending and arrival.
    """
    text = "ctype P 0 MPI | stype S P MPI_STATE | ltype L 0 P P MPI_LINK"
    for rank, script in enumerate(ranks):
        text += f"| create 0 {rank + 1} P 0 rank-{rank}"
        words, now = script.split(), 0
        for name, until in zip(words[::2], words[1::2]):
            name = "computing" if name == "work" else "MPI_" + name
            text += f"| push {now}e-3 S {rank + 1} {name} | pop {until}e-3 S {rank + 1}"
            now = until
    for serial, (sender, receiver, sent, arrived) in enumerate(messages):
        key = f"{sender + 1}_{receiver + 1}_0_{serial}"
        text += f"| start {sent}e-3 L 0 PTP {sender + 1} {key}"
        text += f"| end {arrived}e-3 L 0 PTP {receiver + 1} {key}"
    return paje_header() + lines(text)


def paraver(body, threads=(1, 1), end=100, communicators=0):
    """One application in nanoseconds, with so many threads in each task."""
    tasks = ",".join(f"{count}:1" for count in threads)
    header = f"#Paraver (01/01/27 at 00:00):{end}_ns:1(8):1:{len(threads)}({tasks}),{communicators}"
    return header + "\n" + lines(body)


def mpich(script, rank=0, thread="7f00[100]", file="src/mpi/init.c"):
    """Parts such as "1 >A", "2 a note" and "3 <A", with their microsecond."""
    text = ""
    for number, part in enumerate(lines(script).splitlines(), 1):
        time, message = part.split(" ", 1)
        kind, verb = {">": (1, "Entering "), "<": (2, "Leaving ")}.get(message[0], (8, message[0]))
        columns = 0, rank, thread, kind, f"{int(time) / 1e6:.6f}", file, number, verb + message[1:]
        text += "\t".join(map(str, columns)) + "\n"
    return text
