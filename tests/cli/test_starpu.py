"""What StarPU's traces mean."""

from support import Case
from traces import MS, lines, paje_header

TYPES = """ctype MPIP 0 "MPI Program" | ctype P MPIP Program | ctype Mm P "Memory Manager"
    ctype W P Worker | ctype UT P "User Thread" | stype Ctx1 W InCtx1 | stype MS Mm "Memory Node State"
    stype WS W "Worker State" | stype US UT "User Thread State" | value I WS Idle "1 0 0"
    create 0 root MPIP 0 root | create 0 1_p P root 1_program | create 0 1_mm0 Mm 1_p 1_MEMMANAGER0
    create 0 1_w0 W 1_p 1_CPU0 |"""
DETAILED = {"task": "SetState Time Type Container Value JobId"}


class StarPU(Case):
    def trace(self, body, **more):
        return self.write("t.paje", paje_header(**more) + lines(TYPES + body))

    def test_a_task_may_have_any_name(self):
        for name in ("internal_forces", "action_step", "MPI_pack", "mpi_send"):
            trace = self.trace(f"set 0 WS 1_w0 {name} | set 99 WS 1_w0 I | set 100 WS 1_w0 I")
            self.assertEqual(self.json("efficiency", trace)[0]["value"], 0.99, name)

    def test_workers_lead_the_profile_and_the_stack(self):
        trace = self.trace(
            """set 0 MS 1_mm0 Allocating | set 1 WS 1_w0 gemm | set 1 Ctx1 1_w0 gemm
            set 2 WS 1_w0 I | set 9 WS 1_w0 I"""
        )
        self.assertEqual(self.json("profile", trace)[0]["type"], "Worker State")
        self.assertEqual(set(self.rows("lane", "stack", trace)), {("1_CPU0",)})
        self.assertEqual(self.rows("name", "stack", trace, "--lane", "MEM"), [("Allocating",)])
        self.assertIn("its true length is in Worker State", self.text("summary", trace))

    def test_a_task_that_is_set_twice_counts_once_but_for_pj_dump(self):
        in_order, late = "set 0 WS 1_w0 I | {} set 4 WS 1_w0 I", "{} set 4 WS 1_w0 I | set 0 WS 1_w0 I"
        for second, more in (("task 1 WS 1_w0 gemm 17", DETAILED), ("set 1 WS 1_w0 gemm", {})):
            for body in (in_order, late):
                trace = self.trace(body.format(f"set 1 WS 1_w0 gemm | {second} |"), **more)
                self.run_ranklet("convert", trace, "-o", "out.paje")
                for path in (trace, "out.paje"):
                    self.assert_counts_once(path)

    def assert_counts_once(self, trace):
        for view in (["profile"], ["calls"], ["histogram"], ["states", "--by", "name"]):
            self.assertEqual(self.rows("count", *view, trace, "--match", "gemm"), [(1,)], view)
        self.assertEqual(self.rows("duration_ns", "stack", trace, "--match", "gemm"), [(3 * MS,)])
        dump = self.text("convert", trace, "--format", "pjdump").splitlines()
        spans = [row.split(", ")[5] for row in dump if row.endswith("gemm")]
        self.assertEqual(spans, ["0.000000", "3.000000"])

    def test_the_mpi_thread_is_not_created_as_a_user_thread(self):
        trace = self.trace("push 1 US 1_t77 Sc | pop 2 US 1_t77")
        self.assertEqual(self.problems(trace), {})
        self.assertIn((1, "1_t77", "User Thread"), self.rows("rank lane type", "lanes", trace))
        self.assertEqual(list(self.problems(self.trace("set 1 WS 1_w9 I"))), ["undeclared_lane"])

    def test_the_streams_of_a_gpu_are_one_device(self):
        labels = "1_CUDA0_0 1_CUDA0_1 1_HIP1 1_OpenCL2".split()
        body = "set 0 WS 1_w0 gemm | set 9 WS 1_w0 I |"
        for start, label in enumerate(labels):
            body += f"create 0 {label} W 1_p {label} | set {start} WS {label} gemm |"
            body += f"set {start + 2} WS {label} I |"
        found = self.rows("rank device compute_ns", "gpu", self.trace(body))
        self.assertEqual(found, [(1, "CUDA0", 3 * MS), (1, "HIP1", 2 * MS), (1, "OpenCL2", 2 * MS)])

    def test_each_kind_of_worker_has_its_idle_time_drawn(self):
        body = "set 0 WS 1_w0 gemm | set 5 WS 1_w0 I | create 0 g W 1_p 1_CUDA0 | set 0 WS g I |"
        trace = self.trace(body + "set 5 WS g gemm | set 10 WS g I")
        picture = self.text("efficiency", trace, "--picture", "--width", 60)
        self.assertRegex(picture, r"CPUs +█{20,}\n")
        self.assertRegex(picture, r"GPUs {20,}█{20,}\n")
