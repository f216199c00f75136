"""OTF2 archives: what their records become, and what their producers mean by them."""

import os
import resource
import subprocess
from fractions import Fraction

import conversions
import otf2
from otf2 import NONE, WORLD, Archive
from support import DATA, RANKLET, Case

HEAT = DATA / "heat"


class ArchiveCase(Case):
    def save(self, archive, name="run"):
        return archive.write(self.dir / name)

    def figures(self, *arguments):
        return dict(self.rows("metric value", "efficiency", *arguments))


class Names(ArchiveCase):
    def test_any_part_of_an_archive_names_it(self):
        expected = self.text("profile", HEAT)
        for part in "traces.otf2", "traces.def", "traces", "traces/", "traces/0.evt", "traces/0.def":
            self.assertEqual(self.text("profile", f"{HEAT}/{part}"), expected, part)

    def test_every_file_is_listed(self):
        read = {file for file, is_read in self.rows("file read", "files", HEAT) if is_read in (True, "yes")}
        self.assertEqual(read, {str(path) for path in HEAT.rglob("*") if path.is_file()})

    def test_what_score_p_leaves_beside_it_is_no_problem(self):
        archive = Archive(1)
        archive.ranks[0].call("main", 0, 5)
        run = self.save(archive)
        self.write("run/scorep.cfg", "SCOREP_ENABLE_TRACING=true\n")
        self.write("run/MANIFEST.md", "# Experiment directory overview\n")
        self.write("run/profile.cubex", b"anchor.xml\0\0\1\2")
        self.write("run/traces.0.thumb", b"\3\x42\0\0")
        self.run_ranklet("check", run)

    def test_two_archives_are_two_runs(self):
        archive = Archive(1)
        archive.ranks[0].call("main", 0, 5)
        self.refused(3, "diff", "profile", self.save(archive), HEAT)

    def test_an_anchor_alone_is_explained(self):
        anchor = (HEAT / "traces.otf2").read_bytes()
        self.refused(3, "read from its own files", "profile", "-", stdin=anchor)
        self.refused(3, "cannot be read without its definitions", "profile", self.write("traces.otf2", anchor))

    def test_a_missing_anchor_is_explained(self):
        archive = Archive(1)
        archive.ranks[0].call("main", 0, 13)
        run = self.save(archive)
        (run / "traces.otf2").unlink()
        for path in run, run / "traces" / "0.evt":
            self.refused(3, "OTF2 archive whose anchor NAME.otf2 is missing", "summary", path)
        self.refused(3, "unrecognised format", "summary", self.write("core", b"\0\1\r\2\0"))

    def test_no_file_of_it_is_written_over(self):
        archive = Archive(1)
        archive.ranks[0].call("main", 0, 5)
        run = self.save(archive)
        self.run_ranklet("profile", run, "-o", run / "traces" / "0.evt", status=2)


