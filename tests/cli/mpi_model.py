"""Plays random MPI programs, knows who waited for whom in them, and writes them as Extrae does.

Each rank has a clock. A call returns a few nanoseconds after the last thing that it needs is there,
and all posts of an operation are played before any wait for it, so no program can deadlock.
"""

import random
from collections import namedtuple

Need = namedtuple("Need", "ready kind cause")
Wait = namedtuple("Wait", "rank kind name cause start end")

POINT_TO_POINT, COLLECTIVE, OTHER = 50000001, 50000002, 50000003
ROOT, COMMUNICATOR, SENT, RECEIVED = 50100003, 50100004, 50100001, 50100002
FAILED_TESTS, TIME_IN_TESTS = 50000304, 50000305
RUNNING, IN_MPI = 1, 15

EVERYONE = "Barrier", "Allreduce", "Alltoall", "Allgather"
FROM_ROOT, TO_ROOT = ("Bcast", "Scatter"), ("Reduce", "Gather")
SENDS = "Send Send Ssend Bsend Isend Isend Isend Issend Ibsend Start".split()
RECEIVES = "Recv Recv Irecv Irecv Irecv Start Probe Mprobe".split()


class Request:
    def __init__(self, needs=(), message=None):
        self.needs, self.message = list(needs), message


class Rank:
    def __init__(self, run, application, task, number):
        self.run, self.task, self.number = run, task, number
        self.lane = f"0:{application}:{task}:1"
        self.now = self.left = 0
        self.open = []

    def compute(self):
        self.now += self.run.dice.randint(10**5, 10**8)
        return self.now

    def event(self, time, *pairs):
        self.run.records.append((time, f"2:{self.lane}:{time}:" + ":".join(map(str, pairs))))

    def state(self, start, end, value):
        self.run.records.append((start, f"1:{self.lane}:{start}:{end}:{value}"))

    def wait(self, name, start, needs):
        """Returns when the last need is met."""
        last = min(needs, key=lambda need: (-need.ready, need.kind != "late_sender"), default=None)
        if not last or last.ready <= start:
            return start
        wait = Wait(self.number, last.kind, "MPI_" + name, last.cause, start, last.ready)
        self.run.waits.append(wait)
        return last.ready

    def call(self, name, needs=(), kind=POINT_TO_POINT, details=()):
        entry = self.now
        self.now = self.wait(name, entry, needs) + self.run.dice.randint(2, 20)
        self.state(self.left, entry, RUNNING)
        self.state(entry, self.now, IN_MPI)
        self.event(entry, kind, self.run.value_of(name), *details)
        self.event(self.now, kind, 0)
        self.run.calls.append((entry, self.now))
        self.left = self.now
        return self.now

    def poll(self, needs):
        """Failed tests are only counted and timed, and the first is marked."""
        start = self.now
        self.now = self.wait("Test", start, needs)
        if self.now > start:
            self.now += self.run.dice.randint(0, 9)
            self.event(start, FAILED_TESTS, 0)
            self.event(self.now, TIME_IN_TESTS, self.now - start, FAILED_TESTS, 9)
            self.run.calls.append((start, self.now + 20))
        self.call("Test")

    def complete(self, everything=False):
        dice = self.run.dice
        name = "Waitall" if everything else dice.choice(["Wait", "Wait", "Waitall", "Test"])
        dice.shuffle(self.open)
        count = dice.randint(1, len(self.open)) if name == "Waitall" else 1
        count = len(self.open) if everything else count
        requests, self.open = self.open[:count], self.open[count:]
        needs = [need for request in requests for need in request.needs]
        self.compute()
        if name == "Test":
            self.poll(needs)
        else:
            self.call(name, needs)
        for request in requests:
            if request.message:
                request.message["arrived"] = self.now


