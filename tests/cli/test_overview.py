"""The Overview: its figures are those of the panes that it leads to, and it fits the screen."""

import re

from support import DATA, Case
from terminal import ScreenCase
from traces import mpi_run, paraver

FLAME = DATA / "flame.prv"


def percent(share):
    return f"{100 * share:.1f}%"


class Printed(Case):
    def test_figures_are_those_of_the_views(self):
        text = self.text("summary", FLAME)
        main = FLAME, "--time", "main"
        for phase, share, balance in self.rows("phase share load_balance", "phases", *main)[:2]:
            self.assertRegex(text, rf"{re.escape(phase)} +{percent(share)} .* {100 * balance:.0f}%\n")
        efficiency = dict(self.rows("metric value", "efficiency", *main))
        self.assertRegex(text, rf"Parallel efficiency +{percent(efficiency['parallel_efficiency'])}")
        calls = dict(self.rows("name count", "profile", "--type", "MPI call", *main))
        self.assertRegex(text, rf"MPI_Waitall .* {calls['MPI_Waitall']} calls, \d+ ms\n")
        lengths = [length for (length,) in self.rows("duration_ns", "iterations", FLAME)]
        self.assertIn(f" {len(lengths)} iterations of ", text)
        self.assertRegex(text, rf"Longest +iteration {lengths.index(max(lengths)) + 1},")

    def test_a_strip_has_bars_where_its_ranks_wait(self):
        ranks = ["work 100" if rank == 5 else "work 50 Barrier 100" for rank in range(8)]
        text = self.text("summary", self.write("t.paje", mpi_run(*ranks)))
        gap, bars = re.search(r"ranks 0-4,6-7 ( +).?(█+) +50.0%\n", text).groups()
        self.assertAlmostEqual(len(gap), len(bars), delta=2)
        self.assertRegex(text, r"\n   rank 5 +100.0%\n")

    def test_the_threads_of_a_rank_share_a_strip(self):
        self.assertRegex(self.text("summary", FLAME), r"\n   rank 2 .* 95.8%\n   rank 3 ")

    def test_a_hang_has_the_open_calls_of_each_group(self):
        text = self.text("summary", DATA / "hang")
        self.assertRegex(text, r"Rank 2 at the end\n +internal_Recv\n")
        self.assertRegex(text, r"Ranks 0-1,3 at the end\n +internal_Barrier\n")

    def test_a_campaign(self):
        log = DATA / "campaign.log"
        text = self.text("summary", log)
        for part in "Outcomes", "Exceptions", "Instructions that crash most", "fault to the exception":
            self.assertIn(part, text)
        loads = [outcome for opcode, outcome in self.rows("opcode outcome", "trials", log) if opcode == "LDG"]
        self.assertRegex(text, rf"\n   LDG +[\d.]+% .* {loads.count('crash')} of ")

    def test_a_memory_log(self):
        text = self.text("summary", DATA / "memory.txt")
        self.assertRegex(text, r"\n   rank 5 +▂.*█. 1.95 GiB\n")
        self.assertRegex(text, r"Most growth\n   rank 5 +1.29 GiB")

    def test_harmless_problems_take_the_last_line(self):
        path = self.write("t.paje", mpi_run("work 5", "work 5") + "pop 6e-3 S 1\n")
        last = self.text("summary", path).splitlines()[-1]
        self.assertRegex(last, "Problems +1 .*which change no figure")


class Wide(ScreenCase):
    def test_two_columns_on_one_screen(self):
        self.browse(FLAME)
        self.match(r"^ Efficiency in the main part ─+ +Phases ─+ balance")
        self.see("Producer")
        self.assertNotIn("more below", self.screen())

    def test_every_part_leads_to_its_pane(self):
        self.browse(FLAME)
        self.see("Parallel efficiency")
        for line, pane in (
            ("rank 1", "Timeline"),
            ("Parallel efficiency", "Efficiency"),
            ("33.2%", "Phases"),
            ("Marker", "Iterations"),
            ("MPI_Waitall", "Profile"),
            ("Records", "Types"),
        ):
            self.press("M")
            self.see("The mouse is on")
            y, x = next((y, row.index(line)) for y, row in enumerate(self.screen().splitlines()) if line in row)
            self.tmux("send-keys", "-l", f"\033[<0;{x + 1};{y + 1}M\033[<0;{x + 1};{y + 1}m")
            self.see(f"Enter opens {pane}")
            self.press("Enter")
            self.see_no("Enter opens")
            self.assertIn(pane, self.screen().splitlines()[1])
            self.expect("Escape", f"Enter opens {pane}")
            self.expect("M", "The mouse is off")

    def test_idle_time_is_left_blank(self):
        body = "1:0:1:1:1:0:50:1 | 1:0:1:1:1:50:100:0 | 1:0:1:2:1:0:100:1"
        self.browse(self.write("t.prv", paraver(body)))
        self.match(r"rank 0 {80,}.?·{80,} +50.0%")
        self.assertNotRegex(self.screen().partition("Efficiency")[0], "█")

    def test_waiting_is_drawn_although_more_is_idle(self):
        threads = "1:0:1:1:1:0:1:1 | 1:0:1:1:1:1:100:3 | 1:0:1:1:2:0:1:1 | 1:0:1:1:3:0:1:1 | 1:0:1:2:1:0:100:1"
        self.browse(self.write("t.prv", paraver(threads, (3, 1))))
        self.see("■ waiting  · idle")
        waiting = re.search(r"38;5;(\d+)m■\S* (\x1b\S*)?waiting", self.screen("-e"))[1]
        self.until(lambda: re.search(rf"48;5;{waiting}m {{150}}", self.screen("-e", "-N")), "a long bar")

    def browse(self, *arguments):
        super().browse(*arguments, before="TERM=xterm-256color")


class Small(ScreenCase):
    size = (80, 24)

    def test_the_first_screen_has_the_finding_the_strips_and_the_figures(self):
        self.browse(FLAME)
        for text in "Rank 2 computes 1.8 times", "iteration", "Parallel efficiency", "more below":
            self.see(text)
        self.press("G")
        self.see_no("more below")
