"""Which files are read: each once, all of one run, and none passed over in silence."""

import gzip
import io
import lzma
import os
import shutil
import subprocess
import tarfile

from support import DATA, RANKLET, Case
from traces import lines, mpich, paje, paje_header, paraver

PRV = paraver("1:0:1:1:1:0:100:1")
PCF = "STATES\n1 Busy\n"
ROW = "LEVEL THREAD SIZE 2\nleft\nright\n"


def zstd(data, *options):
    return subprocess.run(["zstd", *options], input=data, capture_output=True, check=True).stdout


PACKERS = {"gz": gzip.compress, "xz": lzma.compress, "zst": zstd}


def memory(rank, *marks, final=False):
    text = "".join(f"[FRSS] step | Rank: {rank} | RSS: {m}K | HWM: {m}K | dt: 1s\n" for m in marks)
    return text + (f"[FRSS] End | Rank: {rank} | HWM: {marks[-1]}K | dt: 1s\n" if final else "")


def process(rank, pid, calls="1 >A | 2 <A"):
    thread = f"7f{pid}[{pid}]"
    return mpich("0 >Init | 1 <Init", -1, thread) + mpich(calls, rank, thread)


def own_rank(rank, alias=None):
    """A Paje file with the containers that all ranks share, and one of its own."""
    own = alias or f"r{rank}"
    return paje_header() + lines(
        f"""ctype J 0 Job | ctype P J Process | stype S P Activity | create 0 job J 0 job
        create 0 {own} P job rank-{rank} | push 1 S {own} work | pop 2 S {own}"""
    )