class Application:
    def __init__(self, run, number, size):
        self.run, self.dice = run, run.dice
        first = sum(len(other.ranks) for other in run.applications)
        self.ranks = [Rank(run, number, task + 1, first + task) for task in range(size)]
        shuffled = self.dice.sample(self.ranks, size)
        split = self.dice.randint(1, size - 1)
        self.sides = shuffled[:split], shuffled[split:]
        self.groups = [self.ranks, *self.sides, self.dice.sample(self.ranks, size - 1)]
        for group in self.groups:
            run.communicator_of(group)
        self.between = run.intercommunicator_of(*self.sides) if number == 1 and self.dice.random() < 0.4 else None

    def message(self):
        sender, receiver = self.dice.sample(self.ranks, 2)
        send, receive = self.dice.choice(SENDS), self.dice.choice(RECEIVES)
        sent = [Need(sender.compute(), "late_sender", sender.number)]
        message = {"ends": (sender, receiver), "asked": sender.now}
        probed = receiver.compute() if "robe" in receive else None
        if probed:
            receiver.call(receive, sent)
            receive = "Mrecv" if receive == "Mprobe" else self.dice.choice(["Recv", "Irecv"])
        posted = [Need(receiver.compute(), "late_receiver", receiver.number)]
        is_small = self.dice.random() < 0.5 and "ssend" not in send.lower()
        needs = [] if is_small or "bsend" in send.lower() else posted
        if send in ("Send", "Ssend", "Bsend"):
            message["sent"] = sender.call(send, needs)
        else:
            message["sent"] = sender.call(send)
            sender.open.append(Request(needs))
        if probed:
            self.run.calls.append((probed, message["sent"]))
        if send == "Start":
            message["asked"] = message["sent"] = message["asked"] + 1
        if receive in ("Recv", "Mrecv"):
            message["posted"] = receiver.now
            message["arrived"] = receiver.call(receive, sent)
        else:
            message["posted"] = receiver.call(receive) - (receive == "Start")
            receiver.open.append(Request(sent, message))
        self.run.messages.append(message)

    def shift(self):
        """MPI_Sendrecv round a ring. Its message has the entry as both of its sending times."""
        ring = self.dice.sample(self.ranks, self.dice.randint(2, len(self.ranks)))
        entries = [rank.compute() for rank in ring]
        for i, rank in enumerate(ring):
            before, sent = ring[i - 1], entries[i - 1]
            arrived = rank.call("Sendrecv", [Need(sent, "late_sender", before.number)])
            times = {"asked": sent, "sent": sent, "posted": entries[i], "arrived": arrived}
            self.run.messages.append({"ends": (before, rank), **times})

    def meet(self, name, members, needed, details=lambda rank: (), kind=COLLECTIVE):
        posted = kind == COLLECTIVE and name != "Alltoallv" and self.dice.random() < 0.3
        entries = {rank: rank.compute() for rank in members}
        for rank in members:
            needs = [Need(entries[other], "collective", other.number) for other in needed(rank)]
            if posted:
                rank.call("I" + name.lower(), (), kind, details(rank))
                rank.open.append(Request(needs))
            else:
                rank.call(name, needs, kind, details(rank))

    def collective(self):
        group = self.dice.choice(self.groups)
        name = self.dice.choice([*EVERYONE, *FROM_ROOT, *TO_ROOT, "Scan", "Alltoallv"])
        place = self.dice.randrange(len(group))
        root = group[place]

        def needed(rank):
            if name == "Alltoallv":
                return self.dice.sample(group, self.dice.randint(0, len(group)))
            if name in TO_ROOT:
                return group if rank is root else []
            if name == "Scan":
                return group[: group.index(rank)]
            return [root] if name in FROM_ROOT else group

        def details(rank):
            marked, sizes = rank is root and name in ("Bcast", "Reduce"), ()
            if name in ("Scatter", "Gather"):
                # Extrae compares the root's place in the communicator with the rank in the world.
                marked, whole = rank.task - 1 == place, 8 * len(group) * (rank is root)
                sizes = (SENT, whole, RECEIVED, 8) if name == "Scatter" else (SENT, 8, RECEIVED, whole)
            return *sizes, COMMUNICATOR, self.run.communicator_of(group), *(ROOT, 1) * marked

        self.meet(name, group, needed, details)

    def across(self):
        own, other = self.dice.sample(self.sides, 2)
        name = self.dice.choice(["Barrier", "Allreduce", "Bcast", "Reduce"])
        place = self.dice.randrange(min(len(own), len(other)))

        def needed(rank):
            if name == "Bcast":
                return [own[place]] if rank in other else []
            if name == "Reduce":
                return other if rank is own[place] else []
            return other if rank in own else own

        def details(rank):
            marked = rank is other[place] and name in ("Bcast", "Reduce")
            return COMMUNICATOR, self.between, *(ROOT, 1) * marked

        self.meet(name, self.ranks, needed, details)

    def all_at_once(self, name="Comm_dup"):
        self.meet(name, self.ranks, lambda rank: self.ranks, kind=OTHER)

    def complete(self):
        for rank in self.ranks:
            while rank.open and self.dice.random() < 0.5:
                rank.complete()

    def play(self, steps):
        actions = [self.message] * 6 + [self.collective] * 6 + [self.complete] * 4
        actions += [self.shift, self.all_at_once] + [self.across] * bool(self.between)
        self.all_at_once("Init")
        for _ in range(steps):
            self.dice.choice(actions)()
        for rank in self.ranks:
            if rank.open:
                rank.complete(everything=True)
        self.all_at_once("Finalize")


