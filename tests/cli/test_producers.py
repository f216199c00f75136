"""What the producers of Paraver mean by their records, and the figures that follow from it."""

from support import Case
from traces import paraver

STATES = "STATES\n0 Idle\n1 Running\n"


def pcf(*types):
    """Each type is a number, a label, and the labels of its values from 1 on."""
    text = ""
    for number, label, *values in types:
        text += f"\nEVENT_TYPE\n0 {number} {label}\n" + "VALUES\n" * bool(values)
        text += "".join(f"{value} {name}\n" for value, name in enumerate(values, 1))
    return text


def states(task, thread, script, cpu=0):
    """States as "from-to:number"."""
    parts = (part.replace("-", ":") for part in script.split())
    return "".join(f"1:{cpu}:1:{task}:{thread}:{part}|" for part in parts)


def events(task, thread, script):
    """Events as "time:type:value"."""
    return "".join(f"2:0:1:{task}:{thread}:{part}|" for part in script.split())


class Producer(Case):
    def trace(self, body, labels="", threads=(1, 1), names=None, **more):
        if labels:
            self.write("t.pcf", labels)
        if names:
            self.write("t.row", f"LEVEL THREAD SIZE {len(names)}\n" + "\n".join(names) + "\n")
        return self.write("t.prv", paraver(body, threads, **more))

    def efficiency(self, *arguments):
        rows = self.rows("metric value", "efficiency", *arguments)
        return {metric: value and round(value, 4) for metric, value in rows}

    def activity(self, path, *arguments):
        return self.rows("name start_ns end_ns", "states", path, "--type", "Activity", *arguments)


