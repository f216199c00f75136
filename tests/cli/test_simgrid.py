"""What SimGrid's traces mean, where that is not what their lines say."""

import random

from simgrid import ANY_SOURCE, ANY_TAG, PROC_NULL, Recording
from support import Case
from traces import MS, lines, paje_header

STYLES = ("isend", "sendrecv", "persistent", "any source", "any tag", "test")


def exchange(run, style, rank, entry, leave, size):
    """Sends to the right at `entry`, and has the message from the left at `leave`."""
    right, left = (rank + 1) % run.ranks + 1, (rank - 1) % run.ranks + 1
    if style == "sendrecv":
        run.call(rank, "PMPI_Sendrecv", entry, leave, [(right - 1, 0, size)], [(left - 1, 0)])
    elif style == "persistent":
        right, own = (peer + 1 if peer < run.ranks else -1 for peer in (right, left))
        run.call(rank, "PMPI_Startall", entry, entry, [(right, 0, size)], [(own, 0)])
        run.call(rank, "PMPI_Waitall", entry, leave, ends=[(left, 0)])
    else:
        run.call(rank, "PMPI_Irecv", entry, entry)
        run.call(rank, "PMPI_Isend", entry, entry, [(right, 0, size)])
    if style == "test":
        run.call(rank, "PMPI_Test", entry, entry + 1)
        run.call(rank, "PMPI_Test", leave - 1, leave)
    elif style not in ("sendrecv", "persistent"):
        end = ANY_SOURCE if style == "any source" else left, ANY_TAG if style == "any tag" else 0
        run.call(rank, "PMPI_Wait", entry, leave, after=[end])


def ring(chance, styles):
    """Each rank takes any style in each step. Returns the trace and its true messages."""
    run, messages = Recording(chance.randint(2, 6)), []
    for step in range(chance.randint(1, 6)):
        entries = [100 * step + chance.choice([0, 0, 10, 30]) for _ in range(run.ranks)]
        for rank, entry in enumerate(entries):
            left, leave = (rank - 1) % run.ranks, max(entry, entries[rank - 1]) + 3
            exchange(run, chance.choice(styles), rank, entry, leave, 10 * step + rank)
            messages.append((left, rank, entries[left] * MS, leave * MS, 10 * step + left))
    return run.finalize(1000).text(), sorted(messages)


class SimGrid(Case):
    def messages(self, *arguments, **options):
        columns = "from_rank to_rank send_ns recv_ns bytes"
        return sorted(self.rows(columns, "messages", *arguments, **options))

    def trace(self, run):
        return self.write("t.paje", run.text())

    def findings(self, trace):
        return str(self.json("summary", trace)["findings"])