class Records(ArchiveCase):
    def test_regions_are_states_with_their_lines(self):
        archive = Archive(2)
        archive.region("solve", file="solve.c", line=12)
        first, second = archive.ranks
        first.enter(0, "main", size=40, mode="fast")
        first.call("solve", 10, 30)
        first.leave(50, "main")
        second.call("solve", 5, 25)
        run = self.save(archive)
        self.assertEqual(
            self.rows("rank name depth start_ns end_ns file line", "stack", run),
            [(0, "main", 0, 0, 50, None, None), (0, "solve", 1, 10, 30, "solve.c", 12), (1, "solve", 0, 5, 25, "solve.c", 12)],
        )
        self.assertEqual([(row["size"], row["mode"]) for row in self.csv("states", run, "--match", "main")], [("40", "fast")])

    def test_frames_that_are_left_out_of_order_or_never(self):
        archive = Archive(1)
        rank = archive.ranks[0]
        for time, name in enumerate(("main", "outer", "inner")):
            rank.enter(time, name)
        rank.leave(10, "outer")
        rank.leave(20, "inner")
        self.assertEqual(
            self.rows("name status", "stack", self.save(archive)),
            [("main", "open"), ("outer", "closed"), ("inner", "unclosed"), ("inner", "stray")],
        )

    def test_a_cycle_clock_is_rounded_exactly(self):
        rate, times = 2_095_191_439, [1, 2, 3, 1_047_595_720, 10**15 + 1, 9 * 10**16 + 7]
        archive = Archive(1, rate=rate, origin=95 * 10**15)
        for start, end in zip(times[::2], times[1::2]):
            archive.ranks[0].call("step", start, end)
        found = [time for row in self.rows("start_ns end_ns", "states", self.save(archive)) for time in row]
        self.assertEqual(found, [int(Fraction(time * 10**9, rate) + Fraction(1, 2)) for time in times])

    def test_clock_offsets_are_applied(self):
        archive = Archive(1)
        archive.ranks[0].offsets = [(0, 100), (1000, 200)]
        archive.ranks[0].call("main", 0, 500)
        self.assertEqual(self.rows("start_ns end_ns", "states", self.save(archive)), [(100, 650)])

    def test_threads_and_streams_have_the_rank_of_their_process(self):
        archive = Archive(2)
        for location in *archive.ranks, archive.thread(1), archive.stream(1, "CUDA[0:7]"):
            location.call("work", 0, 10)
        self.assertEqual(
            self.rows("rank lane", "states", self.save(archive), "--rank", 1),
            [(1, "MPI Rank 1/Master thread"), (1, "OMP thread 1"), (1, "CUDA[0:7]")],
        )

    def test_without_mpi_there_are_no_ranks(self):
        archive = Archive(0)
        archive.thread(0, "Master thread").call("main", 0, 10)
        self.assertEqual(self.rows("rank name", "states", self.save(archive)), [(None, "main")])

    def test_metrics(self):
        archive = Archive(1)
        totals, power, mistaken = archive.metric("PAPI_TOT_INS"), archive.metric("power", mode=otf2.ABSOLUTE, kind=otf2.DOUBLE), archive.metric("watts")
        for time, total, level in (0, 1000, 7), (10, 1400, 9), (30, 1500, 4):
            archive.ranks[0].measure(time, totals, total)
            archive.ranks[0].measure(time, power, level + 0.5)
            archive.ranks[0].measure(time, mistaken, level)
        archive.ranks[0].call("main", 30, 40)
        run = self.save(archive)
        steps = lambda name: self.rows("start_ns end_ns value", "counters", run, "--type", name)
        self.assertEqual(steps("PAPI_TOT_INS")[-2:], [(0, 10, 400), (10, 30, 100)])
        self.assertEqual(steps("power"), [(0, 10, 7.5), (10, 30, 9.5), (30, 40, 4.5)])
        self.assertEqual(steps("watts"), [(0, 10, 7), (10, 30, 9), (30, 40, 4)])
        self.assertIn("1 declared as running totals", self.text("summary", run))

    def test_other_records_are_events(self):
        archive = Archive(1)
        rank = archive.ranks[0]
        rank.put("ParameterInt", 1, archive.add("Parameter", archive.string("level"), 1), -3)
        rank.put("ParameterString", 2, archive.add("Parameter", archive.string("solver"), 0), archive.string("cg"))
        rank.put("RmaPut", 3, 0, 5, 4096, 9)
        rank.put("ProgramEnd", 4, 2)
        rows = self.csv("events", self.save(archive))
        self.assertEqual(
            [(row["type"], row["value"] or row["name"]) for row in rows],
            [("level", "-3"), ("solver", "cg"), ("RMA put", "4096"), ("Program end", "2")],
        )
        self.assertEqual(rows[2]["peer"], "5")

    def test_samples_make_a_stack(self):
        archive = Archive(1)
        main = archive.add("CallingContext", archive.region("main"), NONE, NONE)
        solve = archive.add("CallingContext", archive.region("solve"), NONE, main)
        for time in range(0, 1000, 100):
            archive.ranks[0].put("CallingContextSample", time, solve, 2, 0)
        self.assertEqual(self.rows("name depth", "stack", self.save(archive)), [("main", 0), ("solve", 1)] * 10)

    def test_many_locations_need_few_open_files(self):
        archive = Archive(200)
        for rank in archive.ranks:
            rank.call("main", 0, 10)
        few = lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))
        self.assertEqual(self.rows("count", "profile", self.save(archive), "--jobs", 4, preexec_fn=few), [(200,)])


