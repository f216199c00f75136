"""Each kind of waiting, and each reason why some cannot be traced, on a trace of a few lines."""

from support import Case
from traces import MS, lines, mpi_run, paraver

CALLS = """Send Recv Isend Irecv Wait Waitall Bsend Ibsend Start Probe Iprobe Test Bcast Scatter Gather
    Barrier Allreduce Alltoallv Scan Iallreduce Neighbor_alltoall Comm_split Comm_dup Init Finalize
    Win_fence File_write_all""".split()
COLLECTIVES = CALLS[CALLS.index("Bcast") : CALLS.index("Comm_split")]
PCF = "EVENT_TYPE\n9 50000001 MPI\n9 50000002 MPI collective\nVALUES\n0 Outside MPI\n" + "".join(
    f"{value} MPI_{name}\n" for value, name in enumerate(CALLS, 1)
)
WORLD, ROOT = ":50100004:1", ":50100003:1"


def calls(rank, script, thread=0, application=1):
    """Parts such as "Recv 10 50", perhaps with more events after them, between commas."""
    lane, text = f"0:{application}:{rank + 1}:{thread + 1}", ""
    for part in script.split(","):
        name, entry, left, *more = part.split()
        kind = 50000002 if name in COLLECTIVES else 50000001
        text += f"2:{lane}:{entry}:{kind}:{CALLS.index(name) + 1}{''.join(more)}|"
        text += f"2:{lane}:{left}:{kind}:0|"
    return text


def message(sender, receiver, times):
    """The times are the logical and the physical send, and the same of the receive."""
    asked, sent, posted, arrived = times.split()
    return f"3:0:1:{sender + 1}:1:{asked}:{sent}:0:1:{receiver + 1}:1:{posted}:{arrived}:8:0|"


def events(thread, script):
    """Parts such as "10 60000005:1" for one thread of rank 0, between commas."""
    return "".join("2:0:1:1:{}:{}:{}|".format(thread + 1, *p.split()) for p in script.split(","))


class Waiting(Case):
    def prv(self, body, threads=(1, 1)):
        self.write("run.pcf", PCF)
        return self.write("run.prv", paraver(body, threads))

    def waits(self, trace, *options, unit=1):
        rows = self.rows("rank kind name caused_by_rank wait_ns", "waits", trace, *options)
        return sorted((*row[:-1], row[-1] / unit) for row in rows)

    def findings(self, trace):
        return " ".join(self.json("summary", trace)["findings"])


class PointToPoint(Waiting):
    def test_a_send_is_completed_after_any_number_of_others(self):
        body = calls(0, "Isend 1 2," + "Isend 3 3," * 70 + "Waitall 5 91") + calls(1, "Recv 90 91")
        trace = self.prv(body + message(0, 1, "1 2 90 91"))
        self.assertEqual(self.waits(trace), [(0, "late_receiver", "MPI_Waitall", 1, 85)])

    def test_a_wait_that_completes_a_receive_leaves_the_send_to_the_next(self):
        body = calls(0, "Irecv 1 2, Isend 3 4, Wait 5 20, Wait 30 91")
        body += calls(1, "Send 10 11, Recv 90 91")
        trace = self.prv(body + message(1, 0, "10 11 2 20") + message(0, 1, "3 4 90 91"))
        self.assertEqual(
            self.waits(trace),
            [(0, "late_receiver", "MPI_Wait", 1, 60), (0, "late_sender", "MPI_Wait", 1, 5)],
        )

    def test_a_single_wait_for_a_receive_is_not_for_a_send(self):
        body = calls(0, "Irecv 1 2, Isend 3 4, Wait 5 60") + calls(1, "Isend 10 11, Recv 50 51")
        trace = self.prv(body + message(1, 0, "10 11 2 60") + message(0, 1, "3 4 50 51"))
        self.assertEqual(self.waits(trace), [(0, "late_sender", "MPI_Wait", 1, 5)])

    def test_a_buffered_send_is_local(self):
        for script, sent in ("Bsend 10 60", 60), ("Ibsend 10 11, Wait 12 60", 11):
            body = calls(0, script) + calls(1, "Recv 55 61") + message(0, 1, f"10 {sent} 55 61")
            self.assertEqual(self.waits(self.prv(body)), [])

    def test_a_probe(self):
        body = calls(0, "Probe 1 50, Recv 50 52") + calls(1, "Send 48 49")
        trace = self.prv(body + message(1, 0, "48 49 50 52"))
        self.assertEqual(self.waits(trace), [(0, "late_sender", "MPI_Probe", 1, 47)])

    def test_persistent_requests(self):
        body = calls(0, "Start 10 14, Wait 20 81") + calls(1, "Start 70 74, Wait 80 81")
        trace = self.prv(body + message(0, 1, "12 12 72 81"))
        self.assertEqual(self.waits(trace), [(0, "late_receiver", "MPI_Wait", 1, 50)])

    def test_a_send_may_outlast_its_receive(self):
        body = calls(0, "Send 40 43") + calls(1, "Recv 10 42")
        trace = self.prv(body + message(0, 1, "40 43 10 42"))
        self.assertEqual(self.problems(trace), {})
        self.assertNotIn("violations", self.text("waits", trace))
        trace = self.prv(calls(0, "Send 43 44") + calls(1, "Recv 10 42") + message(0, 1, "43 44 10 42"))
        self.assertIn("received_before_sent", self.problems(trace))
        self.assertIn("Clock violations: 1 ", self.text("waits", trace))