class Compression(Case):
    def test_a_trace_and_its_companions_are_read_in_each_kind(self):
        views = "states", "stack", "counters"
        expected = [self.csv(view, DATA / "hybrid.prv") for view in views]
        for extension, pack in PACKERS.items():
            for path in DATA.glob("hybrid.*"):
                self.write(f"{extension}/{path.name}.{extension}", pack(path.read_bytes()))
            for name in "", f"/hybrid.prv.{extension}", f"/hybrid.pcf.{extension}":
                self.assertTrue([self.csv(view, extension + name) for view in views] == expected)
            self.assertEqual(self.run_ranklet("check", extension).err, "")

    def test_members_follow_one_another_also_in_a_pipe(self):
        data = (DATA / "stencil.paje").read_bytes()
        expected = self.csv("states", DATA / "stencil.paje")
        for pack in PACKERS.values():
            packed = pack(data[:1000]) + pack(b"") + pack(data[1000:])
            self.assertTrue(self.csv("states", "-", stdin=packed) == expected)

    def test_zstd_with_a_long_window(self):
        packed = zstd(PRV.encode(), "--long=31", "--no-content-size")
        self.assertEqual(self.rows("end_ns", "states", "-", stdin=packed), [(100,)])

    def test_a_cut_stream_gives_only_whole_lines(self):
        text = paraver("|".join(f"1:0:1:1:1:{t * 7}:{t * 7 + 7}:123" for t in range(40000)))
        for extension, pack in PACKERS.items():
            packed = pack(text.encode())
            path = self.write(f"run.{extension}", packed[: len(packed) * 2 // 3])
            self.assertEqual(list(self.problems(path)), ["cut_stream"])
            self.assertEqual(set(self.rows("name duration_ns", "states", path)), {("State 123", 7)})

    def test_a_gzip_header_may_lie_across_any_boundary(self):
        def named(data):
            stream = io.BytesIO()
            with gzip.GzipFile("a name", "wb", fileobj=stream) as file:
                file.write(data)
            return stream.getvalue()

        for before in range(1, 18):
            empty = len(gzip.compress(PRV.encode(), 0))
            first = gzip.compress((PRV + "#" * (65536 - before - empty - 1) + "\n").encode(), 0)
            path = self.write("run.gz", first + named(b"1:0:1:2:1:0:100:1\n"))
            result = self.run_ranklet("states", path, "--format", "csv")
            self.assertEqual((result.out.count("Running"), result.err), (2, ""))

    def test_an_archive_is_refused_by_name(self):
        for name, mode in ("run.tar", "w"), ("run.tar.gz", "w:gz"), ("run.tar.xz", "w:xz"):
            with tarfile.open(self.dir / name, mode) as archive:
                archive.add(DATA / "hang", "hang")
            self.refused(3, f"tar -xf {name}", name)
        self.refused(3, "compressed twice", self.write("a", gzip.compress(gzip.compress(b"x"))))

    def test_a_named_pipe_is_waited_for(self):
        os.mkfifo(self.dir / "pipe")
        command = [RANKLET, "states", "pipe", "--format", "csv"]
        with subprocess.Popen(command, cwd=self.dir, stdout=subprocess.PIPE) as reader:
            (self.dir / "pipe").write_text(PRV)
            self.assertIn(b"Running", reader.stdout.read())


class Companions(Case):
    def test_names_in_capitals(self):
        for name, text in ("RUN.PRV", PRV), ("RUN.PCF", PCF), ("RUN.ROW", ROW):
            self.write(name, text)
        for name in "RUN.PRV", "RUN.PCF", ".":
            self.assertEqual(self.rows("lane name", "states", name), [("left", "Busy")])

    def test_a_cut_companion_is_a_problem(self):
        self.write("run.prv", PRV)
        packed = gzip.compress((PCF + "".join(f"{n} State {n**3}\n" for n in range(2, 999))).encode())
        self.write("run.pcf.gz", packed[: len(packed) // 2])
        self.assertEqual(self.rows("name", "states", "run.prv"), [("Busy",)])
        self.assertIn("run.pcf.gz: labels may be missing", self.text("check", "run.prv", status=1))


class LeftOut(Case):
    def reasons(self, *paths):
        found = self.rows("file read reason", "files", *paths)
        return {name: reason for name, read, reason in found if not read}

    def test_every_file_of_a_directory_is_read_or_named(self):
        self.write("run/dbg-0.log", process(0, 10))
        self.write("run/a/b/c/d/dbg-1.log", process(1, 11))
        self.write("run/notes", "what I did\n")
        self.write("run/dbg-2.log.bz2", "BZh9")
        self.write("run/dbg-3.log", "garbled\n")
        self.write("run/job.err", "")
        self.write("run/.swap", "x")
        (self.dir / "run" / "gone").symlink_to("nowhere")
        causes = {
            "run/a/b/c/d": "too deep",
            "run/notes": "not recognised",
            "run/dbg-3.log": "not recognised",
            "run/dbg-2.log.bz2": "bzip2",
            "run/gone": "No such file",
            "run/job.err": "empty",
            "run/.swap": "hidden",
        }
        reasons, told = self.reasons("run"), self.run_ranklet("stack", "run").err
        self.assertCountEqual(reasons, causes)
        for name, cause in causes.items():
            self.assertIn(cause, reasons[name])
            self.assertIn(f"left out {name}: ", told)
        self.assertEqual(self.rows("kind count", "check", "run", status=1), [("left_out", 4)])
        for name in "a/b/c/d/dbg-1.log", "dbg-2.log.bz2", "dbg-3.log", "gone":
            (self.dir / "run" / name).unlink()
        shutil.rmtree(self.dir / "run" / "a")
        self.assertIn("run/notes", self.run_ranklet("check", "run").err)

    def test_what_lies_beside_a_whole_trace_is_named_but_is_no_problem(self):
        for name, text in ("run.prv", PRV), ("run.pcf", PCF), ("job.sh", "mpirun\n"):
            self.write(f"run/{name}", text)
        self.assertEqual(list(self.reasons("run")), ["run/job.sh"])
        self.assertIn("run/job.sh", self.text("summary", "run"))
        self.run_ranklet("check", "run")

    def test_a_log_whose_lines_come_late_is_found(self):
        self.write("run/job.out", "starting up\n" * 20000 + memory(0, 5))
        self.assertEqual(self.json("summary", "run")["format"], "frss")

    def test_a_directory_with_nothing_to_read_says_why(self):
        self.write("run/a.bz2", "BZh9")
        self.refused(3, "run/a.bz2: the file is compressed with bzip2", "run")


class Copies(Case):
    SAMPLES = {
        "hybrid.prv": "states",
        "healthy.paje": "states",
        "hang/dbg-0.log": "stack",
        "memory.txt": "memory",
        "campaign.log": "crashes",
        "nvbitfi/heat/results-modeinst_value-igid7.bfm0.60.txt": "crashes",
    }

    def test_a_file_beside_its_compressed_self_counts_once(self):
        for index, (name, view) in enumerate(self.SAMPLES.items()):
            data = (DATA / name).read_bytes()
            self.write(f"{index}/{name}", data)
            expected = self.csv(view, index)
            for extension, pack in PACKERS.items():
                self.write(f"{index}/{name}.{extension}", pack(data))
            self.assertTrue(self.csv(view, index) == expected, name)
            self.assertEqual(self.run_ranklet("check", index).err.count("it is a copy of"), 3)

    def test_a_copy_under_another_name_counts_once(self):
        shutil.copy(DATA / "campaign.log", self.dir / "backup")
        both = self.csv("crashes", DATA / "campaign.log", "backup")
        self.assertEqual(both, self.csv("crashes", DATA / "campaign.log"))

    def test_a_copy_that_was_made_while_the_campaign_ran_is_left_out(self):
        whole = (DATA / "campaign.log").read_bytes()
        self.write("run/b.log", whole)
        self.write("run/a.log", whole[:90001])
        self.write("run/c.log", whole[: whole.index(b"\n", 5000) + 1])
        self.assertEqual(self.csv("crashes", "run"), self.csv("crashes", "run/b.log"))
        self.write("run/d.log", whole[:2000] + whole[90000:])
        self.assertNotEqual(self.csv("crashes", "run"), self.csv("crashes", "run/b.log"))

    def test_of_a_log_that_grew_after_it_was_packed_the_longer_is_read(self):
        early, whole = memory(0, 1, 2), memory(0, 1, 2, 3, final=True)
        for plain, packed in (early, whole), (whole, early):
            self.write("run/job.out", plain)
            self.write("run/job.out.gz", gzip.compress(packed.encode()))
            self.assertEqual(self.csv("memory", "run"), self.csv("memory", "-", stdin=whole))

    def test_equal_results_of_two_applications_both_count(self):
        (original,) = DATA.glob("nvbitfi/heat/*")
        for application in "one", "two":
            self.write(f"run/{application}/{original.name}", original.read_bytes())
        self.assertEqual(len(self.csv("trials", "run")), 2 * len(self.csv("trials", original)))

    def test_sort_takes_a_file_once(self):
        text = paje("push 2 S a B | pop 3 S a")
        files = self.write("a", text), self.write("a.gz", gzip.compress(text.encode())), "a"
        self.assertEqual(self.text("sort", *files), text)


class Runs(Case):
    def two_runs(self, evidence, first, second, command="summary"):
        files = self.write("first", first), self.write("second", second)
        told = self.run_ranklet(command, *files, status=3).err
        for words in "not of one run", evidence, "ranklet diff":
            self.assertIn(words, told)

    def one_run(self, ranks, *texts):
        files = [self.write(f"part{index}", text) for index, text in enumerate(texts)]
        summary = self.json("summary", *files)
        self.assertEqual((summary["ranks"], summary["problems"]), (ranks, 0))

    def test_two_formats_or_two_paraver_traces(self):
        self.two_runs("one is paraver and the other paje", PRV, paje(""))
        self.two_runs("each is a whole paraver trace", PRV, paraver(""))

    def test_two_paje_runs(self):
        texts = [(DATA / name).read_text() for name in ("healthy.paje", "late-sender.paje")]
        self.two_runs("both create the container 'rank-0'", *texts)
        self.two_runs("both create the container 'rank-0'", *texts, command="sort")
        self.two_runs("'rank-0'", own_rank(0), own_rank(0, alias="other"))

    def test_paje_files_that_have_nothing_in_common(self):
        starpu = paje_header() + lines('ctype M 0 "MPI Program" | create 0 m M 0 m')
        self.two_runs("different producers", (DATA / "healthy.paje").read_text(), starpu)
        self.two_runs("no type in common", own_rank(0), paje_header() + "ctype N 0 Node\n")
        self.two_runs("the same alias", own_rank(0), paje_header() + "ctype J 0 Node\n")
        self.two_runs("time units", *(f"# time unit: {u}\n{own_rank(len(u))}" for u in ("s", "ms")))

    def test_paje_files_of_one_run(self):
        self.one_run(3, *map(own_rank, range(3)))
        self.one_run(2, paje("push 1 S a A | pop 2 S a"), paje("let 1 V a 5"))
        self.one_run(2, paje("push 1 S a A"), paje_header() + "pop 2 S a\n")

    def test_two_mpich_runs(self):
        self.two_runs("two processes are rank 0", process(0, 10), process(0, 20))
        self.two_runs("rank 0", process(0, 10), process(0, 10, "5 >B | 6 <B"))
        self.two_runs("rank 1", mpich("1 >A", 1, "7f[1]"), mpich("1 >A", 1, "7f[2]"))

    def test_threads_and_spawned_processes_are_of_one_mpich_run(self):
        self.one_run(2, process(0, 10), mpich("1 >A | 2 <A", 0, "7e[10]"), process(1, 11))
        parent = process(0, 10, "1 >internal_Comm_spawn | 2 <internal_Comm_spawn")
        self.one_run(1, parent, process(0, 20))

    def test_two_jobs_memory_logs(self):
        self.two_runs("after its final line", memory(0, 5, final=True), memory(0, 6, 7))
        self.two_runs("rank 0 starts again", memory(0, 5, 9), memory(0, 5, 6))

    def test_one_jobs_memory_logs(self):
        self.one_run(2, memory(0, 5, final=True), memory(1, 5, final=True))
        self.one_run(1, memory(0, 5, 6), memory(0, 7, final=True))

    def test_two_runs_in_one_file_are_a_problem(self):
        for text, line in (process(0, 10) + process(0, 20), 5), (memory(0, 5, final=True) * 2, 3):
            self.assertEqual(self.problems("-", stdin=text), {"second_run": (1, line)})