class Messages(ArchiveCase):
    def messages(self, archive):
        self.saved = self.save(archive)
        return self.rows("from_rank to_rank send_ns recv_ns bytes", "messages", self.saved)

    def test_they_are_paired_by_communicator_and_tag(self):
        archive = Archive(3)
        backwards = archive.communicator("backwards", [2, 1, 0])
        sender, _, receiver = archive.ranks
        sender.send(0, 1, 2, tag=1, size=10)
        sender.send(2, 3, 2, tag=2, size=20)
        sender.send(4, 5, 0, tag=1, size=30, comm=backwards)
        receiver.receive(10, 11, 2, tag=1, size=30, comm=backwards)
        receiver.receive(12, 13, 0, tag=2, size=20)
        receiver.receive(14, 15, 0, tag=1, size=10)
        self.assertEqual(self.messages(archive), [(0, 2, 0, 15, 10), (0, 2, 2, 13, 20), (0, 2, 4, 11, 30)])

    def test_receives_match_in_the_order_of_their_posting(self):
        archive = Archive(2)
        sender, receiver = archive.ranks
        sender.send(10, 11, 1, size=1)
        sender.send(12, 13, 1, size=2)
        receiver.post_receive(0, 1, request=7)
        receiver.post_receive(2, 3, request=8)
        receiver.call("MPI_Wait", 4, 20, ("MpiIrecv", 20, 0, WORLD, 0, 2, 8))
        receiver.call("MPI_Wait", 21, 30, ("MpiIrecv", 30, 0, WORLD, 0, 1, 7))
        self.assertEqual(self.messages(archive), [(0, 1, 10, 30, 1), (0, 1, 12, 20, 2)])

    def test_a_cancelled_send_is_none(self):
        archive = Archive(2)
        sender, receiver = archive.ranks
        sender.call("MPI_Isend", 0, 1, ("MpiIsend", 0, 1, WORLD, 0, 1, 5))
        sender.call("MPI_Wait", 2, 3, ("MpiRequestCancelled", 3, 5))
        sender.call("MPI_Isend", 4, 5, ("MpiIsend", 4, 1, WORLD, 0, 2, 5))
        receiver.receive(0, 9, 0, size=2)
        self.assertEqual(self.messages(archive), [(0, 1, 4, 9, 2)])
        self.assertEqual(self.problems(self.saved), {})

    def test_on_an_intercommunicator_the_peer_is_on_the_other_side(self):
        archive = Archive(3)
        bridge = archive.communicator("bridge", [2], other_side=[1, 0])
        archive.ranks[2].send(0, 1, 0, comm=bridge)
        archive.ranks[1].receive(0, 5, 0, comm=bridge)
        self.assertEqual(self.messages(archive), [(2, 1, 0, 5, 8)])

    def test_the_threads_of_a_rank_send_in_turn(self):
        archive = Archive(2)
        first, second = archive.ranks[0], archive.thread(0)
        for time, thread in enumerate((second, first, second)):
            thread.send(2 * time, 2 * time + 1, 1, size=time)
            archive.ranks[1].receive(10 + 2 * time, 11 + 2 * time, 0, size=time)
        self.assertEqual(self.messages(archive), [(0, 1, 0, 11, 0), (0, 1, 2, 13, 1), (0, 1, 4, 15, 2)])

    def test_a_lone_half_is_an_event_and_a_problem(self):
        archive = Archive(2)
        archive.ranks[0].send(0, 1, 1, tag=1)
        archive.ranks[1].receive(0, 5, 0, tag=2)
        self.assertEqual(self.messages(archive), [])
        self.assertEqual(self.rows("rank type", "events", self.saved), [(0, "Send without receive"), (1, "Receive without send")])
        self.assertEqual(self.problems(self.saved)["unmatched_link"][0], 2)

    def test_the_number_of_threads_changes_nothing(self):
        for view in "messages", "states", "events", "waits":
            self.assertEqual(self.csv(view, HEAT, "--jobs", 1), self.csv(view, HEAT, "--jobs", 7))