class Extrae(Producer):
    def test_polling_is_not_useful(self):
        body = states(1, 1, "0-100:1") + states(2, 1, "0-20:1 20-25:11 25-90:1 90-100:6")
        body += events(2, 1, "5:50000304:0 90:50000305:70:50000304:999")
        path = self.trace(body)
        self.assertEqual(self.efficiency(path)["parallel_efficiency"], 0.575)
        self.assertEqual(
            self.activity(path, "--rank", 1),
            [
                ("Running", 0, 15),
                ("Polling MPI", 15, 20),
                ("Immediate Receive", 20, 25),
                ("Polling MPI", 25, 90),
                ("Test/Probe", 90, 100),
            ],
        )
        self.assertNotIn("healthy", self.text("summary", path))
        self.assertEqual(self.rows("self_ns", "profile", path, "--match", "Running"), [(185,)])

    def test_older_versions_tell_the_time_between_polls(self):
        body = states(1, 1, "0-90:1 90-100:6") + events(1, 1, "10:50000300:0 90:50000301:30")
        labels = pcf((50000301, "Elapsed time outside MPI_Iprobe"))
        path = self.trace(body, labels, threads=[1])
        self.assertEqual(self.activity(path, "--match", "Poll"), [("Polling MPI", 40, 90)])

    def test_polling_never_takes_more_than_there_is(self):
        body = states(1, 1, "0-100:1") + events(1, 1, "30:50000305:10 50:50000305:900")
        found = self.activity(self.trace(body, threads=[1]), "--match", "Poll")
        self.assertEqual(found, [("Polling MPI", 20, 30), ("Polling MPI", 30, 50)])

    def bursts(self, labels):
        body = ""
        for task in 1, 2:
            body += states(task, 1, "0-30:1 70-100:1") + states(task, 2, "0-30:1 70-100:1")
            body += events(task, 1, "0:40000018:2 70:54000006:30 100:54000006:0")
        return self.trace(body, labels, threads=(2, 2))

    def test_burst_mode(self):
        path = self.bursts(pcf((54000006, "Elapsed time in MPI")))
        figures = self.efficiency(path)
        self.assertEqual(figures["mpi_parallel_efficiency"], 0.7)
        self.assertEqual(figures["parallel_efficiency"], 0.65)
        self.assertEqual(
            self.activity(path, "--lane", "1.1.1", "--time", "31ns..69ns"),
            [("Short bursts", 30, 40), ("MPI calls", 40, 70)],
        )
        self.assertIn("Extrae, in burst mode", self.text("summary", path))
        self.assertIn("Unavailable: burst mode", self.text("waits", path))

    def test_burst_mode_without_labels_has_no_share_of_mpi(self):
        path = self.bursts("")
        self.assertEqual(len(self.efficiency(path)), 3)
        self.assertIn("records no short bursts", self.text("efficiency", path))

    def test_time_with_tracing_off_is_left_out(self):
        body = states(1, 1, "0-60:14 60-100:1") + states(1, 2, "0-60:2 60-80:1")
        body += states(2, 1, "0-100:14") + states(3, 1, "0-50:1 50-100:13")
        path = self.trace(body + events(1, 1, "0:40000012:0 60:40000012:1"), threads=(2, 1, 1))
        figures = self.efficiency(path, "--rank", "0-1")
        self.assertEqual(list(figures.values()), [0.75, 0.75, 1])
        self.assertEqual(self.efficiency(path)["parallel_efficiency"], 0.6667)
        self.assertIn("Tracing is off for 60.0%", self.text("summary", path, "--rank", 0))
        off = self.text("efficiency", path, "--rank", 0, "--time", "10ns..50ns")
        self.assertIn("tracing is off throughout", off)

    def test_a_flush_is_the_tracers_fault(self):
        body = states(1, 1, "0-40:1 40-100:13") + events(1, 1, "40:50000002:8 100:50000002:0")
        body += states(2, 1, "0-10:1 10-69:12 69-99:1 99-100:13")
        body += events(2, 1, "10:40000003:1 69:40000003:0 99:50000002:8 100:50000002:0")
        findings = self.json("summary", self.trace(body))["findings"]
        self.assertEqual(len(findings), 1)
        self.assertRegex(findings[0], "flushes cost 59%.*rank 1")

    def test_who_never_computes(self):
        body = states(1, 1, "0-100:1") + states(1, 2, "0-100:2") + states(1, 3, "0-100:2")
        body += states(2, 1, "0-100:13") + states(2, 2, "0-100:2")
        summary = self.text("summary", self.trace(body, threads=(3, 2, 1, 1)), "--width", 200)
        self.assertIn("2 threads never compute", summary)
        self.assertIn("Rank 1 never computes", summary)
        self.assertIn("Ranks 2-3 have no records", summary)

    def test_threads_without_mpi_have_no_rows_for_it(self):
        path = self.trace(states(1, 1, "0-100:1") + states(1, 2, "0-50:1"), threads=[2])
        self.assertEqual(list(self.efficiency(path).values()), [0.75, 0.75, 1])

    def test_the_summary_counts_only_lanes_that_call_mpi(self):
        body = states(1, 1, "0-50:1 50-100:13") + events(1, 1, "50:50000002:8 100:50000002:0")
        summary = self.text("summary", self.trace(body + states(1, 2, "0-50:1"), threads=[2]))
        self.assertRegex(summary, r"Time by MPI call, on 1 lane\n.*\n? +MPI_Barrier +50.0%")