class Polling(Waiting):
    def summed(self, time_in_tests, script="Test 90 91", sent=message(1, 0, "88 89 2 91")):
        body = "1:0:1:1:1:0:100:1|1:0:1:2:1:0:100:1|" + calls(0, "Irecv 1 2")
        body += events(0, f"10 50000304:0, 90 50000305:{time_in_tests}:50000304:9")
        return self.prv(body + calls(0, script) + calls(1, "Send 88 89") + sent)

    def test_failed_tests_that_are_only_summed_up(self):
        self.assertEqual(self.waits(self.summed(80)), [(0, "late_sender", "MPI_Test", 1, 78)])
        self.assertNotIn("Unavailable", self.text("waits", "run.prv"))

    def test_failed_probes_wait_for_the_receive_that_follows(self):
        trace = self.summed(80, "Iprobe 90 91, Recv 92 93", message(1, 0, "88 89 92 93"))
        self.assertEqual(self.waits(trace), [(0, "late_sender", "MPI_Iprobe", 1, 78)])

    def test_the_time_between_tests_may_be_work_or_not(self):
        trace = self.summed(1)
        self.assertEqual(self.waits(trace), [(0, "late_sender", "MPI_Test", 1, 1)])
        self.assertIn("1 pause between failed tests (77 ns)", self.text("waits", trace))
        self.assertIn("Rank 1 computes", self.findings(trace))
        self.assertEqual(self.rows("rank end_ns", "path", trace)[0], (1, 88))

    def test_polling_with_no_message(self):
        self.assertIn("2 polls with no message (81 ns)", self.text("waits", self.summed(80, sent="")))

    def test_tests_that_are_recorded_one_by_one(self):
        ranks = "Irecv 1 Test 3 work 4 Test 6 work 7 Test 9", "work 8 Send 9"
        trace = self.write("run.paje", mpi_run(*ranks, messages=[(1, 0, 8, 9)]))
        self.assertEqual(self.waits(trace, unit=MS), [(0, "late_sender", "MPI_Test", 1, 5)])