class Collectives(ArchiveCase):
    def waits(self, archive):
        return sorted(self.rows("rank name caused_by_rank wait_ns", "waits", self.save(archive)))

    def test_each_is_matched_on_its_communicator(self):
        archive = Archive(4)
        halves = [archive.communicator("even", [0, 2]), archive.communicator("odd", [3, 1])]
        for rank, entry in enumerate((0, 90, 50, 10)):
            archive.ranks[rank].collective("MPI_Allreduce", entry, 100, halves[rank % 2])
        self.assertEqual(self.waits(archive), [(0, "MPI_Allreduce", 2, 50), (3, "MPI_Allreduce", 1, 80)])

    def test_the_root_counts_within_the_communicator(self):
        archive = Archive(3)
        backwards = archive.communicator("backwards", [2, 1, 0])
        for rank, entry in enumerate((0, 70, 40)):
            archive.ranks[rank].collective("MPI_Bcast", entry, 100, backwards, root=0)
        self.assertEqual(self.waits(archive), [(0, "MPI_Bcast", 2, 40)])
        self.assertEqual({(row["communicator"], row["root"]) for row in self.csv("states", "run")}, {("1", "2")})

    def test_one_that_does_not_block_learns_its_communicator_at_its_end(self):
        archive = Archive(3)
        pair = archive.communicator("pair", [0, 1])
        for rank, entry in zip(archive.ranks, (0, 60)):
            rank.call("MPI_Iallreduce", entry, entry + 1, ("NonBlockingCollectiveRequest", entry, 4))
            rank.call("MPI_Wait", entry + 10, 100, ("NonBlockingCollectiveComplete", 100, 11, pair, NONE, 8, 8, 4))
        self.assertEqual(self.waits(archive), [(0, "MPI_Wait", 1, 50)])


class ScoreP(ArchiveCase):
    def test_the_example_names_its_slow_rank_and_line(self):
        self.run_ranklet("check", HEAT)
        self.assertEqual(
            self.rows("kind ranks function line", "findings", HEAT), [("slow_ranks", "1", "!$omp for @heat.c:44", 44)]
        )
        self.assertIn("mostly in !$omp for @heat.c:44: IPC", self.text("summary", HEAT))
        self.assertEqual(len(self.json("iterations", HEAT)), 10)

    def test_a_wait_has_the_function_around_it(self):
        found = set(self.rows("name function line", "waits", HEAT))
        self.assertLessEqual({("MPI_Waitall", "exchange_halo", 18), ("MPI_Allreduce", "residual", 55)}, found)
        self.assertIn("thread_barrier", {kind for (kind,) in self.rows("kind", "waits", HEAT)})

    def test_only_keeps_the_figures_of_its_selection(self):
        for selection in ("--rank", "1-2"), ("--time", "20ms..50ms"), ("--lane", "OMP", "--time", "..30ms"):
            for view in "profile", "messages", "events":
                self.assertEqual(self.csv(view, HEAT, *selection, "--only"), self.csv(view, HEAT, *selection))

    def test_diff(self):
        runs = []
        for end in 10, 30:
            archive = Archive(1)
            archive.ranks[0].call("solve", 0, end)
            runs.append(self.save(archive, f"run{end}"))
        self.assertEqual(self.rows("name a_total_ns b_total_ns", "diff", *runs), [("solve", 10, 30)])

    def test_a_lock_has_a_holder(self):
        archive = Archive(1)
        archive.region("!$omp critical", otf2.OPENMP, otf2.CRITICAL)
        for use, (thread, asked, taken) in enumerate(((archive.ranks[0], 0, 1), (archive.thread(0), 10, 41))):
            steps = ("ThreadAcquireLock", taken, otf2.OPENMP, 3, use), ("ThreadReleaseLock", taken + 39, otf2.OPENMP, 3, use)
            thread.call("!$omp critical", asked, taken + 39, *steps)
        self.assertEqual(self.rows("lane caused_by_lane wait_ns", "waits", self.save(archive)), [("OMP thread 1", "Master thread", 30)])

    def test_kernels_and_copies_on_a_gpu(self):
        archive = Archive(1)
        archive.region("cudaDeviceSynchronize", otf2.CUDA, otf2.WRAPPER)
        archive.region("stencil", otf2.CUDA)
        host, stream = archive.ranks[0], archive.stream(0, "CUDA[0:7]")
        host.call("prepare", 0, 25)
        host.call("cudaDeviceSynchronize", 25, 100)
        stream.put("RmaGet", 10, 0, 0, 4096, 1)
        stream.put("RmaOpCompleteBlocking", 30, 0, 1)
        stream.call("stencil", 40, 100)
        run = self.save(archive)
        self.assertEqual(self.rows("device span_ns compute_ns idle_ns", "gpu", run), [("CUDA 0", 90, 60, 10)])
        self.assertEqual(self.figures(run)["gpu_parallel_efficiency"], 0.6)

    def test_time_with_measurement_off_is_left_out(self):
        archive = Archive(1)
        rank = archive.ranks[0]
        rank.enter(0, "main")
        rank.put("MeasurementOnOff", 30, 2)
        rank.put("MeasurementOnOff", 90, 1)
        rank.collective("MPI_Barrier", 90, 100)
        rank.leave(100, "main")
        self.assertEqual(self.figures(self.save(archive))["parallel_efficiency"], 0.75)