class Devices(Producer):
    LABELS = pcf((63000006, "CUDA kernel", "gemm", "ncclDevKernel_AllReduce"))
    NAMES = ["THREAD 1.1.1", "GPU-D1.S1", "GPU-D1.S2", "GPU-D2.S1"]

    def streams(self, names=NAMES):
        body = states(1, 1, "0-10:1 10-100:5")
        body += states(1, 2, "0-10:14 10-50:1 70-80:17") + events(1, 2, "10:63000006:1 50:63000006:0")
        body += states(1, 3, "30-40:1 40-60:1 90-100:1")
        body += events(1, 3, "30:63000006:1 40:63000006:2 60:63000006:0 90:63000006:9 100:63000006:0")
        body += states(1, 4, "0-100:1") + events(1, 4, "0:63000006:1 100:63000006:0")
        return self.trace(body, self.LABELS, threads=[4], names=names)

    def test_the_gpu_view_unites_streams(self):
        columns = "rank device span_ns compute_ns communication_ns overlap_ns idle_ns"
        path = self.streams()
        self.assertEqual(list(self.json("gpu", path)[0]), columns.split())
        self.assertEqual(
            self.rows(columns, "gpu", path),
            [(0, "GPU-D1", 90, 50, 20, 10, 20), (0, "GPU-D2", 100, 100, 0, 0, 0)],
        )
        part = self.rows(columns, "gpu", path, "--time", "45ns..75ns", "--lane", "D1")
        self.assertEqual(part, [(0, "GPU-D1", 30, 5, 15, 5, 10)])

    def test_hosts_and_devices_are_judged_apart(self):
        path = self.streams()
        figures = self.efficiency(path)
        self.assertEqual(figures["parallel_efficiency"], 0.5333)
        self.assertEqual(figures["host_parallel_efficiency"], 0.1)
        self.assertEqual(figures["gpu_parallel_efficiency"], 0.75)
        self.assertFalse([name for name in figures if name.startswith(("openmp", "mpi"))])
        findings = self.json("summary", path)["findings"]
        self.assertEqual(len(findings), 1)
        self.assertRegex(findings[0], "GPU-D2.* 2.0 times as long")

    def test_streams_are_found_without_their_names(self):
        self.assertEqual(self.rows("device compute_ns", "gpu", self.streams(None)), [("GPU", 100)])

    def test_a_trace_without_devices_says_so(self):
        self.assertIn("no streams of GPUs", self.text("gpu", self.trace(states(1, 1, "0-9:1"))))

    def test_nsys2prv(self):
        labels = self.LABELS + pcf((63000000, "CUDA library call", "cudaDeviceSynchronize"))
        body = events(1, 1, "20:63000000:1 90:63000000:0 0:9200:1 100:9200:0")
        body += events(1, 2, "10:63000006:1 90:63000006:0")
        path = self.trace(
            body, labels + pcf((9200, "Correlation ID")), [2], ["THREAD 1.1.1", "CUDA-D0.S7"]
        )
        figures = self.efficiency(path)
        self.assertEqual(figures["host_parallel_efficiency"], 0.3)
        self.assertEqual(figures["gpu_parallel_efficiency"], 0.8)
        self.assertIn("nsys2prv", self.text("summary", path))
        self.assertIn("gemm", self.text("timeline", path))
        self.run_ranklet("check", path)


class SharedCpus(Producer):
    def turns(self, second):
        body = "".join(states(1, thread, f"0-{thread}:3") for thread in range(3, 11))
        body += states(1, 1, "10-40:1", cpu=1) + states(1, 2, second, cpu=1)
        body += "".join(states(1, n, f"{10 * n - 10}-{10 * n}:1", cpu=2) for n in range(3, 11))
        return self.trace(body, threads=[10])

    def test_threads_that_take_turns_are_judged_by_their_cpus(self):
        path = self.turns("40-100:1")
        self.assertEqual(list(self.efficiency(path).values()), [0.85, 0.9444, 0.9])
        self.assertIn("take turns on 2 CPUs", self.text("summary", path))
        self.assertRegex(self.text("timeline", path, "--by", "cpu"), r"\n CPU 1 .*\n CPU 2 .*\n =")

    def test_the_cpus_are_kept_in_json(self):
        self.run_ranklet("convert", self.turns("40-100:1"), "-o", "t.json")
        self.assertEqual(list(self.efficiency("t.json").values()), [0.85, 0.9444, 0.9])

    def test_threads_that_compute_at_once_do_not_share_a_cpu(self):
        self.assertEqual(self.efficiency(self.turns("39-99:1"))["parallel_efficiency"], 0.17)

    def test_states_without_cpus_have_no_such_rows(self):
        path = self.trace(states(1, 1, "0-9:1"))
        self.refused(2, "name no CPU", "timeline", path, "--by", "cpu")

    def test_dimemas_is_named(self):
        labels = STATES + "7 Sched. and Fork/Join\n29 Round Trip Time\n"
        self.assertIn("Dimemas", self.text("summary", self.trace(states(1, 1, "0-9:1"), labels)))