class Collectives(Waiting):
    def test_a_posted_one_is_charged_to_the_wait(self):
        body = "c:1:1:3:1:2:3|" + calls(0, f"Isend 10 11, Iallreduce 12 13 {WORLD}, Wait 14 91")
        body += calls(1, f"Iallreduce 5 6 {WORLD}, Recv 80 81, Wait 90 91")
        body += calls(2, f"Iallreduce 89 90 {WORLD}, Wait 90 91") + message(0, 1, "10 11 80 81")
        self.assertEqual(self.waits(self.prv(body, (1,) * 3)), [(0, "collective", "MPI_Wait", 2, 75)])

    def test_a_scan_needs_the_lower_ranks_of_its_communicator(self):
        body = "c:1:1:3:3:1:2|" + calls(2, f"Scan 30 31 {WORLD}") + calls(0, f"Scan 10 31 {WORLD}")
        trace = self.prv(body + calls(1, f"Scan 60 61 {WORLD}"), (1,) * 3)
        self.assertEqual(self.waits(trace), [(0, "collective", "MPI_Scan", 2, 20)])

    def test_the_sizes_tell_the_root_of_a_scatter_or_gather(self):
        part, whole = ":50100001:0:50100002:8", ":50100001:24:50100002:8"
        body = "c:1:1:3:3:4:2|" + calls(1, f"Scatter 10 91 {part} {WORLD} {ROOT}")
        body += calls(2, f"Scatter 10 91 {part} {WORLD}") + calls(3, f"Scatter 90 91 {whole} {WORLD}")
        self.assertEqual(
            self.waits(self.prv(body, (1,) * 4)),
            [(1, "collective", "MPI_Scatter", 3, 80), (2, "collective", "MPI_Scatter", 3, 80)],
        )
        body = "c:1:1:2:2:4|" + calls(3, f"Gather 10 91 :50100001:8:50100002:16 {WORLD}")
        body += calls(1, f"Gather 90 91 :50100001:8:50100002:0 {WORLD} {ROOT}")
        self.assertEqual(self.waits(self.prv(body, (1,) * 4)), [(3, "collective", "MPI_Gather", 1, 80)])

    def test_alltoallv_need_not_synchronise(self):
        body = "c:1:1:3:1:2:3|"
        for rank, times in enumerate(["10 20", "19 20", "90 91"]):
            body += calls(rank, f"Alltoallv {times} {WORLD}")
        trace = self.prv(body, (1,) * 3)
        self.assertEqual(self.waits(trace), [(0, "collective", "MPI_Alltoallv", 1, 9)])
        self.assertNotIn("violations", self.text("waits", trace))

    def test_a_cut_is_lined_up_at_an_alltoallv_in_which_all_meet(self):
        body = "c:1:1:2:1:2|"
        for start in range(0, 100, 20):
            body += calls(0, f"Alltoallv {start + 5} {start + 16} {WORLD}")
            body += calls(1, f"Alltoallv {start + 15} {start + 18} {WORLD}")
        self.run_ranklet("convert", self.prv(body), "--time", "17..79", "-o", "cut.prv")
        self.assertEqual(self.waits("cut.prv"), [(0, "collective", "MPI_Alltoallv", 1, 30)])

    def test_any_thread_may_make_the_next_call_of_its_rank(self):
        body = "c:1:1:2:1:2|" + calls(0, f"Allreduce 10 40 {WORLD}")
        body += calls(0, f"Allreduce 50 90 {WORLD}", thread=1)
        body += calls(1, f"Allreduce 39 40 {WORLD}, Allreduce 89 90 {WORLD}")
        found = self.rows("lane caused_by_rank wait_ns", "waits", self.prv(body, (2, 2)))
        self.assertEqual(found, [("THREAD 1.1.2", 1, 39), ("THREAD 1.1.1", 1, 29)])

    def test_an_intercommunicator(self):
        body = "c:1:2:2:1:2|c:1:3:2:3:4|i:1:1:2:1:3:1|"
        for rank, times in enumerate(["90 91", "5 6", f"10 91 {ROOT}", "10 91"]):
            body += calls(rank, f"Bcast {times} {WORLD}")
        trace = self.prv(body, (1,) * 4)
        self.assertEqual(
            self.waits(trace),
            [(2, "collective", "MPI_Bcast", 0, 80), (3, "collective", "MPI_Bcast", 0, 80)],
        )
        self.assertIn((1, 4, "0-3"), self.rows("communicator size ranks", "communicators", trace))

    def test_applications_never_meet(self):
        self.write("run.pcf", PCF)
        body = "c:1:1:2:1:2|c:1:2:3:1:2:3|"
        for application, rank, entry in (1, 0, 10), (1, 1, 10), (2, 0, 20), (2, 1, 50):
            body += calls(rank, f"Barrier {entry} 60 {WORLD}", application=application)
        head = "#Paraver (x):100_ns:0:2:2(1:1,1:1),3(1:1,1:1,1:1),2\n"
        trace = self.write("run.prv", head + lines(body))
        self.assertEqual(self.waits(trace), [(2, "collective", "MPI_Barrier", 3, 30)])
        self.assertEqual(self.rows("ranks", "communicators", trace), [("0-1",), ("2-4",)])

    def test_start_end_and_new_communicators(self):
        body = calls(0, "Init 1 10, Comm_split 11 31, Comm_dup 32 34, Comm_dup 50 61, Finalize 70 99")
        body += calls(1, "Init 9 10, Comm_split 30 31, Comm_dup 60 61, Finalize 95 99")
        trace = self.prv(body)
        self.assertEqual(
            [(name, time) for _, _, name, _, time in self.waits(trace)],
            [("MPI_Comm_dup", 10), ("MPI_Comm_split", 19), ("MPI_Finalize", 25), ("MPI_Init", 8)],
        )
        self.assertIn("1 call to make communicators (2 ns)", self.text("waits", trace))

    def test_ranks_that_never_meet_are_not_taken_to(self):
        early, late = "work 2 Allreduce 3 Barrier 9", "work 5 Allreduce 6 work 8 Barrier 9"
        trace = self.write("run.paje", mpi_run("work 1 Allreduce 3 Barrier 9", early, late, late))
        self.assertEqual({row[2] for row in self.waits(trace)}, {"MPI_Barrier"})
        self.assertIn("Unavailable: the waiting in 4 collective calls", self.text("waits", trace))

    def test_a_skewed_clock_disproves_nothing(self):
        ranks = "work 1 Recv 2 work 3 Barrier 5", "work 4 Send 5 work 6 Barrier 7"
        trace = self.write("run.paje", mpi_run(*ranks, messages=[(1, 0, 4, 2)]))
        self.assertIn((0, "collective", "MPI_Barrier", 1, 2), self.waits(trace, unit=MS))

    def test_those_who_are_stuck_wait_for_the_one_that_never_comes(self):
        ranks = "work 1 Barrier 3 Barrier 9", "work 2 Barrier 3 work 9"
        found = self.waits(self.write("run.paje", mpi_run(*ranks)), unit=MS)
        self.assertEqual(found, [(0, "collective", "MPI_Barrier", 1, 7)])


