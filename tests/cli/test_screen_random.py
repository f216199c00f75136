"""Seeded random keys and resizes, on every pane of every format, must end in a clean exit."""

import fcntl
import os
import pty
import random
import select
import signal
import struct
import subprocess
import termios

from support import DATA, RANKLET, Case

ROUNDS = int(os.environ.get("RANDOM_KEYS", 25))
FRAME_END = b"\033[?2026l"
# Cancels a prompt, and is nothing outside one.
CANCEL = "\a"
VIEWS = """summary timeline states events stack profile messages waits calls where counters histogram
matrix efficiency path problems lanes types communicators crashes trials memory diff""".split()
KEYS = [*"jjjkhllgG\r\r\t+-adz0m,.oSeP<>IbpiFRnNuU[]JKLHB vyYM?\x04\x15\x06\x0c12345678", "\033[Z"]
ANSWERS = {
    "r": ["0", "1-2", "^0", "9999", "a", "(", ""],
    "f": ["a", "!e", "duration > 1ms", "count > 1", "rank == 9999", "zzzz", "name ~", "(", ""],
    "/": ["e", "zzzz", "rank > 1", "["],
    "t": ["", "\033OB", "\033OB\033OB", "\033OA", "zz"],
    "C": ["\033OB", "\033OA", ""],
    "c": ["\x15name", "\x17", "\x15", ",rank"],
    "@": ["50%", "0s", "1h", "x"],
    "T": ["10%..20%", "1h..", "5ns..6ns", "..0s", "50%..50%", ""],
    "Z": ["0", "2", ""],
    "x": ["a.csv\ry", "a.svg\ry", "a.txt\ry", "a.prv\ry", "a.json\ry"],
    ":": ["by name", "by rank", "limit 3", "sort -count", "bins 3", "unfold all", "depth 1", "by x"],
}


class RandomKeys(Case):
    def read_frame(self, terminal):
        seen = b""
        while FRAME_END not in seen:
            self.assertTrue(select.select([terminal], [], [], 120)[0], "no frame came")
            seen = seen[-16:] + os.read(terminal, 1 << 16)

    def send(self, terminal, text):
        os.write(terminal, text.encode())
        self.read_frame(terminal)

    def act(self, terminal, process, chance):
        kind = chance.random()
        if kind < 0.07:
            size = chance.choice([(1, 1), (3, 9), (9, 30), (24, 80), (50, 200), (70, 250)])
            fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", *size, 0, 0))
            process.send_signal(signal.SIGWINCH)
            self.send(terminal, CANCEL)
        elif kind < 0.12:
            button, x, y = chance.choice([0, 0, 64, 65]), chance.randint(1, 90), chance.randint(1, 30)
            self.send(terminal, f"\033[<{button};{x};{y}M{CANCEL}")
        elif kind < 0.32:
            key = chance.choice(list(ANSWERS))
            self.send(terminal, f"{CANCEL}{key}{chance.choice(ANSWERS[key])}\r{CANCEL}")
        else:
            self.send(terminal, chance.choice(KEYS))

    def play(self, seed, *arguments):
        chance = random.Random(seed + int(os.environ.get("RANDOM_SEED", 0)))
        terminal, other_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 30, 100, 0, 0))
        environment = {**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
        command = [RANKLET, "-i", *map(str, arguments)]
        with open(self.dir / "errors", "w+") as errors:
            streams = {"stdin": other_end, "stdout": other_end, "stderr": errors}
            process = subprocess.Popen(command, cwd=self.dir, env=environment, **streams)
            self.addCleanup(process.kill)
            os.close(other_end)
            finished = False
            try:
                self.read_frame(terminal)
                for view in VIEWS:
                    self.send(terminal, f"{CANCEL}{'R' * (chance.random() < 0.5)}:{view}\r")
                    for _ in range(ROUNDS):
                        self.act(terminal, process, chance)
                finished = True
                self.send(terminal, f"{CANCEL}Q")
                while True:
                    self.read_frame(terminal)
            except OSError:
                status = process.wait()
            errors.seek(0)
            self.assertEqual((status, errors.read(), finished), (0, "", True))

    def test_paraver(self):
        self.play(1, DATA / "hybrid.prv")

    def test_paje_compared(self):
        self.play(2, "diff", DATA / "stencil.paje", DATA / "late-sender.paje")

    def test_mpich(self):
        self.play(3, DATA / "hang")

    def test_gpu_qin(self):
        self.play(4, DATA / "campaign.log")

    def test_result_files(self):
        self.play(5, DATA / "nvbitfi")
        self.play(6, DATA / "sassifi")

    def test_memory(self):
        self.play(7, DATA / "memory.txt")

    def test_an_empty_selection(self):
        self.play(8, DATA / "hybrid.prv", "--rank", "99", "--time", "1h..")

    def test_a_trace_without_records(self):
        self.play(9, self.write("empty.prv", "#Paraver (x):0_ns:0:1:1(1:1)\n"))