class Runtimes(Producer):
    def compss(self, names=None):
        body = "".join(states(*lane, "0-100:1") for lane in [(1, 1), (2, 1), (2, 2), (2, 3), (2, 4)])
        body += events(1, 1, "0:8000001:1 90:8000001:0")
        body += events(2, 2, "50:8000000:1 80:8000000:0 10:8000000:7 40:8000000:0")
        labels = pcf((8000000, "Task", "potrf"), (8000001, "Runtime", "Barrier"))
        return self.trace(body, labels, (1, 4), names)

    def test_only_the_tasks_of_compss_are_work(self):
        path = self.compss()
        self.assertEqual(list(self.efficiency(path).values()), [0.2, 0.3333, 0.6])
        self.assertRegex(self.text("summary", path), r"potrf +10.0%")
        self.assertIn(("potrf", 0.1), self.rows("phase share", "phases", path))
        self.assertIn("--type Activity", self.text("profile", path))
        self.run_ranklet("check", path)

    def test_the_states_that_old_compss_damages_are_explained(self):
        path = self.compss()
        with open(path, "a") as file:
            file.write("1:0:1:2:2:60:5:1\n")
        self.assertEqual(self.problems(path), {"inverted_state": (1, 13)})
        self.assertIn("COMPSs before 3.0", self.text("problems", path))

    def test_compss_may_name_its_executors(self):
        names = ["MAIN APP", "WORKER MAIN", "EXECUTOR (1.2.2)", "WORKER FS", "EXECUTOR (1.2.4)"]
        self.assertEqual(self.efficiency(self.compss(names))["parallel_efficiency"], 0.3)

    OVNI = pcf(
        (4, "Thread: thread state", "Running", "Paused", "Dead"),
        (11, "nOS-V task type of the RUNNING thread", "solve"),
        (14, "nOS-V task MPI rank of the RUNNING thread"),
        (25, "MPI function of the RUNNING thread", "MPI_Barrier"),
    )

    def ovni(self):
        body = events(1, 1, "0:4:1 10:11:1:14:2 30:11:0:14:0:25:1 90:25:0 95:4:3")
        body += events(1, 2, "0:4:1:11:1:14:1 80:11:0:14:0:25:1 90:25:0")
        return self.trace(body, self.OVNI, [2])

    def test_ovni(self):
        path = self.ovni()
        self.assertEqual(self.rows("rank", "lanes", path), [(1,), (0,)])
        self.assertEqual(
            [row[0] for row in self.activity(path, "--rank", 1)],
            ["No task", "solve", "MPI_Barrier", "No task", "Dead"],
        )
        self.assertEqual(self.efficiency(path)["parallel_efficiency"], 0.5)
        self.assertEqual(self.rows("rank caused_by_rank wait_ns", "waits", path), [(1, 0, 50)])
        self.assertEqual(self.rows("name", "stack", path, "--rank", 0), [("solve",), ("MPI_Barrier",)])
        self.assertIn("solve", self.text("timeline", path))

    def test_only_cannot_choose_the_ranks_of_ovni(self):
        self.refused(2, "known only once", "profile", self.ovni(), "--only", "--rank", 1)

    def test_without_a_runtime_ovni_threads_work_while_they_run(self):
        path = self.trace(events(1, 1, "0:4:1 40:4:2 60:4:1"), self.OVNI, [1])
        self.assertEqual(self.efficiency(path)["parallel_efficiency"], 0.8)

    def test_a_trace_of_counters_opens_on_them(self):
        path = self.trace(events(1, 1, "0:7:10:8:0 50:7:30"), pcf((7, "Watts"), (8, "Unused")), [1])
        self.assertEqual(self.rows("value", "counters", path, "--type", "Watts"), [(10,), (30,)])
        summary, timeline = self.text("summary", path), self.text("timeline", path)
        self.assertIn("only 2 counters: Watts, Unused", summary)
        self.assertNotIn("Idle", summary + timeline)
        self.assertIn("Watts", timeline)
        self.assertNotIn("Unused", timeline)

    def test_the_one_state_of_ear_is_not_work(self):
        self.write("t.pcf", pcf((9, "DC_NODE_POWER_W")))
        text = paraver(states(1, 1, "0-100:1") + events(1, 1, "0:9:300 100:9:0"), [1])
        path = self.write("t.prv", text.rstrip())
        self.assertIsNone(self.efficiency(path)["parallel_efficiency"])
        self.run_ranklet("check", path)