class Run:
    """`waits` is the truth, and a cut through one of `calls` may lose what that waited for."""

    def __init__(self, seed, steps):
        self.dice = random.Random(seed)
        self.records, self.messages, self.waits, self.calls = [], [], [], []
        self.values, self.communicators, self.applications = {}, {}, []
        for number in range(1, self.dice.choice([1, 1, 2, 3]) + 1):
            self.applications.append(Application(self, number, self.dice.randint(3, 7)))
        for application in self.applications:
            application.play(steps)
        self.end = max(end for _, end in self.calls)

    def value_of(self, name):
        return self.values.setdefault(name, len(self.values) + 1)

    def declare(self, letter, *numbers):
        return self.communicators.setdefault((letter, *numbers), len(self.communicators) + 1)

    def communicator_of(self, group):
        """One list serves all applications, and the same tasks have the same id in each."""
        return self.declare("c", len(group), *(rank.task for rank in group))

    def intercommunicator_of(self, first, second):
        return self.declare("i", self.communicator_of(first), 1, self.communicator_of(second), 1)

    def prv(self):
        sizes = [len(application.ranks) for application in self.applications]
        tasks = ",".join(f"{size}({','.join(['1:1'] * size)})" for size in sizes)
        lines = [f"#Paraver (x):{self.end}_ns:0:{len(sizes)}:{tasks},{len(self.communicators)}"]
        for (letter, *numbers), number in self.communicators.items():
            lines.append(":".join(map(str, [letter, 1, number, *numbers])))
        records = list(self.records)
        for message in self.messages:
            sender, receiver = message["ends"]
            line = "3:{0}:{asked}:{sent}:{1}:{posted}:{arrived}:8:0"
            records.append((message["sent"], line.format(sender.lane, receiver.lane, **message)))
        records.sort(key=lambda record: record[0])
        return "\n".join(lines + [line for _, line in records]) + "\n"

    def pcf(self):
        types = "".join(f"9 {kind} MPI calls {kind}\n" for kind in (POINT_TO_POINT, COLLECTIVE, OTHER))
        values = "".join(f"{value} MPI_{name}\n" for name, value in self.values.items())
        return f"EVENT_TYPE\n{types}VALUES\n0 Outside MPI\n{values}"
