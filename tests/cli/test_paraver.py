import gzip

from support import DATA, Case
from traces import lines, paraver

STATES = "1:1:1:1:1:0:40:1 | 1:1:1:1:1:40:100:3 | 1:2:1:2:1:10:70:1"
PCF = """STATES | 1 Busy | 3 Stalled, badly
    EVENT_TYPE | 0 7 Phase | 0 8 Old phase | VALUES | 0 None | 1 Set-up | 2 Solve
    EVENT_TYPE | 0 9 Power | PRECISION 2"""


class Paraver(Case):
    def trace(self, body, **options):
        return self.write("run.prv", paraver(body, **options))

    def spans(self, *arguments, **options):
        return self.rows("rank name depth start_ns end_ns", "states", *arguments, **options)

    def totals(self, *arguments):
        return dict(self.rows("name self_ns", "profile", *arguments))


class Header(Paraver):
    def lanes(self, header):
        self.write("run.prv", f"#Paraver (26/01/04 at 16:35):{header}\n1:0:1:1:1:0:5:1\n")
        return self.rows("rank lane", "lanes", "run.prv")

    def test_variants(self):
        two_ranks = [(0, "THREAD 1.1.1"), (1, "THREAD 1.2.1")]
        for header in "9_ns:2(4,4):1:2(1:1,1:2),0", "9:4:1:2(1:1,1:2)", "009_ns:0:1:2:(1:1,1:1)":
            with self.subTest(header):
                self.assertEqual(self.lanes(header), two_ranks)

    def test_ranks_count_on_through_applications(self):
        self.assertEqual(
            self.lanes("9_ns:1(4):2:1(2:1),1(1:1),0"),
            [(0, "THREAD 1.1.1"), (0, "THREAD 1.1.2"), (1, "THREAD 2.1.1")],
        )

    def test_a_task_without_threads_keeps_its_rank(self):
        lanes = self.lanes("9_ns:1(4):1:3(1:1,0:0,1:1),0")
        self.assertEqual(lanes, [(0, "THREAD 1.1.1"), (2, "THREAD 1.3.1")])

    def test_units(self):
        for suffix, end in ("_ns", 9), ("", 9000), ("_us", 9000), ("_ms", 9000000):
            self.lanes(f"9{suffix}:0:1:1(1:1)")
            self.assertEqual(self.json("summary", "run.prv")["end_ns"], end)

    def test_a_record_may_outlast_the_header(self):
        self.assertEqual(self.json("summary", self.trace(STATES, end=50))["end_ns"], 100)

    def test_communicators(self):
        trace = self.trace("c:1:91:3:1:2:3 | c:1:92:2:3:1", threads=(1, 1, 1), communicators=2)
        self.assertEqual(
            self.rows("communicator size ranks", "communicators", trace),
            [(91, 3, "0-2"), (92, 2, "0,2")],
        )


class States(Paraver):
    def test_summary_counts(self):
        trace = self.trace(STATES + "| 2:1:1:1:1:5:7:1:8:2 | 3:1:1:1:1:1:2:2:1:2:1:3:4:64:9")
        summary = self.json("summary", trace)
        expected = dict(format="paraver", start_ns=0, end_ns=100, ranks=2, lanes=2, states=3)
        expected |= dict(events=2, messages=1, problems=0)
        self.assertEqual({key: summary[key] for key in expected}, expected)

    def test_gaps_count_as_idle(self):
        self.assertEqual(
            self.rows("name count total_ns share min_ns max_ns", "profile", self.trace(STATES)),
            [
                ("Running", 2, 100, 0.5, 40, 60),
                ("Waiting a message", 1, 60, 0.3, 60, 60),
                ("Idle", 2, 40, 0.2, 10, 30),
            ],
        )

    def test_an_outer_state_resumes(self):
        trace = self.trace("1:1:1:1:1:0:100:1 | 1:1:1:1:1:20:50:12", threads=(1,))
        self.assertEqual(self.spans(trace), [(0, "Running", 0, 0, 100), (0, "I/O", 1, 20, 50)])
        self.assertEqual(self.totals(trace), {"Running": 70, "I/O": 30})

    def test_an_inverted_state_adds_no_time(self):
        trace = self.trace("1:1:1:1:1:0:60:1 | 1:1:1:1:1:80:10:12", threads=(1,))
        self.assertEqual(self.problems(trace), {"inverted_state": (1, 3)})
        self.assertEqual(sum(self.totals(trace).values()), 100)
        self.assertEqual(self.totals(trace)["Running"], 60)

    def test_any_order(self):
        backwards = "|".join(reversed(STATES.split("|")))
        self.assertEqual(self.spans(self.trace(backwards)), self.spans(self.trace(STATES)))

    def test_totals_pass_64_bits(self):
        end = 4 * 10**18
        body = "|".join(f"1:0:1:{task}:1:0:{end}:1" for task in range(1, 7))
        trace = self.trace(body, threads=(1,) * 6, end=end)
        self.assertEqual(self.totals(trace), {"Running": 6 * end})