class Threads(Waiting):
    OLD = dict(fork="60000001:3", join="60000001:0", body="60000018:3", end="60000018:0")
    OLD |= dict(barrier="60000005:1", leave="60000005:0", task="60000023:4", done="60000023:0")
    OLD |= dict(ask="60000006:3", got="60000006:6:60000032:7", other="60000006:6:60000032:8")
    OLD |= dict(free="60000006:5", taskwait="60000022:1", resume="60000022:0")
    NEW = dict(fork="60002:1", join="60002:0", body="60002:2:60012:3", end="60012:0:60002:0")
    NEW |= dict(barrier="60004:26", leave="60004:0", task="60018:4", done="60018:0")
    NEW |= dict(ask="60005:38:60006:7", got="60005:39:60006:7", other="60005:39:60006:8")
    NEW |= dict(free="60005:40", taskwait="60004:34", resume="60004:0")

    def each(self, *scripts):
        """The trace of these threads, as the old and as the new tracer write it."""
        for words in self.OLD, self.NEW:
            body = ""
            for thread, script in enumerate(scripts):
                body += f"1:0:1:1:{thread + 1}:0:100:1|"
                pairs = zip(script.split()[::2], script.split()[1::2])
                body += events(thread, ",".join(f"{time} {words[word]}" for word, time in pairs))
            yield self.prv(body, (len(scripts),))

    def between(self, trace):
        rows = self.rows("lane name caused_by_lane wait_ns", "waits", trace)
        return sorted((int(a[-1]) - 1, name[7:], int(b[-1]) - 1, time) for a, name, b, time in rows)

    def test_barriers_and_the_path_through_them(self):
        leader = "fork 10 body 11 barrier 40 leave 41 end 50 join 81"
        for trace in self.each(leader, "body 12 barrier 20 leave 41 end 80"):
            self.assertEqual(self.between(trace), [(0, "region end", 1, 30), (1, "barrier", 0, 20)])
            steps = [(lane[-1], end) for lane, end in self.rows("lane end_ns", "path", trace)]
            self.assertEqual(steps, [("1", 40), ("2", 80), ("1", 100)])

    def test_the_path_goes_back_to_the_fork(self):
        leader = "fork 1 body 2 end 9 join 10 fork 50 body 51 end 60 join 91"
        for trace in self.each(leader, "body 2 end 5 body 62 end 90"):
            self.assertEqual(self.between(trace), [(0, "region end", 1, 30), (1, "region end", 0, 4)])
            steps = [(lane[-1], end) for lane, end in self.rows("lane end_ns", "path", trace)]
            self.assertEqual(steps, [("1", 50), ("2", 90), ("1", 100)])

    def test_tasks_in_a_barrier_are_work(self):
        leader = "fork 1 body 2 end 10 task 20 done 30 join 71 task 80 done 90"
        for trace in self.each(leader, "body 2 end 5 task 5 done 70"):
            self.assertEqual(self.between(trace), [(0, "region end", 1, 50)])

    def test_a_lock_is_waited_for_until_its_last_holder_lets_go(self):
        threads = "ask 1 got 2 free 30", "ask 5 got 31 free 60", "ask 6 got 61 free 70"
        for trace in self.each(*threads, "ask 7 other 20 free 90"):
            self.assertEqual(self.between(trace), [(1, "lock", 0, 25), (2, "lock", 1, 54)])
            self.assertEqual(self.rows("kind", "waits", trace, "--by", "kind"), [("lock",)])

    def test_a_cut_cannot_tell_who_had_left_a_region_before_it(self):
        leader = "fork 1 body 2 end 40 join 41 fork 50 body 51 end 60 join 61"
        for trace in self.each(leader, "body 2 end 5 body 52 end 60"):
            self.run_ranklet("convert", trace, "--time", "10..", "-o", "cut.prv")
            self.assertIn("at an end of this part of the run (30 ns)", self.text("waits", "cut.prv"))

    def test_a_wait_for_tasks_is_not_traced(self):
        for trace in self.each("body 1 taskwait 10 task 20 done 30 resume 50 end 60", "body 1 end 60"):
            self.assertIn("2 OpenMP waits (30 ns)", self.text("waits", trace))

    def test_a_loop_with_nowait_has_no_barrier(self):
        body = events(0, "1 60000018:3, 10 60000016:1, 11 60000016:0, 20 60000016:1, 61 60000016:0")
        body += events(1, "1 60000018:3, 40 60000016:1, 41 60000016:0, 60 60000016:1, 61 60000016:0")
        trace = self.prv(body + events(0, "70 60000018:0") + events(1, "70 60000018:0"), (2,))
        self.assertEqual(self.between(trace), [(0, "barrier", 1, 40)])
        self.assertNotIn("Unavailable", self.text("waits", trace))