def eztrace(message_ns):
    """Rank 2 is slow, and rank 0 leaves MPI_Init late. Rank 1 gets each message so long after it is sent."""
    archive, ms = Archive(4, creator=""), 10**6
    for number, rank in enumerate(archive.ranks):
        rank.enter(0 if number else 50 * ms, "Working")
        for step in range(30):
            start = (50 + 20 * step) * ms
            ready = start + (12 if number == 2 else 4) * ms
            if number == 0:
                rank.send(ready, ready + 1000, 1)
                rank.send(ready + 1000, ready + 2000, 3)
            elif number == 1:
                rank.receive(ready, ready + message_ns, 0)
            elif number == 3:
                rank.post_receive(ready, ready + 1000, request=1)
            rank.collective("MPI_Allreduce", ready + message_ns * (number == 1) + 3000, start + 20 * ms - 1)
        rank.leave(650 * ms, "Working")
        rank.call("EZTrace finalize", 650 * ms, 650 * ms)
    return archive


class EZTrace(ArchiveCase):
    def test_its_names_tell_what_is_mpi(self):
        run = self.save(eztrace(2000))
        self.assertRegex(self.text("summary", run), "Producer +EZTrace")
        self.assertIn(("slow_ranks", "2", None), self.rows("kind ranks function", "findings", run))

    def test_the_receives_that_it_loses_are_no_problem(self):
        run = self.save(eztrace(2000))
        self.run_ranklet("check", run)
        self.assertIn("30 of 60 have no receive", self.text("summary", run))

    def test_the_main_part_begins_when_all_ranks_work(self):
        run = self.save(eztrace(2000))
        self.assertEqual(self.json("summary", run, "--time", "main")["start_ns"], 50 * 10**6)


class SlowCalls(ArchiveCase):
    def advice(self, call_ns):
        archive = Archive(2)
        for step in range(100):
            start, there = step * 2 * call_ns, archive.ranks[step % 2]
            there.send(start, start + 1, 1 - step % 2)
            there.call("work", start + 1, start + call_ns)
            archive.ranks[1 - step % 2].receive(start, start + call_ns, step % 2)
            for rank in archive.ranks:
                rank.call("work", start + call_ns, start + 2 * call_ns)
        return dict(self.rows("kind text", "findings", self.save(archive, f"run{call_ns}")))["latency"]

    def test_small_messages_that_take_milliseconds_are_not_too_many(self):
        self.assertIn("Make fewer", self.advice(4000))
        self.assertRegex(self.advice(4 * 10**6), "A call takes .* ms .* share cores")


