"""The browser on a pseudo-terminal of 200x50, timed from a key to the end of its frame."""

import fcntl
import math
import os
import re
import select
import struct
import subprocess
import termios
import time
from pathlib import Path
from statistics import median

from measure import PATIENCE, RANKLET, Failure, Figure

FRAME_END = b"\x1b[?2026l"
QUIET = 0.1  # seconds
# What a terminal with cells of 8x17 pixels answers, and how its pictures begin.
CELL_AND_PAPER = b"\x1b]11;rgb:1010/1212/1616\x1b\\\x1b[6;17;8t"
PROTOCOLS = {"sixel": b"\x1bP0;1q", "kitty": b"\x1b_Ga=T"}
DOWN, UP = "\x1b[6~", "\x1b[5~"
MOVES = ["j"] * 60 + [DOWN] * 30 + ["k"] * 30 + ["G"] + [UP] * 30 + ["G", "g"] * 5
ZOOMS = list("+" * 12 + "d" * 15 + "l" * 15 + "." * 15 + "," * 15 + "h" * 15 + "a" * 15 + "-" * 12)


class Browser:
    def __init__(self, trace, graphics="off", options=()):
        self.terminal, other_end = os.openpty()
        fcntl.ioctl(other_end, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], other_end)
        environment = {"TERM": "xterm-256color", "LANG": "C.UTF-8"}
        start = time.perf_counter()
        self.process = subprocess.Popen(
            [RANKLET, trace, "--graphics", graphics, *options],
            env=environment,
            start_new_session=True,
            **streams,
        )
        os.close(other_end)
        self.first_screen = self.frame() - start
        if graphics in PROTOCOLS:
            os.write(self.terminal, CELL_AND_PAPER + b"\x1b[?62;22c")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()
        os.close(self.terminal)

    def read(self, seconds):
        if not select.select([self.terminal], [], [], seconds)[0]:
            return b""
        try:
            return os.read(self.terminal, 1 << 16)
        except OSError:
            raise Failure(f"the browser ended with status {self.process.wait()}") from None

    def frame(self):
        """Waits for the end of a frame, and says when it came. Its bytes are left in `last`."""
        seen, pieces = b"", []
        while FRAME_END not in seen:
            more = self.read(PATIENCE)
            if not more:
                raise Failure("the browser finished no frame")
            seen = seen[-len(FRAME_END) :] + more
            pieces.append(more)
        end = time.perf_counter()
        self.last = b"".join(pieces)
        return end

    def proc(self, name):
        """A file in /proc of the copy that browses, where there is one."""
        pid = self.process.pid
        pid = Path(f"/proc/{pid}/task/{pid}/children").read_text().strip() or pid
        return Path(f"/proc/{pid}/{name}").read_text()

    def ticks(self):
        return self.proc("stat").rpartition(")")[2].split()[11:13]

    def own_memory(self):
        """The bytes that it holds now, less those of the files that it has mapped."""
        return int(re.search(r"RssAnon:\s*(\d+)", self.proc("status"))[1]) * 1024

    def settle(self):
        """Waits until it neither draws nor computes, so that the next frame answers a key.

        Gives the seconds until it last drew.
        """
        start = drawn = time.perf_counter()
        deadline, before = time.monotonic() + PATIENCE, self.ticks()
        while (output := self.read(QUIET)) or before != (before := self.ticks()):
            drawn = time.perf_counter() if output else drawn
            if time.monotonic() > deadline:
                raise Failure("the browser never came to rest")
        return drawn - start

    def frame_bytes(self, keys):
        os.write(self.terminal, keys.encode())
        seen = b""
        while more := self.read(10 * QUIET):
            seen += more
        return len(seen)

    def press(self, keys):
        start = time.perf_counter()
        os.write(self.terminal, keys.encode())
        return self.frame() - start

    def answer(self, key, text):
        """Opens a prompt, and times the pasted answer."""
        self.settle()
        self.press(key)
        seconds = self.press(text + "\r")
        self.settle()
        return seconds


def spread(milliseconds):
    return f"median {median(milliseconds):,.1f} ms, worst {max(milliseconds):,.1f} ms"


def percentile(browser, keys, most=16):
    times = sorted(browser.press(key) * 1000 for key in keys)
    worst = times[math.ceil(len(times) * 0.99) - 1]
    return Figure("99th percentile", worst, "ms", spread(times), most)