class Untraced(Waiting):
    def test_each_reason_is_counted(self):
        for script, words in [
            ("Recv 10 50", "1 call with no message (40 ns)"),
            ("Irecv 1 2, Wait 10 50", "1 call with no message (40 ns)"),
            ("Probe 10 50, Recv 50 60", "2 calls with no message (50 ns)"),
            (f"Iallreduce 1 2 {WORLD}, Wait 10 50", "1 collective call (40 ns)"),
            ("Win_fence 10 50", "1 one-sided call (40 ns)"),
            ("File_write_all 10 50", "1 collective file call (40 ns)"),
            (f"Neighbor_alltoall 10 50 {WORLD}", "1 neighbourhood collective (40 ns)"),
        ]:
            trace = self.prv("c:1:1:2:1:2|" + calls(0, script))
            for view in "waits", "path":
                self.assertIn("Unavailable: the waiting in " + words, self.text(view, trace))
            self.refused(3, "cannot be checked", "waits", trace, "--fail-if", "wait > 1s")

    def test_a_root_that_stays_for_the_last_member_may_have_waited(self):
        body = "c:1:1:2:1:2|" + calls(0, f"Bcast 10 51 {WORLD} {ROOT}") + calls(1, f"Bcast 50 51 {WORLD}")
        self.assertIn("until the last member came (40 ns)", self.text("waits", self.prv(body)))

    def test_a_selection_takes_its_share(self):
        trace = self.prv(calls(0, "Recv 10 50, Recv 60 70") + calls(1, "Recv 0 90"))
        self.assertIn("3 calls with no message (140 ns)", self.text("waits", trace))
        text = self.text("waits", trace, "--rank", 0, "--time", "20..55")
        self.assertIn("1 call with no message (30 ns)", text)

    def test_calls_that_return_at_once_stop_no_check(self):
        trace = self.write("run.paje", mpi_run("work 1 Recv 2 work 1000", "work 1000"))
        self.assertIn("Not traced", self.text("waits", trace, "--fail-if", "wait > 1s"))

    def test_the_summary_does_not_take_it_for_the_cost_of_mpi(self):
        findings = self.findings(self.write("run.paje", mpi_run("work 1 Recv 10", "work 1 Recv 10")))
        self.assertIn("90% of the run may be waiting that cannot be traced", findings)
        self.assertNotIn("MPI calls take", findings)