class Conversions(ArchiveCase):
    def mixed(self):
        """Its waits depend on a communicator, a root and the time at which a receive is posted."""
        archive = Archive(30)
        odd = archive.communicator("odd", range(29, 0, -2))
        for number, rank in enumerate(archive.ranks):
            rank.call("setup", 0, 10 + number)
            if number % 2:
                rank.collective("MPI_Bcast", 10 + number, 100, odd, root=3)
        sender, receiver = archive.ranks[:2]
        sender.send(110, 200, 1)
        receiver.post_receive(150, 151, request=1)
        receiver.call("MPI_Wait", 180, 210, ("MpiIrecv", 210, 0, WORLD, 0, 8, 1))
        stream = archive.stream(0, "CUDA[1:7]")
        stream.put("RmaPut", 60, 0, 0, 64, 1, source="host", kind=2)
        stream.put("RmaOpCompleteBlocking", 80, 0, 1)
        stream.enter(90, "kernel", grid=4, block=32, shared=0)
        stream.leave(170, "kernel")
        return self.save(archive)

    def test_the_figures_stay(self):
        mixed = self.mixed()
        self.assertIn(("late_receiver", 40), self.rows("kind wait_ns", "waits", mixed))
        for archive in HEAT, mixed, self.save(eztrace(2000), "eztrace"):
            conversions.check_archive(RANKLET, archive, self.dir)
            subprocess.run(["pj_dump", "-q", self.dir / "paje.paje"], check=True)
            for name in "prv.prv", "paje.paje", "chrome.json":
                self.assertEqual(self.problems(name), {})

    def paused(self):
        """Measurement is off just after MPI_Init, and again at the end."""
        archive = Archive(2)
        for rank in archive.ranks:
            rank.call("MPI_Init", 0, 5000)
            rank.put("MeasurementOnOff", 5001, 2)
            rank.put("MeasurementOnOff", 5100, 1)
            rank.call("solve", 5100, 6000)
            rank.collective("MPI_Barrier", 6000, 9000)
            rank.put("MeasurementOnOff", 9000, 2)
        return self.save(archive)

    def test_the_main_part_stays(self):
        paused = self.paused()
        self.assertIn("from 5.1us to 9us", self.text("summary", paused, "--time", "main"))
        for archive in paused, self.save(eztrace(2000), "eztrace"):
            for name in "run.prv", "run.paje", "run.json":
                self.run_ranklet("convert", archive, "-o", name)
                self.assertEqual(self.figures(name, "--time", "main"), self.figures(archive, "--time", "main"))
                self.assertEqual(self.rows("kind", "findings", name), self.rows("kind", "findings", archive))

    def test_regions_stay_the_main_type(self):
        self.run_ranklet("convert", self.paused(), "-o", "run.json")
        self.assertRegex(self.text("convert", "run.json", "--format", "chrome"), "priority 1.*: Region")

    def test_nothing_differs_from_its_own_conversion(self):
        self.run_ranklet("convert", HEAT, "-o", "heat.prv")
        changes = dict(self.rows("name change_ns", "diff", HEAT, "heat.prv"))
        self.assertEqual({changes[name] for name, in self.rows("name", "profile", HEAT) if name}, {0})
        self.assertIn("Region of A is compared with Function stack of B", self.text("diff", HEAT, "heat.prv"))

    def test_paraver_gets_running_and_user_functions(self):
        self.run_ranklet("convert", HEAT, "-o", "heat.prv")
        columns = "lane name depth start_ns end_ns line"
        self.assertEqual(self.rows(columns, "stack", "heat.prv"), self.rows(columns, "stack", HEAT))
        states = dict(self.rows("name self_ns", "profile", "heat.prv", "--type", "State"))
        own = self.rows("name self_ns", "profile", HEAT, "--exclude", "MPI_|barrier")
        self.assertEqual(states["Running"], sum(time for name, time in own if name))

    def test_paraver_keeps_the_names_of_events(self):
        self.run_ranklet("convert", HEAT, "-o", "heat.prv")
        for kind in "OpenMP construct", "Thread fork":
            found = [self.rows("time_ns name value", "events", trace, "--type", kind) for trace in (HEAT, "heat.prv")]
            self.assertEqual(*found)