class Messages(SimGrid):
    def test_each_call_alone_from_a_file_and_from_a_pipe(self):
        for seed, style in enumerate(STYLES * 2):
            text, expected = ring(random.Random(seed), [style])
            trace = self.write("t.paje", text)
            self.assertEqual((self.messages(trace), self.problems(trace)), (expected, {}), style)
            self.assertEqual(self.messages("-", stdin=text), expected, style)

    def test_calls_of_all_kinds_mixed(self):
        for seed in range(60):
            text, expected = ring(random.Random(seed), STYLES[:-1] if seed % 2 else STYLES[:3] + STYLES[-1:])
            trace = self.write("t.paje", text)
            self.assertEqual((self.messages(trace), self.problems(trace)), (expected, {}), seed)

    def test_they_stay_mended_with_only_and_after_a_conversion_or_a_sort(self):
        text, expected = ring(random.Random(5), STYLES[:3])
        trace = self.write("t.paje", text)
        kept = self.messages(trace, "--rank", "1")
        self.assertEqual(self.messages(trace, "--rank", "1", "--only"), kept)
        for command in ("convert", "sort"):
            self.run_ranklet(command, trace, "-o", f"{command}.paje")
            self.assertEqual(self.messages(f"{command}.paje"), expected)

    def test_sendrecv_has_ids_of_processes_in_older_versions(self):
        run = Recording(3, version="3.28")
        for rank, peer in ((0, 1), (1, 0)):
            run.call(rank, "PMPI_Sendrecv", 1, 2, [(peer + 1, 0, 8)], [(peer + 1, 0)])
        expected = [(0, 1, MS, 2 * MS, 8), (1, 0, MS, 2 * MS, 8)]
        self.assertEqual(self.messages(self.trace(run.finalize(3))), expected)

    def test_a_wildcard_leaves_the_send_that_another_receive_names(self):
        run = Recording(3)
        run.call(1, "PMPI_Send", 1, 1, [(1, 0, 11)])
        run.call(2, "PMPI_Send", 2, 2, [(1, 0, 22)])
        run.call(0, "PMPI_Recv", 3, 4, ends=[(-1, 0)])
        run.call(0, "PMPI_Wait", 4, 5, after=[(2, 0)])
        expected = [(1, 0, MS, 5 * MS, 11), (2, 0, 2 * MS, 4 * MS, 22)]
        self.assertEqual(self.messages(self.trace(run.finalize(6))), expected)

    def test_a_sender_that_runs_ahead_does_not_fill_the_receive_for_another(self):
        run = Recording(3)
        for rank, time in ((1, 1), (1, 2), (2, 8), (2, 18)):
            run.call(rank, "PMPI_Send", time, time, [(1, 0, 8)])
        for time in (0, 10):
            run.call(0, "PMPI_Irecv", time, time)
            run.call(0, "PMPI_Irecv", time, time)
            run.call(0, "PMPI_Testall", time, time + 9)
        trace = self.trace(run.finalize(20))
        found = [(sender, arrived // MS) for sender, _, _, arrived, _ in self.messages(trace)]
        self.assertEqual(found, [(1, 9), (1, 19), (2, 9), (2, 19)])
        self.assertRegex(self.text("summary", trace), "Inferred +4 of the arrivals")

    def test_a_persistent_send_in_another_communicator(self):
        run = Recording(4)
        run.call(0, "PMPI_Start", 1, 1, [(-1, 0, 8)])
        run.call(2, "PMPI_Wait", 0, 2, after=[(1, 0)])
        self.assertEqual(self.messages(self.trace(run.finalize(3))), [(0, 2, MS, 2 * MS, 8)])

    def test_halves_that_stand_for_no_message_are_no_problem(self):
        run = Recording(3)
        run.call(0, "PMPI_Isend", 1, 1, [(-1, 0, 8)])
        run.call(0, "PMPI_Wait", 1, 1, after=[(PROC_NULL, 0)])
        run.call(0, "PMPI_Put", 1, 1, [(2, -6666, 8)])
        # Its neighbours are at the ends of a line, and their Sendrecv writes nothing.
        run.call(1, "PMPI_Sendrecv", 1, 2, [(2, 0, 8)], [(0, 0)])
        trace = self.trace(run.finalize(3))
        self.assertEqual((self.messages(trace), self.problems(trace)), ([], {}))
        self.assertRegex(self.text("summary", trace), "Uncounted +3 of the messages")

    def test_a_send_that_nobody_receives_is_still_a_problem(self):
        run = Recording(2)
        run.call(1, "PMPI_Irecv", 0, 0)
        run.call(0, "PMPI_Send", 1, 1, [(2, 7, 8)])
        run.call(1, "PMPI_Wait", 2, None)
        self.assertEqual(list(self.problems(self.trace(run))), ["unmatched_link"])

    def test_traced_internals_do_not_double_a_message(self):
        run = Recording(2, options="--cfg=tracing/smpi/internals:yes")
        run.call(0, "PMPI_Isend", 1, 1, [(2, 0, 8)] * 2)
        run.call(0, "PMPI_Isend", 2, 2, [(2, 0, 9)] * 2)
        run.call(1, "PMPI_Wait", 0, 3, ends=[(1, 0)], after=[(1, 0)])
        run.call(1, "PMPI_Waitall", 3, 4, ends=[(1, 0)] * 2)
        expected = [(0, 1, MS, 3 * MS, 8), (0, 1, 2 * MS, 4 * MS, 9)]
        self.assertEqual(self.messages(self.trace(run.finalize(5))), expected)

    def test_grouped_ranks_are_of_a_second_type(self):
        body = """ctype 1 0 MPI | ltype L 0 1 1 MPI_LINK | ctype H 0 HOST | ctype 2 H MPI
            create 0 h H 0 node | create 0 a 2 h rank-0 | create 0 b 2 h rank-1
            start 1 L 0 PTP a 1_2_0_1 | end 2 L 0 PTP b 1_2_0_1"""
        trace = self.write("t.paje", Recording(0).head + paje_header() + lines(body))
        self.assertEqual((len(self.messages(trace)), self.problems(trace)), (1, {}))


class Meaning(SimGrid):
    def test_a_replay_calls_its_calls_kernel(self):
        run = Recording(2, first="smpi_replay_run_init")
        run.call(0, "kernel", 100, 100, [(2, 5, 8)])
        # Its waitall forgets the tag.
        run.call(1, "kernel", 0, 101, ends=[(1, 0)])
        trace = self.trace(run)
        found = self.rows("rank kind caused_by_rank wait_ns", "waits", trace)
        self.assertEqual(found, [(1, "late_sender", 0, 100 * MS)])
        self.assertIn("SimGrid, in replay mode", self.text("summary", trace))

    def test_a_prefix_makes_no_mpi_call(self):
        for name in ("internal_solver", "kernel", "mpi_setup"):
            run = Recording(1)
            run.call(0, name, 0, 9)
            run.call(0, "PMPI_Barrier", 9, 10)
            self.assertEqual(self.json("efficiency", self.trace(run))[0]["value"], 0.9, name)

    def late_send(self):
        run = Recording(2)
        run.call(1, "PMPI_Send", 100, 100, [(1, 0, 8)])
        return run

    def test_a_probe_or_waitsome_leaves_a_gap_that_may_be_waiting(self):
        probe, waitsome = self.late_send(), self.late_send()
        probe.call(0, "PMPI_Recv", 103, 104, ends=[(2, 0)])
        waitsome.call(0, "PMPI_Irecv", 0, 0)
        for run in (probe, waitsome):
            findings = self.findings(self.trace(run.finalize(104)))
            self.assertIn("cannot tell whether 48% of the run is work or waiting", findings)
            self.assertNotIn("healthy", findings)

    def test_a_part_that_lacks_the_message_is_not_called_healthy(self):
        run = self.late_send()
        run.call(0, "PMPI_Recv", 103, 105, ends=[(2, 0)])
        whole = self.trace(run.finalize(105))
        parts = [("--time", f"10ms..{end}ms") for end in (90, 101, 104)] + [("--type", "MPI_STATE")]
        for number, part in enumerate(parts):
            for ending in ("paje", "prv", "json")[: 2 + bool(number)]:
                self.run_ranklet("convert", whole, *part, "-o", f"{number}.{ending}")
                self.assertIn("cannot tell", self.findings(f"{number}.{ending}"), (part, ending))
                self.assertEqual(self.json("efficiency", f"{number}.{ending}"),
                                 self.json("efficiency", whole, *(part if number < 3 else ())))
        self.assertIn("lacks the messages", self.text("findings", whole, "--only", *parts[0]))
        text = run.text()
        short = self.write("short.paje", text[: text.rindex("\n", 0, text.index("0.103000")) + 1])
        self.assertIn("lacks the messages", self.findings(short))

    def test_a_part_whose_ranks_have_just_called_is_healthy(self):
        run = Recording(2)
        for time in range(10, 1000, 10):
            for rank in (0, 1):
                run.call(rank, "PMPI_Barrier", time, time)
        self.run_ranklet("convert", self.trace(run.finalize(1000)), "--time", "..505ms", "-o", "a.paje")
        self.assertIn("healthy", self.findings("a.paje"))

    def test_several_messages_put_one_gap_in_doubt_once(self):
        run = Recording(4)
        for sender in (1, 2, 3):
            run.call(0, "PMPI_Irecv", 0, 0)
            run.call(sender, "PMPI_Send", 40, 40, [(1, 0, 8)])
        run.call(0, "PMPI_Comm_rank", 40, 40)
        self.assertIn("whether 10% of the run", self.findings(self.trace(run.finalize(100))))

    def test_a_probe_seems_to_compute_in_ever_longer_steps(self):
        for ends, verdict in (([10, 30, 60, 103], "cannot tell"), ([40, 70, 90, 103], "healthy")):
            run = Recording(2)
            run.call(1, "computing", 0, 100)
            run.call(1, "PMPI_Send", 100, 100, [(1, 0, 8)])
            for entry, leave in zip([0, *ends], ends):
                run.call(0, "computing", entry, leave)
            run.call(0, "PMPI_Recv", 103, 104, ends=[(2, 0)])
            self.assertIn(verdict, self.findings(self.trace(run.finalize(104))))

    def test_a_deadlock_ends_the_ranks_inside_their_calls(self):
        run = Recording(2)
        for rank in (0, 1):
            run.call(rank, "computing", 0, 100)
            run.call(rank, "PMPI_Recv", 100, None)
        self.assertIn("still open: ranks 0-1 in PMPI_Recv", self.findings(self.trace(run)))
