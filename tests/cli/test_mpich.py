from support import DATA, Case
from traces import mpich

CALL = "1 >MPID_Send | 5 <MPID_Send"


class Mpich(Case):
    def calls(self, *texts):
        for number, text in enumerate(texts):
            self.write(f"logs/{number}.log", text)
        return self.rows("rank name duration_ns status", "stack", "logs")

    def test_every_thread_column(self):
        for thread in "7f3c1bcf2740[24071]", "-1208[77]", "1208":
            with self.subTest(thread):
                found = self.calls(mpich(CALL, rank=3, thread=thread))
                self.assertEqual(found, [(3, "MPID_Send", 4000, "closed")])

    def test_a_no_break_space_after_the_verb(self):
        self.assertEqual(self.calls(mpich(CALL).replace(" ", "\u00a0")), self.calls(mpich(CALL)))

    def test_state_labels_lose_their_prefix(self):
        found = self.calls(mpich("1 >MPID_STATE_MPI_SEND | 2 <MPID_STATE_MPI_SEND"))
        self.assertEqual(found, [(0, "MPI_SEND", 1000, "closed")])

    def test_early_lines_get_the_rank_that_their_process_shows_later(self):
        found = self.calls(mpich("1 >Init", rank=-1) + mpich("9 <Init", rank=2))
        self.assertEqual(found, [(2, "Init", 8000, "closed")])

    def test_merged_output_has_one_stack_for_each_process(self):
        first = mpich("10 >A | 30 <A").splitlines(True)
        second = mpich("1 >A | 3 <A", rank=1, thread="7f00[101]").splitlines(True)
        text = f"[0] {first[0]}[1] {second[0]}Hello\n[0] {first[1]}[1] {second[1]}"
        calls = [row for row in self.calls(text) if row[3]]
        self.assertEqual(calls, [(0, "A", 20000, "closed"), (1, "A", 2000, "closed")])
        self.assertIn(("Hello",), self.rows("name", "events", "logs"))

    def test_threads_are_lanes_of_one_rank(self):
        self.calls(mpich(CALL), mpich(CALL, thread="7f99[100]"))
        summary = self.json("summary", "logs")
        self.assertEqual((summary["format"], summary["ranks"], summary["lanes"]), ("mpich", 1, 2))

    def test_files_keep_equal_pids_apart(self):
        found = self.calls(mpich("1 >A | 4 <A"), mpich("2 >A | 3 <A", rank=1))
        self.assertEqual(found, [(0, "A", 3000, "closed"), (1, "A", 1000, "closed")])

    def test_unbalanced_calls_are_normal(self):
        found = self.calls(mpich("1 <Init | 2 >A | 3 >Hook | 4 >B | 6 <B | 9 <A"))
        self.assertEqual(
            [row[1:] for row in found],
            [("Init", None, "stray"), ("A", 7000, "closed")]
            + [("Hook", None, "unclosed"), ("B", 2000, "closed")],
        )
        self.assertEqual(
            self.rows("depth self_ns", "stack", "logs"),
            [(0, None), (0, 5000), (1, None), (1, 2000)],
        )
        self.assertEqual(self.problems("logs"), {})
        self.assertEqual(self.json("summary", "logs")["findings"], [])

    def test_a_torn_line_is_a_problem(self):
        entry, leave = mpich(CALL).splitlines(True)
        log = self.write("torn.log", entry + entry[:22] + leave)
        self.assertEqual(self.problems(log), {"torn_line": (1, 2)})
        self.assertEqual(self.rows("count total_ns", "profile", log), [(1, 4000)])

    def test_messages_keep_their_tabs_and_lose_carriage_returns(self):
        log = self.write("x.log", mpich("1 >A | 2 one\ttwo | 3 <A").replace("\n", "\r\n"))
        self.assertEqual(self.rows("name depth", "stack", log), [("A", 0), ("one\ttwo", 1)])

    def test_separate_clocks_rule_out_waits(self):
        self.assertIn("own origin", self.text("summary", DATA / "hang"))
        for view in "waits", "path":
            result = self.run_ranklet(view, DATA / "hang", "--format", "json")
            self.assertEqual(result.out.strip(), "[]")
            self.assertIn("Unavailable: each process has its own clock", result.err)

    def test_the_hang_is_the_finding(self):
        self.assertEqual(
            self.json("summary", DATA / "hang")["findings"],
            [
                "The trace ends with calls still open: rank 2 in internal_Recv; "
                "ranks 0-1,3 in internal_Barrier. The others wait for rank 2. "
                "If the run hung, look for the call that should match."
            ],
        )

    def test_ranks_in_one_call_are_told_together_however_deep_they_are(self):
        self.calls(
            mpich("1 >internal_Barrier | 2 >Poll"),
            mpich("1 >internal_Barrier", rank=1),
            mpich("1 >internal_Recv", rank=2),
            mpich("1 >internal_Recv", rank=2, thread="7f99[100]"),
            mpich("1 >internal_Barrier | 2 >Read", rank=3),
        )
        (finding,) = self.json("summary", "logs")["findings"]
        self.assertIn(": rank 2 in internal_Recv; ranks 0-1,3 in internal_Barrier.", finding)