class Events(Paraver):
    def test_each_pair_is_an_event_with_all_its_bits(self):
        self.write("run.pcf", lines(PCF))
        trace = self.trace(f"2:1:1:1:1:5:7:2:8:1:9:1234:11:{2**64 - 1}:11:-3")
        self.assertEqual(
            self.rows("time_ns type type_id name value", "events", trace),
            [
                (5, "Phase", 7, "Solve", 2),
                (5, "Old phase", 8, "Set-up", 1),
                (5, "Power", 9, None, 12.34),
                (5, "11", 11, None, 2**64 - 1),
                (5, "11", 11, None, -3),
            ],
        )

    def test_an_event_type_as_states(self):
        self.write("run.pcf", lines(PCF))
        trace = self.trace("2:1:1:1:1:10:7:1 | 2:1:1:1:1:30:7:2 | 2:1:1:1:1:90:7:0", threads=(1,))
        for name in "7", "Phase":
            totals = self.totals(trace, "--type", name)
            self.assertEqual(totals, {"Solve": 60, "Set-up": 20, "None": 20})

    def test_mpi_types_are_one_and_never_nest(self):
        body = "2:1:1:1:1:10:50000001:1 | 2:1:1:1:1:30:50000002:8 | 2:1:1:1:1:60:50000002:0"
        trace = self.trace(body, threads=(1,))
        self.assertEqual(
            self.spans(trace, "--type", "MPI call"),
            [(0, "MPI_Send", 0, 10, 30), (0, "MPI_Barrier", 0, 30, 60)],
        )
        self.assertEqual(self.totals(trace, "--type", "MPI call")["Outside MPI"], 50)

    def test_messages_have_physical_and_logical_times(self):
        trace = self.trace("3:1:1:1:1:10:12:2:1:2:1:5:20:4096:7")
        columns = (
            "from_rank to_rank send_ns recv_ns bytes tag logical_send_ns logical_recv_ns to_cpu"
        )
        self.assertEqual(self.rows(columns, "messages", trace), [(0, 1, 12, 20, 4096, 7, 10, 5, 2)])
        self.assertEqual(self.problems(trace), {})


class Files(Paraver):
    def test_companions_name_states_and_lanes(self):
        self.write("run.pcf", lines(PCF).replace("\n", "\r\n"))
        self.write("run.row", "LEVEL THREAD SIZE 2\nleft\nright\n")
        self.trace(STATES)
        expected = [("left", "Busy"), ("right", "Busy"), ("left", "Stalled, badly")]
        for name in "run.prv", "run.pcf", "run.row", ".":
            self.assertEqual(self.rows("lane name", "states", name), expected)

    def test_companions_elsewhere(self):
        pcf = self.write("other/names", lines(PCF))
        row = self.write("other/rows", "LEVEL THREAD SIZE 1\nleft\n")
        found = self.rows("lane name", "states", self.trace(STATES), "--pcf", pcf, "--row", row)
        self.assertEqual(found[:2], [("left", "Busy"), ("THREAD 1.2.1", "Busy")])

    def test_repeated_labels_become_unique(self):
        self.write("run.row", "LEVEL THREAD SIZE 2\nworker\nworker\n")
        self.assertEqual(len(set(self.rows("lane", "lanes", self.trace(STATES)))), 2)

    def test_gzip_and_pipes(self):
        expected, text = self.spans(self.trace(STATES)), paraver(STATES).encode()
        self.assertEqual(self.spans(self.write("x.prv.gz", gzip.compress(text))), expected)
        self.assertEqual(self.spans("-", stdin=text), expected)
        self.assertEqual(self.spans("-", stdin=gzip.compress(text)), expected)

    def test_unreadable_files_get_one_line(self):
        self.write("empty.prv", "")
        self.write("letter.txt", "Dear colleague,\n")
        for name, cause in (
            ("gone.prv", "No such"),
            ("empty.prv", "empty"),
            ("letter.txt", "format"),
        ):
            (line,) = self.run_ranklet("states", name, status=3).err.splitlines()
            self.assertRegex(line, f"{name}.*{cause}")


class Damage(Paraver):
    def test_sound_records_are_kept(self):
        body = """1:1:1:1:1:0:10:1 | 1:1:1:1:1:x:20:1 | 9:1:2 | 1:99:1:1:1:20:30:1
            1:1:1:5:1:0:10:1 | # a comment | 3:1:1:1:1:50:50:2:1:2:1:40:40:8:0"""
        trace = self.trace(body)
        self.assertEqual(
            self.problems(trace),
            {
                "malformed_line": (1, 3),
                "unknown_record": (1, 4),
                "wrong_cpu": (1, 5),
                "undeclared_lane": (1, 6),
                "received_before_sent": (1, 8),
            },
        )
        result = self.run_ranklet("states", trace, "--columns", "rank,end", "--format", "csv")
        self.assertEqual(result.out.split(), ["rank,end_ns", "0,10", "4,10", "0,30"])
        self.assertRegex(result.err, r"\Aranklet: 5 problems [^\n]*\n\Z")

    def test_a_last_line_without_its_newline(self):
        trace = self.write("run.prv", paraver(STATES).rstrip())
        self.assertEqual(len(self.spans(trace)), 3)
        self.assertEqual(self.problems(trace), {"possibly_cut": (1, 4)})

    def test_a_cut_gzip_stream_keeps_its_start(self):
        packed = gzip.compress((DATA / "hybrid.prv").read_bytes())
        trace = self.write("run.prv.gz", packed[: len(packed) // 2])
        summary = self.json("summary", trace)
        self.assertTrue(summary["partial"])
        self.assertGreater(summary["states"], 300)
        self.assertIn("cut_stream", self.problems(trace))
