"""What the views do past the sizes at which they shorten a list or change their method."""

from support import Case
from traces import lines, mpi_run, paje, paje_header


class Limits(Case):
    def findings(self, trace):
        return self.json("summary", trace)["findings"]

    def test_a_long_list_of_slow_ranks_is_counted(self):
        ranks = (f"work {12 if rank % 3 == 1 else 10} Barrier 12" for rank in range(36))
        (only,) = self.findings(self.write("run.paje", mpi_run(*ranks)))
        self.assertRegex(only, r"^12 ranks, among them rank \d+, compute 20% longer")

    def test_only_the_first_lanes_of_a_stack_are_named(self):
        body = "ctype P 0 Worker | stype S P Activity"
        for name in "abcdefghij":
            body += f"| create 0 {name} P 0 {name}"
        body += "".join(f"| push 1 S {name} Stuck" for name in "abcdefghij")
        trace = self.write("run.paje", paje_header() + lines(body))
        self.assertEqual(
            self.rows("ranks count", "where", trace), [("a, b, c, d, e, f, g, h and 2 more", 10)]
        )

    def test_a_long_list_of_growing_ranks_is_cut_at_a_comma(self):
        log = "".join(
            f"[FRSS] 08:00:00 | step | node | Rank: {rank} | RSS: {size}M | HWM: {size}M | dt: 1s\n"
            for step in range(2)
            for rank in range(90)
            for size in [100 + step * (500 - rank) * (rank % 3 == 0)]
        )
        self.assertIn(
            "29 ranks (3,6,9,12,15,18,21,24,27,30,33,36,39,42,...) also grew unlike the others.",
            self.findings(self.write("job.txt", log)),
        )

    def test_the_summary_gives_only_the_first_parts_of_a_campaign(self):
        for number in range(25):
            name = f"logs/app{number}/results-modeinst_value-igid0.bfm0.9.txt"
            self.write(name, "_Z3addi-0-7-0.5-1e-05:00a8:FFMA:33:14:6.25:16:\n")
        summary = self.text("summary", "logs")
        self.assertEqual(summary.count(", in 1 of 1"), 24)
        self.assertIn("crashes --by application has all 25.", summary)

    def test_a_histogram_has_a_greatest_number_of_bins(self):
        trace = self.write("run.paje", paje("push 0 S a Long | pop 1 S a"))
        bins = [
            self.rows("from_ns to_ns", "histogram", trace, "--linear", "--bins", count)
            for count in (1000, 4096, 10**6)
        ]
        self.assertNotEqual(bins[0], bins[1])
        self.assertEqual(bins[1], bins[2])

    def test_made_up_text_is_sorted_across_batches(self):
        names = [f"f{i * 37 % 500:03}" for i in range(500)]
        body = "|".join(f"push {i} S a {name} | pop {i + 1} S a" for i, name in enumerate(names))
        found = self.rows("path", "calls", self.write("run.paje", paje(body)), "--sort", "path")
        self.assertEqual([path for path, in found], sorted(names))
