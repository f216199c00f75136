"""Esc and q during long work, and a lack of memory."""

import fcntl
import gzip
import json
import os
import shlex
import signal
import termios
import unittest
from pathlib import Path

from support import DATA, RANKLET, SANITIZED
from terminal import ScreenCase
from traces import paje, paraver

# On each of the names below, it backtracks for nearly as long as is allowed.
SLOW = "(a+)+$"


class Stopping(ScreenCase):
    size = (140, 30)

    def open(self, view, **options):
        steps = (f"set {i} S a {'a' * 18}{i}" for i in range(100_000))
        self.browse(view, "-i", self.write("t.paje", paje("|".join(steps))), **options)

    def begin(self, *keys):
        self.press(*keys)
        self.see("Esc stops")

    def test_a_filter_is_given_up(self):
        self.open("states")
        self.expect("j j", "3 of 100,000")
        self.begin(f":match {SLOW}", "Enter")
        self.match(r"Working… \[.*\] +\d+%")
        self.expect("j Escape", "Stopped.")
        self.see("3 of 100,000")
        self.assertNotIn("match", self.screen())
        self.press(":match a99$", "Enter")
        self.see("1 of 1 (of 100,000)")

    def test_a_q_that_is_typed_ahead_into_a_prompt_does_not_quit(self):
        self.open("states")
        self.press(f":match {SLOW}\r/sqrt")
        self.match(r"Working… .* [1-9]\.\d s")
        self.expect("Escape", "Stopped.")

    def test_a_search_is_given_up(self):
        self.open("states")
        self.press("/", SLOW, "Enter")
        self.see("Esc stops")
        self.expect("Escape", "Stopped.")
        self.see("1 of 100,000")

    def test_the_timeline_is_given_up(self):
        self.open("timeline")
        self.begin(f":match {SLOW}", "Enter")
        self.expect("Escape", "Stopped.")
        self.see("Stack: rank-0")

    def test_q_leaves(self):
        # It does not wait for the step, so its threads are not joined.
        self.open("states", before="TSAN_OPTIONS=report_thread_leaks=0")
        self.begin(f":match {SLOW}", "Enter")
        self.expect("q", "[exit 0]")

    def test_q_comes_back_if_it_can(self):
        self.open("profile")
        self.expect("Enter", "States:")
        self.begin(f":match {SLOW}", "Enter")
        self.expect("q", "Profile:")

    def test_capital_q_leaves_a_step_that_is_stuck(self):
        os.mkfifo(self.dir / "nobody.csv")
        self.browse("states", "-i", DATA / "stencil.paje")
        self.begin("x", "nobody.csv", "Enter")
        self.expect("j Q", "[exit 0]")

    def test_q_leaves_a_stalled_load(self):
        os.mkfifo(self.dir / "stalled")
        self.start(f"{shlex.quote(RANKLET)} stalled")
        self.see("q quits")
        self.expect("j q", "[exit 0]")

    def test_esc_leaves_a_pipe_that_has_given_nothing(self):
        os.mkfifo(self.dir / "stalled")
        self.start(f"{shlex.quote(RANKLET)} stalled")
        self.see("Esc stops")
        self.expect("Escape", "stopped before there was anything to show")

    def test_esc_gives_up_an_export_to_a_pipe_that_nobody_reads(self):
        os.mkfifo(self.dir / "nobody.csv")
        self.browse("states", "-i", DATA / "stencil.paje")
        self.begin("x", "nobody.csv", "Enter")
        self.expect("Escape", "Stopped")
        self.expect("j", "2 of ")


class StoppedLoad(ScreenCase):
    size = (140, 30)

    def stop_after(self, data):
        """The pipe stays open, and says no more."""
        os.mkfifo(self.dir / "stalled")
        self.start(f"{shlex.quote(RANKLET)} states -i stalled")
        pipe = self.enterContext(open(self.dir / "stalled", "wb"))
        pipe.write(data)
        pipe.flush()
        self.until(lambda: fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)) == bytes(4), "it read")
        self.see("Esc stops")
        self.expect("Escape", "PARTIAL")

    def test_what_a_stalled_pipe_gave_is_shown_and_marked_in_every_export(self):
        states = "|".join(f"1:0:1:1:1:{t}:{t + 10}:1" for t in range(0, 500, 10))
        self.stop_after((paraver(states, (1,), end=1000) + "1:0:1:1:1:500:510:1").encode())
        self.see("of 50")
        rows = self.export("a.csv").decode().splitlines()
        self.assertEqual({row.rsplit(",", 1)[1] for row in rows}, {"partial", "true"})
        self.assertTrue(all(row["partial"] for row in json.loads(self.export("a.json"))))
        self.assertIn(b"Partial: loading was stopped", self.export("a.md"))
        self.export("a.prv")
        found = self.json("summary", "a.prv")
        self.assertEqual((found["partial"], found["end_ns"]), (True, 490))
        self.assertIn(("parallel_efficiency", 1), self.rows("metric value", "efficiency", "a.prv"))

    def test_a_compressed_pipe(self):
        self.stop_after(gzip.compress((DATA / "hybrid.prv").read_bytes(), 0)[:100000])


class Memory(ScreenCase):
    size = (140, 30)

    @unittest.skipIf(SANITIZED, "a sanitizer needs all of the address space")
    def test_an_export_that_does_not_fit(self):
        states = "".join(f"1:0:1:1:1:{i}:{i + 1}:{1 + i % 3}\n" for i in range(3_000_000))
        self.write("t.prv", paraver("", end=3_000_000) + states)
        self.browse("states", "-i", "-j2", "t.prv", before="ulimit -v 100000;")
        self.expect("r 0 Enter > > > j", "2 of 3,000,000")
        for _ in range(4):
            self.expect("x all.csv Enter", "Out of memory")
            self.assertEqual({path.name for path in self.dir.iterdir()}, {"t.prv", "tmux"})
            self.expect("j k", "2 of 3,000,000")
            self.see_no("Out of memory")
        self.see("rank 0")
        self.expect("T ..1000 Enter", "of 1,000")
        self.assertEqual(self.export("part.csv"), self.printed(self.clipboard("Y")))
        self.expect("Q", "[exit 0]")

    def kill_the_copy(self):
        spare = (self.dir / "pid").read_text().strip()
        children = Path(f"/proc/{spare}/task/{spare}/children")
        os.kill(int(self.until(children.read_text, "a copy")), signal.SIGKILL)

    def open(self):
        script = f"echo $$ > pid; exec {shlex.join([RANKLET, str(DATA / 'stencil.paje')])}"
        self.start(f"sh -c {shlex.quote(script)}")
        self.see("? help")

    def test_the_place_and_the_way_back_outlast_the_kernels_kill(self):
        self.open()
        self.expect("6 r 3 Enter Enter j", " 2 of ")
        before = self.screen().splitlines()[:-3]
        self.kill_the_copy()
        self.see("Out of memory")
        self.assertEqual(self.screen().splitlines()[:3], before[:3])
        self.expect("Escape", "Profile:")
        self.press("u", "u")
        self.see_no("rank 3 ")

    def test_it_shows_less_and_then_gives_up(self):
        self.open()
        self.expect("3", "States:")
        for text in ("Out of memory", "Looking for what", "[exit 3]"):
            self.kill_the_copy()
            self.see(text)
        self.see("ranklet: out of memory")
