import json

from support import DATA, Case
from traces import MS, mpi_run

STENCIL, HYBRID = DATA / "stencil.paje", DATA / "hybrid.prv"
CONTRACT = {
    "summary": "format start_ns end_ns ranks lanes states events messages problems findings",
    "states": "rank lane type name depth start_ns end_ns duration_ns",
    "events": "rank lane time_ns type type_id name value",
    "messages": "from_rank from_lane to_rank to_lane send_ns recv_ns bytes tag type name",
    "counters": "rank lane name start_ns end_ns value",
    "profile": "type name count total_ns self_ns share min_ns mean_ns max_ns",
    "stack": "rank lane depth name start_ns end_ns duration_ns self_ns status file line",
    "calls": "path depth name count total_ns self_ns",
    "where": "ranks count stack",
    "histogram": "name from_ns to_ns count total_ns",
    "matrix": "from_rank to_rank count bytes",
    "efficiency": "metric value",
    "waits": "rank kind name caused_by_rank count wait_ns",
    "path": "rank lane name start_ns end_ns duration_ns",
    "problems": "kind count file line message",
}


class Query(Case):
    """The states, by start, last 10, 4, 6, 2 and 8 ms."""

    def setUp(self):
        super().setUp()
        self.trace = self.write("run.paje", mpi_run("work 10 Wait 12", "work 4 Waitall 10 Send 18"))

    def durations(self, *options):
        return [time // MS for time, in self.rows("duration_ns", "states", self.trace, *options)]


class Selection(Query):
    def test_ranks(self):
        for text, expected in {
            "0-3,8,^2": [0, 1, 3, 8],
            "1-15:7": [1, 8, 15],
            "^1-14": [0, 15],
            "14-": [14, 15],
        }.items():
            found = [rank for rank, in self.rows("rank", "lanes", STENCIL, "--rank", text)]
            self.assertEqual(found, expected)

    def test_ranks_and_lanes_must_both_hold(self):
        found = self.rows("lane", "lanes", HYBRID, "--rank", "1-2", "--lane", r"\.2$")
        self.assertEqual(found, [("THREAD 1.2.2",), ("THREAD 1.3.2",)])

    def test_listings_show_rows_whole_and_totals_clip(self):
        self.assertEqual(self.durations("--time", "5ms..11ms"), [10, 6, 2, 8])
        self.assertEqual(
            self.rows("name total_ns share", "profile", self.trace, "--time", "5ms..9ms"),
            [("MPI_Waitall", 4 * MS, 0.5), ("computing", 4 * MS, 0.5)],
        )

    def test_spellings_of_a_window(self):
        for text in "9ms..18ms", "9..18ms", "0.009s..", "50%..", "9000000..", "9000us..100%":
            summary = self.json("summary", self.trace, "--time", text)
            self.assertEqual((summary["start_ns"], summary["end_ns"]), (9 * MS, 18 * MS), text)

    def test_a_state_that_only_touches_the_window_is_outside(self):
        self.assertEqual(self.durations("--time", "4ms..10ms"), [10, 6])

    def test_match_has_smart_case(self):
        self.assertEqual(self.durations("--match", "wait"), [6, 2])
        self.assertEqual(self.durations("--match", "WAIT"), [])
        self.assertEqual(self.durations("--match", "Wait", "--exclude", "all$"), [2])

    def test_an_empty_selection_is_told(self):
        self.refused(0, "no lane is selected", "states", self.trace, "--rank", "9")
        self.refused(0, "lasts from 0s to 18ms", "states", self.trace, "--time", "1s..2s")

    def test_only_changes_no_rows(self):
        selection = "--rank", "1,3", "--time", "20ms..60ms"
        for trace in STENCIL, HYBRID:
            for view in "states", "events", "messages", "profile", "efficiency", "matrix":
                with self.subTest(trace=trace.name, view=view):
                    kept = self.json(view, trace, *selection, "--only")
                    self.assertEqual(kept, self.json(view, trace, *selection))

    def test_profile_equals_the_sum_of_the_listed_states(self):
        low, high, totals = 101_234_567, 345_678_901, {}
        for rank, name, start, end in self.rows("rank name start_ns end_ns", "states", STENCIL):
            if min(end, high) > max(start, low):
                totals[rank, name] = totals.get((rank, name), 0) + min(end, high) - max(start, low)
        rows = self.rows(
            "rank name total_ns", "profile", STENCIL, "--by", "rank", "--time", f"{low}..{high}"
        )
        self.assertEqual({(rank, name): time for rank, name, time in rows if time}, totals)


class Expressions(Query):
    def test_conditions(self):
        for text, expected in {
            "duration > 2ms and name ~ /Wait/": [6],
            "duration_ns == 4000000": [4],
            "duration >= 0.008 s or start == 4000us": [10, 6, 8],
            "not rank == 1 and duration < 5ms": [2],
            "rank == 0 or rank == 1 and duration == 4ms": [10, 4, 2],
            "abs(start - 5ms) < 2ms": [6],
            "duration > 50% * end": [10, 4, 6],
            "end - start * 2 == 2ms": [6],
            "-duration < -7ms": [10, 8],
            "(start + 2ms) / duration == 1": [6],
            "name == computing": [10, 4],
            "name != 'computing' && lane !~ /-0$/": [6, 8],
            "cpu > 0 or cpu <= 0": [],
            "duration / 0 > 1": [],
        }.items():
            self.assertEqual(self.durations("--where", text), expected, text)

    def test_several_conditions_must_all_hold(self):
        self.assertEqual(self.durations("--where", "rank == 1", "--where", "start > 0"), [6, 8])

    def test_sizes(self):
        for text in "bytes == 64KiB", "bytes < 0.1MB", "bytes == 65536":
            found = self.rows("bytes count", "messages", STENCIL, "--where", text, "--by", "bytes")
            self.assertEqual(found, [(65536, 768)])

    def test_a_mistake_is_shown_where_it_is(self):
        for text, column, message in [
            ("rank == 1 and duraton > 2ms", 15, "did you mean 'duration'"),
            ("duration > 2parsecs", 12, "unknown unit"),
            ("duration > 2MB", 12, "cannot be mixed"),
            ("(rank == 1", 11, ") is expected"),
            ("name ~ /Wait", 8, "never closed"),
            ("duration", 9, "a comparison"),
            ("1 < rank < 3", 12, "cannot be chained"),
        ]:
            first, source, pointer = self.run_ranklet(
                "states", self.trace, "--where", text, status=2
            ).err.splitlines()
            self.assertIn(message, first)
            self.assertEqual((source, pointer), ("  " + text, " " * (column + 1) + "^"))


class Shape(Query):
    def test_sort_limit_and_columns(self):
        self.assertEqual(self.durations("--sort", "duration"), [2, 4, 6, 8, 10])
        self.assertEqual(self.durations("--sort", "-duration_ns", "--limit", "2"), [10, 8])
        self.assertEqual(self.durations("--sort", "rank"), [10, 2, 4, 6, 8])
        self.assertEqual(self.durations("--limit", "0"), [])
        found = self.json("states", self.trace, "--columns", "end,rank", "--limit", "1")
        self.assertEqual([list(row.items()) for row in found], [[("end_ns", 10 * MS), ("rank", 0)]])

    def test_groups_are_of_the_filtered_rows_and_clip_to_the_window(self):
        options = "--by", "rank", "--match", "MPI", "--time", "..11ms"
        found = self.rows("rank count duration_ns", "states", self.trace, *options)
        self.assertEqual(found, [(0, 1, MS), (1, 2, 7 * MS)])

    def test_every_view_begins_with_its_documented_columns(self):
        for view, columns in CONTRACT.items():
            header = self.text(view, HYBRID, "--format", "csv").splitlines()[0].split(",")
            self.assertEqual(header[: len(columns.split())], columns.split())

    def test_no_result_depends_on_the_number_of_threads(self):
        for view in CONTRACT:
            for trace in STENCIL, HYBRID:
                one, many = (self.text(view, trace, "--format", "csv", "-j", n) for n in (1, 5))
                self.assertTrue(one == many, f"{view} {trace.name}")


class ExitStatus(Query):
    def test_fail_if_sees_rows_beyond_the_limit(self):
        options = "states", self.trace, "--limit", "1", "--format", "json", "--fail-if"
        result = self.run_ranklet(*options, "name ~ /Wait/", status=1)
        self.assertEqual(len(json.loads(result.out)), 1)
        self.assertIn("holds for 2 rows", result.err)
        self.assertEqual(self.run_ranklet(*options, "name ~ /Wait/", "--exclude", "MPI").err, "")

    def test_expect_ranks(self):
        self.assertEqual(self.run_ranklet(self.trace, "--expect-ranks", "2").err, "")
        self.refused(1, "expected ranks 0 to 2, but found 0-1", self.trace, "--expect-ranks", "3")

    def test_check(self):
        self.assertIn("No problems", self.text("check", self.trace))
        damaged = self.write("bad.paje", self.trace.read_text() + "nonsense\n")
        self.assertIn("unknown_record", self.text("check", damaged, status=1))
        self.refused(0, "1 problem in the input", "profile", damaged)

    def test_wrong_usage(self):
        for message, *arguments in [
            ("did you mean --rank", "states", "--rnak", "1"),
            ("did you mean profile", "profle"),
            ("not a rank", "states", "--rank", "3-1"),
            ("not a time window", "states", "--time", "soon"),
            ("ends before it begins", "states", "--time", "2s..1s"),
            ("did you mean 'MPI_STATE'", "states", "--type", "MPI_STAT"),
            ("did you mean 'name'", "states", "--sort", "nme"),
            ("did you mean 'lane'", "states", "--columns", "lan"),
            ("did you mean 'rank'", "states", "--by", "rnk"),
            ("There are: metric value", "efficiency", "--by", "function"),
            ("name, rank or lane", "profile", "--by", "node"),
            ("whole number", "states", "--limit", "-1"),
            ("missing closing parenthesis", "states", "--match", "("),
            ("one of: text", "states", "--format", "xml"),
            ("--only needs", "states", "--only"),
            ("and a terminal", "states", "-i"),
        ]:
            self.refused(2, message, *arguments, self.trace)
        self.refused(2, "name a trace", "states")

    def test_failed_output(self):
        self.refused(3, "nowhere/out.csv", "states", self.trace, "-o", "nowhere/out.csv")
        self.refused(
            2, "never overwritten", "states", self.trace, "--format", "csv", "-o", self.trace
        )

    def test_without_a_view_or_a_terminal_the_summary_is_printed(self):
        self.assertEqual(self.text(self.trace), self.text("summary", self.trace))
