"""Comparing runs: by rank and phase, the scaling table, the pictures, and the run that the panes show."""

import re

from support import DATA, Case
from terminal import ScreenCase
from traces import MS, mpi_run, paje, paraver

HEALTHY, LATE = DATA / "healthy.paje", DATA / "late-sender.paje"


class Runs(Case):
    def runs(self, *scripts):
        return [self.write(f"{chr(97 + i)}.paje", mpi_run(*ranks)) for i, ranks in enumerate(scripts)]


class Changes(Runs):
    def test_by_rank(self):
        runs = self.runs(["work 8 Barrier 10", "work 10"], ["work 3 Barrier 14", "work 14", "work 14"])
        self.assertEqual(
            self.rows("rank name a_total_ns b_total_ns change_ns", "diff", *runs, "--by", "rank"),
            [
                (0, "MPI_Barrier", 2 * MS, 11 * MS, 9 * MS),
                (0, "computing", 8 * MS, 3 * MS, -5 * MS),
                (1, "computing", 10 * MS, 14 * MS, 4 * MS),
                (2, "computing", None, 14 * MS, None),
            ],
        )
        lanes = self.rows("lane change_ns", "diff", *runs, "--by", "lane", "--match", "comp")
        self.assertEqual(lanes, [("rank-0", -5 * MS), ("rank-1", 4 * MS), ("rank-2", None)])
        self.refused(2, "not by 'ratio'", "diff", *runs, "--by", "ratio")

    def test_by_phase_is_what_phases_gives_for_each_run(self):
        runs = DATA / "flame.prv", DATA / "hybrid.prv"
        found = self.rows("name a_total_ns b_total_ns", "diff", *runs, "--by", "phase")
        for index, run in enumerate(runs, 1):
            totals = {row[0]: row[index] for row in found if row[index]}
            self.assertEqual(totals, dict(self.rows("phase total_ns", "phases", run)))

    def test_a_loss_and_a_gain_go_opposite_ways(self):
        runs = self.runs(["work 8 Barrier 10"], ["work 2 Barrier 10"])
        table = self.text("diff", *runs)
        self.assertRegex(table, r"MPI_Barrier .* 6.00 ms +│█+ ")
        self.assertRegex(table, r"computing .* -6.00 ms █+│ ")
        _, axis, *bars = self.text("diff", *runs, "--picture").splitlines()
        zero = axis.index("▏0")
        loss, gain = (re.search(run, "\n".join(bars)).span(1) for run in (r"^.*?(m{9,})", r"\n.*?(l{9,})"))
        self.assertAlmostEqual(loss[0], zero, delta=1)
        self.assertAlmostEqual(gain[1] - len(bars[0]) - 1, zero, delta=1)

    def test_more_runs_compare_the_first_with_the_last(self):
        runs = self.runs(["work 8"], ["work 5"], ["work 2"])
        self.assertEqual(self.rows("change_ns", "diff", *runs, "--by", "name"), [(-6 * MS,)])

    def test_a_window_is_as_far_from_the_start_of_a_run_with_another_clock(self):
        a = self.write("a.paje", paje("push 0 S a A | pop 2 S a | push 2 S a B | pop 4 S a"))
        late = paje("push 100 S a A | pop 101 S a | push 101 S a B | pop 104 S a").replace("create 0", "create 100")
        found = self.rows("name b_total_ns", "diff", a, self.write("b.paje", late), "--time", "0s..2s")
        self.assertEqual(found, [("A", 1000 * MS), ("B", 1000 * MS)])