class Damage(ArchiveCase):
    def setUp(self):
        super().setUp()
        archive = Archive(2)
        for step in range(4):
            archive.ranks[0].send(10 * step, 10 * step + 5, 1)
            archive.ranks[1].receive(10 * step, 10 * step + 6, 0)
        self.path = self.save(archive)
        self.events = self.path / "traces" / f"{archive.ranks[1].id}.evt"

    def counts(self):
        """Of states by rank. All that is said besides must be ours, and none of it the library's."""
        result = self.run_ranklet("profile", self.path, "--by", "rank", "--columns", "rank,count", "--format", "csv")
        self.assertRegex(result.err, r"\A(ranklet: .*\n)*\Z")
        return dict(tuple(map(int, line.split(","))) for line in result.out.split()[1:])

    def test_a_missing_location(self):
        self.events.unlink()
        self.assertEqual(self.counts(), {0: 4})
        self.assertEqual(list(self.problems(self.path)), ["left_out"])
        self.assertIn(str(self.events), self.run_ranklet("check", self.path, status=1).out)
        self.assertNotIn("healthy", self.text("findings", self.path))

    def test_the_rank_of_a_missing_location_is_absent(self):
        self.events.unlink()
        self.assertEqual(self.json("summary", self.path)["ranks"], 1)
        self.refused(1, "expected ranks 0 to 1, but found 0", "summary", self.path, "--expect-ranks", 2)
        self.assertIn("ranks that are not here", self.text("findings", self.path))
        for view in "summary", "waits", "path":
            self.assertNotRegex(self.text(view, self.path), r"\b(this|a) cut\b|uneven work")

    def test_a_location_that_is_cut_is_named(self):
        os.truncate(self.events, self.events.stat().st_size - 20)
        said = " ".join(self.text("summary", self.path).split())
        self.assertIn(f"first in {self.events} at record", said)
        self.assertNotIn("any lane", said)

    def test_a_location_without_its_definitions(self):
        self.events.with_suffix(".def").unlink()
        self.assertEqual(self.counts(), {0: 4})
        self.assertIn("its .def file is missing", self.run_ranklet("check", self.path, status=1).out)

    def test_a_location_that_is_no_file(self):
        self.events.unlink()
        os.mkfifo(self.events)
        self.assertEqual(self.counts(), {0: 4})

    def test_no_location_at_all(self):
        for file in self.events.parent.iterdir():
            file.unlink()
        self.refused(3, "no location can be read", "profile", self.path)

    def test_events_that_are_cut_at_any_byte(self):
        whole, counts = self.events.read_bytes(), []
        for size in range(len(whole) - 1):
            self.events.write_bytes(whole[:size])
            found = self.counts()
            self.assertEqual(found[0], 4)
            counts.append(found.get(1, 0))
            if size % 16 == 0:
                self.assertEqual(list(self.problems(self.path)), ["truncated"])
        self.assertEqual(counts, sorted(counts))
        self.assertEqual(set(counts), {0, 1, 2, 3, 4})

    def test_a_long_file_that_is_cut(self):
        archive, calls = Archive(1), 30000
        for step in range(calls):
            archive.ranks[0].call("step", 2 * step, 2 * step + 1)
        self.path = self.save(archive, "long")
        events = self.path / "traces" / "0.evt"
        self.assertEqual((self.counts(), self.problems(self.path)), ({0: calls}, {}))
        whole = events.stat().st_size
        for size in 2 * otf2.CHUNK_BYTES + 5, 2 * otf2.CHUNK_BYTES, otf2.CHUNK_BYTES + 5000, 40000:
            os.truncate(events, size)
            self.assertAlmostEqual(self.counts()[0], calls * size / whole, delta=5)
            self.assertEqual(list(self.problems(self.path)), ["truncated"])

    def test_definitions_that_are_cut(self):
        file = self.path / "traces.def"
        whole = file.read_bytes()
        file.write_bytes(whole[:-12])
        self.assertEqual(self.counts(), {0: 4, 1: 4})
        self.assertIn("truncated", self.problems(self.path))
        file.write_bytes(whole[:30])
        self.refused(3, "is cut or damaged and defines no location", "profile", self.path)

    def test_an_anchor_that_is_cut(self):
        os.truncate(self.path / "traces.otf2", 12)
        # libotf2 leaks when it fails to open one, and gives no handle to close.
        result = self.run_ranklet("profile", self.path, status=3, env={**os.environ, "LSAN_OPTIONS": "detect_leaks=0"})
        self.assertRegex(result.err, r"\Aranklet: .*cannot open this anchor.*\n\Z")

    def test_ids_that_are_not_defined(self):
        archive = Archive(1, creator="")
        archive.ranks[0].put("Enter", 0, 77)
        archive.ranks[0].send(1, 2, 0, comm=9)
        archive.ranks[0].send(3, 4, 5)
        archive.ranks[0].put("Leave", 5, 77)
        run = self.save(archive, "odd")
        self.assertEqual(self.rows("name", "states", run), [("(undefined)",), ("MPI_Send",), ("MPI_Send",)])
        self.assertEqual(self.problems(run), {"bad_definition": (2, 1), "unmatched_link": (1, 6)})
