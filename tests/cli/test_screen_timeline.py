"""The timeline in the browser: what it opens on, its own keys, and the size of a frame."""

import random
import re
import shlex
import time

from programs import Program
from support import DATA
from terminal import ScreenCase
from test_timeline import RUNNING, WAITING, with_one_nanosecond
from traces import mpi_run, paje, paraver

DOTS = "[⠁-⣿]"


class Timeline(ScreenCase):
    def open(self, trace, before=""):
        self.browse("timeline", "-i", trace, before=before)
        self.see("◆")

    def test_the_stack_below_has_the_callers_of_the_next_call(self):
        run = Program()
        run.work(100)
        run.call("Allreduce", 4)
        trace, labels = run.finish().paraver()
        self.write("run.pcf", labels)
        self.size = (160, 50)
        self.open(self.write("run.prv", trace))
        self.match(r"which ends in this call.*\n.*\n.*solve.*\n.*MPI_")

    def test_after_a_slow_load_the_stack_below_ends_with_the_innermost_call(self):
        self.size = (100, 24)
        slowly = f"(sleep 0.3; cat {shlex.quote(str(DATA / 'hybrid.prv'))}) |"
        self.browse("states", "-i", "-", "--pcf", DATA / "hybrid.pcf", before=slowly)
        time.sleep(0.5)  # for the work ahead, which shows nothing
        self.press("BTab")
        self.match(r"^ +iteration (.*\n)+ +■ MPI_Recv ")

    def test_one_nanosecond_in_an_hour(self):
        self.open(self.write("t.prv", with_one_nanosecond(RUNNING, WAITING)))
        self.match(r"rank 1 .*(\n.*){3}▁")
        self.assertEqual(self.screen().count("▁"), 1)

    def test_stepping_through_iterations(self):
        self.open(DATA / "flame.prv")
        self.expect(")", "iteration:6 ")
        self.expect(")", "iteration:7 ")
        self.expect("-", "iteration:7-8 ")
        self.expect("( (", "iteration:5-6 ")
        self.expect("( ( ( ( (", "That was the first iteration.")
        self.press("0")
        self.see_no("iteration:")

    def test_the_least_useful_lane_comes_first(self):
        self.open(self.write("t.paje", mpi_run("work 5 Barrier 10", "work 9 Barrier 10", "work 2 Barrier 10")))
        self.press(">")
        self.match(r"(?s)rank-2 +20%.*rank-0 +50%.*rank-1 +90%")
        self.expect("l", "◆ rank-2 at")

    def test_it_opens_on_the_computing_if_that_is_a_small_part(self):
        self.open(self.write("t.prv", paraver("1:0:1:1:1:400:720:1", (1,), end=1000)))
        self.see("390 ns..730 ns")
        self.press("0")
        self.see_no("390 ns..730 ns")

    def test_lanes_grow_with_the_room(self):
        self.open(DATA / "flame.prv")
        self.match(r"rank 0\.1 .*(\n.*){3}\n rank 0\.2")

    def test_a_message_is_a_line_until_it_is_hidden(self):
        ranks = "work 9 Send 10 work 30", "work 2 Recv 12 work 30", "work 30"
        self.open(self.write("t.paje", mpi_run(*ranks, messages=[(0, 1, 9, 12)])))
        self.expect("G", "◆ rank-2 at")
        self.match(DOTS)
        self.press("L")
        self.until(lambda: not re.search(DOTS, self.screen()), "the line go")
        self.expect("k @ 5ms Enter", "1 message ▸◂")
        self.match(DOTS)

    def test_the_status_line_has_the_value_that_colours(self):
        self.open(DATA / "hybrid.prv")
        self.expect("C ipc Enter", "Bursts by ipc")
        self.press("@", "73ms", "Enter")
        self.match(r"◆ .* for .*, ipc \d")

    def test_the_cursor_hides_no_letter_of_a_name(self):
        trace = self.write("t.paje", mpi_run("work 1 Allreduce 99 work 100", "work 99 Allreduce 100"))
        for self.terminal, colours in ("coloured", ""), ("plain", "NO_COLOR=1"):
            self.open(trace, colours)
            self.match(r"rank-0 +2% .* Allreduce ")
            self.assertRegex(self.screen("-e"), r"Al[lred]*\x1b\[[\d;]*7m")

    def test_a_figure_needs_no_name(self):
        self.open(DATA / "flame.prv")
        self.expect("x Enter", "Wrote timeline.svg")
        self.assertIn("Phases and MPI calls", (self.dir / "timeline.svg").read_text())

    def test_a_tree_that_scrolls_says_so(self):
        body = "ctype W P Worker | stype J W Job"
        for i in range(60):
            body += f"| create 0 w{i} W {'ab'[i % 2]} worker-{i} | set 0 J w{i} busy | destroy 1 W w{i}"
        self.open(self.write("t.paje", paje(body)))
        self.match(r"Rows 1 to \d+ of 62\.")
        self.expect("G", "to 62 of 62.")

    def full_frame(self, trace):
        self.open(trace, "COLORTERM=truecolor TERM=xterm-256color")
        sent = self.write("sent", "")
        self.tmux("pipe-pane", f"cat > {sent}")
        self.press("C-l")
        # From mark to mark, since the end of the frame before may still be on its way.
        frame = rb"(?s)\033\[\?2026h\033\[H\033\[2J.*?help.*?\033\[\?2026l"
        return self.until(lambda: re.search(frame, sent.read_bytes()), "a frame")[0]

    def test_a_calm_frame_has_24_bit_colours(self):
        frame = self.full_frame(DATA / "flame.prv")
        self.assertIn(b"8;2;", frame)
        self.assertLess(len(frame), 100_000)

    def test_a_restless_frame_is_small_enough_for_ssh(self):
        dice, body = random.Random(1), []
        for rank in range(1, 17):
            now = 0
            while now < 4000:
                start, now = now, now + dice.randint(1, 12)
                body.append(f"1:0:1:{rank}:1:{start}:{now}:{dice.choice([1, 1, 1, 1, 3, 4, 13, 16])}")
        frame = self.full_frame(self.write("t.prv", paraver("|".join(body), [1] * 16, end=4012)))
        self.assertGreater(frame.count("▃".encode()), 100)
        self.assertLess(len(frame), 100_000)