class Scaling(Runs):
    def test_the_table(self):
        runs = self.runs(["work 80"], ["work 40 Barrier 50", "work 50"], ["work 25 Barrier 40"] * 4)
        columns = "run ranks time_ns speedup parallel_eff load_balance comm_eff comp_scale global_eff ipc_scale"
        found = [
            tuple(round(cell, 4) if isinstance(cell, float) else cell for cell in row)
            for row in self.rows(columns, "diff", *runs)
        ]
        self.assertEqual(
            found,
            [
                ("A", 1, 80 * MS, 1, 1, 1, 1, 1, 1, None),
                ("B", 2, 50 * MS, 1.6, 0.9, 0.9, 1, 0.8889, 0.8, None),
                ("C", 4, 40 * MS, 2, 0.625, 1, 0.625, 0.8, 0.5, None),
            ],
        )
        self.run_ranklet("diff", *runs, "--fail-if", "global_eff < 60%", status=1)
        self.run_ranklet("diff", *runs, "--fail-if", "global_eff < 40%")
        self.run_ranklet("diff", *runs, "--fail-if", "ipc_scale < 40%", status=3)

    def counted(self, name, end, instructions, cycles):
        body = f"1:0:1:1:1:0:{end}:1 | 2:0:1:1:1:0:42000050:0:42000059:0"
        body += f"| 2:0:1:1:1:{end}:42000050:{instructions}:42000059:{cycles}"
        return self.write(name, paraver(body, (1,), end))

    def test_the_factors_of_computation_scalability(self):
        runs = self.counted("a.prv", 100, 400, 200), self.counted("b.prv", 400, 500, 500)
        last = self.rows("comp_scale inst_scale ipc_scale freq_scale", "diff", *runs, "--by", "run")[1]
        self.assertEqual([round(figure, 6) for figure in last], [0.25, 0.8, 0.5, 0.625])

    def test_a_run_that_tells_no_useful_time_has_only_its_speedup(self):
        plain = self.write("b.paje", paje("push 0 S a A | pop 0.04 S a"))
        arguments = "diff", *self.runs(["work 80"]), plain, "--by", "run"
        self.assertEqual(self.rows("speedup global_eff", *arguments)[1], (2, None))
        self.assertIn("The efficiency of B is unavailable", self.text(*arguments))

    def test_timelines_share_one_axis(self):
        runs = self.runs(["work 20 Barrier 40"], ["work 60 Recv 80"])
        text = self.text("diff", *runs, "--by", "run", "--picture", "--width", 93)
        short, long = (line[13:] for line in text.splitlines() if line.startswith(" rank-0"))
        self.assertEqual((len(short), short.index("B"), len(long), long.index("R")), (40, 20, 80, 60))
        self.assertRegex(text, r"computing A 50.0%, B 75.0% .*Barrier A 50.0% .*Recv B 25.0%")
        svg = self.text("diff", *runs, "--by", "run", "--format", "svg")
        self.assertIn("B: b.paje, 1 rank, 80.0 ms", svg)


class Browser(ScreenCase):
    size = (80, 24)

    def test_it_opens_on_the_runs_and_their_timelines(self):
        self.browse("diff", "-i", HEALTHY, LATE)
        for text in "speedup", "A: healthy.paje, 4 ranks", "B: late-sender.paje, 4 ranks":
            self.see(text)
        self.expect("b", "PMPI_Allreduce")
        self.press("Enter")
        self.match(r"by rank +1 of 4 ")

    def test_a_key_swaps_the_run_in_every_pane(self):
        self.browse("diff", "-i", HEALTHY, LATE)
        self.expect("6 T 10ms..50ms Enter v", "ranklet  B: late-sender.paje")
        for pane in "profile", "waits", "states":
            self.command(pane)
            exported = self.export(f"{pane}.csv").decode()
            self.assertEqual(exported, self.text(pane, LATE, "--time", "10ms..50ms", "--format", "csv"))
        self.assertTrue(self.clipboard("Y").endswith(f"10ms..50ms --format csv {LATE}"))
        self.expect("u", "ranklet  A: healthy.paje")
        self.expect("U", "ranklet  B: late-sender.paje")

    def test_the_cursor_keeps_its_lane_and_time(self):
        self.browse("diff", "-i", HEALTHY, LATE)
        self.expect("2 j j @ 25ms Enter", "rank-2 at 25.0")
        self.expect("v C-l", "ranklet  B:")
        self.match(r"rank-2 at 25\.0+ ms: PMPI_Recv")

    def test_a_cell_leads_to_the_timeline_of_its_run(self):
        self.browse("diff", "-i", HEALTHY, LATE)
        self.expect("p G", "B, rank-3 at")
        self.expect("Enter", "ranklet  B: late-sender.paje")
        self.match(r"◆ rank-3 at 80\.")
        self.expect("Escape", "ranklet  A: healthy.paje")

    def test_names_keep_their_colours(self):
        a = self.write("a.paje", mpi_run("work 1 Recv 9 Barrier 10"))
        b = self.write("b.paje", mpi_run("work 1 Recv 2 Barrier 10"))
        self.browse("diff", "-i", a, b)
        colours = []
        for keys, share in ("2 0", "Recv 80.0%"), ("v", "Recv 10.0%"):
            self.expect(keys, share)
            colours.append(re.search(r"38;5;(\d+)m■\S* Recv", self.screen("-e"))[1])
        self.assertEqual(colours[0], colours[1])

    def test_one_run_has_no_other(self):
        self.browse(HEALTHY)
        self.expect("v", "There is one run")
