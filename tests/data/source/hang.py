"""Writes hang/: an invented MPICH debug log in which rank 2 waits for a message nobody sends."""

import random
from contextlib import contextmanager
from pathlib import Path

RANKS, STUCK, ROUNDS = 4, 2, 6
SITES = {
    "MPID_Init": ("mpid/ch3/src/mpid_init.c", 69),
    "internal_Init": ("binding/c/init/init.c", 48),
    "internal_Send": ("binding/c/pt2pt/send.c", 44),
    "internal_Recv": ("binding/c/pt2pt/recv.c", 45),
    "internal_Barrier": ("binding/c/coll/barrier.c", 39),
    "MPID_Send": ("mpid/ch3/src/mpid_send.c", 30),
    "MPID_Recv": ("mpid/ch3/src/mpid_recv.c", 19),
    "MPID_Request_create_hook": ("mpid/ch3/src/ch3u_request.c", 27),
    "MPIDI_CH3_EagerContigSend": ("mpid/ch3/src/ch3u_eager.c", 185),
    "MPIC_Sendrecv": ("mpi/coll/helper_fns.c", 290),
    "MPIC_Wait": ("mpi/coll/helper_fns.c", 56),
    "MPIDI_CH3i_Progress_wait": ("mpid/ch3/channels/sock/src/ch3_progress.c", 116),
}


class Process:
    def __init__(self, rank):
        self.rng, self.lines, self.now = random.Random(rank), [], 0
        self.rank, self.thread = -1, f"7f{rank + 1:x}0a3c5740[{4100 + rank}]"

    def log(self, kind, function, offset, message):
        self.now += self.rng.randint(1, 4)
        file, line = SITES[function]
        columns = 0, self.rank, self.thread, kind, f"{self.now / 1e6:.6f}", f"src/{file}"
        self.lines.append("\t".join(map(str, (*columns, line + offset, message))) + "\n")

    def enter(self, *functions):
        for function in functions:
            self.log(1, function, 0, "Entering " + function)

    @contextmanager
    def call(self, *functions):
        self.enter(*functions)
        yield
        for function in reversed(functions):
            self.log(2, function, 40, "Leaving " + function)

    def pause(self, microseconds):
        self.now += int(microseconds * self.rng.uniform(0.7, 1.3))

    def post_receive(self, source, tag):
        with self.call("MPID_Recv"):
            self.log(8, "MPID_Recv", 3, f"rank={source}, tag={tag}, context=0")
            self.enter("MPID_Request_create_hook")  # MPICH never logs its exit


def run(rank):
    process = Process(rank)
    with process.call("MPID_Init"):
        process.pause(2000)
        process.rank = rank
    process.log(2, "internal_Init", 40, "Leaving internal_Init")
    for tag in range(ROUNDS):
        process.pause(900)
        with process.call("internal_Send", "MPID_Send", "MPIDI_CH3_EagerContigSend"):
            process.pause(60)
        with process.call("internal_Recv"):
            process.post_receive((rank - 1) % RANKS, tag)
            with process.call("MPIDI_CH3i_Progress_wait"):
                process.pause(300)
    process.pause(900)
    if rank == STUCK:
        process.enter("internal_Recv")
        process.post_receive(rank - 1, ROUNDS)
    else:
        process.enter("internal_Barrier", "MPIC_Sendrecv", "MPIC_Wait")
    process.enter("MPIDI_CH3i_Progress_wait")
    return "".join(process.lines)


directory = Path(__file__).parents[1] / "hang"
directory.mkdir(exist_ok=True)
for rank in range(RANKS):
    (directory / f"dbg-{rank}.log").write_text(run(rank))
