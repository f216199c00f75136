"""`ranklet index`, and how every other command finds, uses and distrusts its file."""

import os
import random
import resource
import shutil
import signal
import subprocess
import unittest

from support import DATA, RANKLET, SANITIZED, Case

SAMPLES = [path.name for path in sorted(DATA.iterdir())
           if path.suffix not in (".md", ".pcf", ".row") and path.name not in ("planted", "source")]
USED = "was used"


def views():
    """As the help lists them."""
    lines = subprocess.run([RANKLET, "--help"], capture_output=True, text=True).stdout
    listed = lines.split("\nViews")[1].split("\n\n")[0].splitlines()[1:]
    return [line.split()[0] for line in listed if line.startswith("  ") and line[2] != " "]


def bulky_paje(megabytes, seed=1):
    """Its fields are random, so its index is as large as itself. Its lines are in no order."""
    dice = random.Random(seed)
    head = ("%EventDef PajeDefineContainerType 0\n% Alias string\n% Type string\n% Name string\n%EndEventDef\n"
            "%EventDef PajeDefineStateType 1\n% Alias string\n% Type string\n% Name string\n%EndEventDef\n"
            "%EventDef PajeCreateContainer 2\n% Time date\n% Alias string\n% Type string\n"
            "% Container string\n% Name string\n%EndEventDef\n"
            "%EventDef PajeSetState 3\n% Time date\n% Type string\n% Container string\n% Value string\n"
            "% Note string\n%EndEventDef\n"
            "0 P 0 Process\n1 S P State\n" + "".join(f"2 0 p{n} P 0 p{n}\n" for n in range(4)))
    times = list(range(megabytes * 1000))
    dice.shuffle(times)
    return head + "".join(f"3 {t} S p{t % 4} s{t % 7} {dice.randbytes(490).hex()}\n" for t in times)


class Indexed(Case):
    def copy(self, *names):
        for name in names:
            (shutil.copytree if (DATA / name).is_dir() else shutil.copy)(DATA / name, self.dir / name)

    def paraver(self):
        self.copy("hybrid.prv", "hybrid.pcf", "hybrid.row")
        self.run_ranklet("index", "hybrid.prv")
        return self.dir / "hybrid.prv.rki"

    def answer(self, *arguments):
        result = subprocess.run([RANKLET, *arguments], capture_output=True, cwd=self.dir)
        return result.returncode, result.stdout, result.stderr

    def assert_used(self, *arguments, **options):
        result = self.run_ranklet("summary", *arguments, **options)
        self.assertIn(USED, result.out)
        self.assertNotIn("not used", result.err)

    def assert_passed_over(self, reason, *arguments):
        """With one line, and with the result that the trace gives."""
        expected = self.run_ranklet("profile", "--no-index", *arguments)
        result = self.run_ranklet("profile", *arguments)
        self.assertEqual(result.out, expected.out)
        line, _, rest = result.err.partition("\n")
        self.assertRegex(line, "is not used: .*" + reason)
        self.assertEqual(rest, expected.err)


class SameAnswers(Indexed):
    def test_every_view_of_every_format(self):
        self.copy("flame.pcf", "flame.row", "hybrid.pcf", "hybrid.row", *SAMPLES)
        names = [view for view in views() if view != "diff"]
        self.assertGreater(len(names), 20)
        formats = set()
        self.run_ranklet("convert", "hybrid.prv", "-o", "converted.json")
        for sample in [*SAMPLES, "converted.json"]:
            self.run_ranklet("index", sample)
            self.assert_used(sample)
            formats.add(self.json("summary", sample)["format"])
            for arguments in [(view, "--format", "csv") for view in names] + [
                    ("timeline",), ("timeline", "--where", "duration > 1us"),
                    ("diff", sample), ("convert", "--format", "paje"), ("check",)]:
                with self.subTest(sample=sample, arguments=arguments):
                    self.assertEqual(self.answer(*arguments, sample),
                                     self.answer(*arguments, sample, "--no-index"))
        known = self.run_ranklet("summary", "x", "--input-format", "x", status=2).err
        self.assertEqual(formats, set(known.split("one of: ")[1].split()))

    def test_paths_are_spelled_as_they_are_now_given(self):
        shutil.copytree(DATA / "hang", self.dir / "runs" / "hang")
        self.write("runs/hang/dbg-9.log", "not a log\n")
        self.run_ranklet("index", "runs/hang/")
        (self.dir / "runs").rename(self.dir / "moved")
        for path in "moved/hang", "./moved/hang/", str(self.dir / "moved" / "hang"):
            self.assert_used(path)
            for view in "files", "problems", "where":
                self.assertEqual(self.answer(view, path), self.answer(view, path, "--no-index"))

    def test_a_companion_is_never_overwritten(self):
        self.paraver()
        self.refused(2, "is an input", "states", self.dir / "hybrid.prv", "-o", "hybrid.pcf")


class Places(Indexed):
    def test_one_file_that_only_its_owner_reads(self):
        index = self.paraver()
        self.assertEqual(sorted(os.listdir(self.dir)),
                         ["hybrid.pcf", "hybrid.prv", "hybrid.prv.rki", "hybrid.row"])
        self.assertEqual(index.stat().st_mode & 0o777, 0o600)
        self.assert_used("hybrid.pcf")
        self.assert_used(*sorted(os.listdir(self.dir)))

    def test_none_is_written_unasked(self):
        self.copy("stencil.paje")
        self.assertNotIn(USED, self.text("summary", "stencil.paje", "--index-dir", "kept"))
        self.assertEqual(os.listdir(self.dir), ["stencil.paje"])

    def test_a_directory_serves_traces_of_one_name(self):
        for run, sample in ("a", "stencil.paje"), ("b", "healthy.paje"):
            self.write(f"{run}/run.paje", (DATA / sample).read_bytes())
            self.run_ranklet("index", f"{run}/run.paje", "--index-dir", "kept")
            self.assertEqual(os.listdir(self.dir / run), ["run.paje"])
        for run in "ab":
            self.assert_used(f"{run}/run.paje", env={"RANKLET_INDEX_DIR": str(self.dir / "kept")})
        self.assertNotIn(USED, self.text("summary", "a/run.paje"))

    def test_several_files_of_one_run(self):
        self.copy("hang")
        logs = sorted(f"hang/{name}" for name in os.listdir(self.dir / "hang"))
        before = self.answer("files", "hang")
        self.run_ranklet("index", *logs)
        self.assert_used(*logs)
        self.assertNotIn(USED, self.text("summary", logs[0]))
        self.assertEqual(self.answer("files", "hang"), before)

    def test_several_runs_get_one_each(self):
        self.copy("hybrid.prv", "hybrid.pcf", "flame.prv", "stencil.paje")
        self.run_ranklet("index", *os.listdir(self.dir))
        for name in "hybrid.prv", "flame.prv", "stencil.paje":
            self.assert_used(name)

    def test_the_logs_of_several_runs_get_one_for_each_directory(self):
        runs = []
        for run in "ab":
            shutil.copytree(DATA / "hang", self.dir / run)
            runs.append(sorted(f"{run}/{name}" for name in os.listdir(self.dir / run)))
        for log in runs[1]:
            self.write(log, (self.dir / log).read_text().replace("mpid_init.c", "mpid_start.c"))
        self.run_ranklet("index", *runs[0], *runs[1])
        self.assertEqual(len(list(self.dir.rglob("*.rki"))), 2)
        for logs in runs:
            self.assert_used(*logs)

    def test_refusals(self):
        index = self.paraver()
        os.mkfifo(self.dir / "pipe")
        self.refused(2, "only once", "index", "-")
        self.refused(2, "only once", "index", "pipe")
        self.refused(2, "takes no --rank", "index", "hybrid.prv", "--rank", "0")
        self.refused(3, "--index-dir", "index", "hybrid.prv", "--index-dir", "hybrid.row")
        self.refused(3, "unrecognised", "index", self.write("junk", "junk\n"))
        self.refused(3, "never stands in", "summary", index.name)
        (self.dir / "hybrid.prv").unlink()
        self.refused(3, "No such file", "summary", "hybrid.prv")
        self.assertEqual([path.name for path in self.dir.glob("*.rki")], [index.name])


class Stale(Indexed):
    def test_a_change_that_keeps_size_and_time(self):
        self.paraver()
        trace = self.dir / "hybrid.prv"
        before = trace.stat()
        trace.write_bytes(trace.read_bytes().replace(b":1\n", b":2\n"))
        os.utime(trace, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assert_passed_over("hybrid.prv has changed", "hybrid.prv")
        self.run_ranklet("index", "hybrid.prv")
        self.assert_used("hybrid.prv")

    def test_a_companion_changes_goes_or_comes(self):
        self.paraver()
        labels = self.dir / "hybrid.pcf"
        labels.write_text(labels.read_text().replace("Running", "Walking"))
        self.assert_passed_over("hybrid.pcf has changed", "hybrid.prv")
        self.run_ranklet("index", "hybrid.prv")
        labels.unlink()
        self.assert_passed_over("hybrid.pcf is gone; ranklet index makes it again", "hybrid.prv")
        self.run_ranklet("index", "hybrid.prv")
        self.write("hybrid.PCF", (DATA / "hybrid.pcf").read_bytes())
        self.assert_passed_over("hybrid.PCF is new", "hybrid.prv")

    def test_a_directory_gains_a_file(self):
        self.copy("hang")
        log = sorted((self.dir / "hang").iterdir())[-1]
        log.rename(self.dir / "aside")
        self.run_ranklet("index", "hang")
        (self.dir / "aside").rename(log)
        self.assert_passed_over(f"made without the file {log.name}", "hang")
        self.run_ranklet("index", "hang")
        log.unlink()
        self.assert_passed_over(f"made with the file {log.name} too", "hang")

    def test_files_in_another_order(self):
        self.copy("hang")
        logs = sorted(f"hang/{name}" for name in os.listdir(self.dir / "hang"))
        self.run_ranklet("index", *logs)
        self.assert_passed_over("in another order", logs[0], *reversed(logs[1:]))

    def test_an_archive_gains_a_location(self):
        self.copy("heat")
        events = sorted((self.dir / "heat").rglob("*.evt"))[-1]
        events.rename(self.dir / "aside")
        anchor = next((self.dir / "heat").glob("*.otf2"))
        self.run_ranklet("index", anchor)
        self.assert_used(anchor)
        (self.dir / "aside").rename(events)
        self.assert_passed_over("has changed", anchor)

    def test_a_campaign_whose_directory_names_it(self):
        self.copy("nvbitfi")
        self.run_ranklet("index", "nvbitfi")
        application = next((self.dir / "nvbitfi").iterdir())
        application.rename(application.with_name(application.name + "2"))
        self.assertIn("have moved", self.run_ranklet("trials", "nvbitfi").err)

    def test_other_options(self):
        self.copy("stencil.paje")
        self.run_ranklet("index", "stencil.paje", "--time-unit", "ms")
        self.assert_used("stencil.paje", "--time-unit", "ms")
        self.assert_passed_over("another --time-unit$", "stencil.paje")
        self.assert_passed_over("--only", "stencil.paje", "--time-unit", "ms", "--only", "--rank", "1")

    def test_another_version_or_owner(self):
        index = self.paraver()
        index.chmod(0o666)
        self.assert_passed_over("others may write", "hybrid.prv")
        index.chmod(0o600)
        if os.geteuid() == 0:
            os.chown(index, 1, 1)
            self.assert_passed_over("another user's; ranklet index --index-dir", "hybrid.prv")
            os.chown(index, 0, 0)
        whole = index.read_bytes()
        index.write_bytes(whole[:16] + bytes(8) + whole[24:])
        self.assert_passed_over("another version", "hybrid.prv")


class Damaged(Indexed):
    def test_cut_flipped_and_half_written(self):
        index = self.paraver()
        whole = index.read_bytes()
        half = len(whole) // 2
        for damaged in (b"", whole[:half], whole[:-1], whole + b"\n", whole[:half] + bytes(len(whole) - half),
                        whole[:half] + bytes([whole[half] ^ 4]) + whole[half + 1:]):
            index.write_bytes(damaged)
            self.assert_passed_over("damaged", "hybrid.prv")
        self.run_ranklet("index", "hybrid.prv")
        self.assert_used("hybrid.prv")

    def test_damage_deep_in_a_large_file_leaves_the_output_whole(self):
        trace = bulky_paje(40)
        self.write("large.paje", trace)
        self.run_ranklet("index", "large.paje")
        index = self.dir / "large.paje.rki"
        late_note = trace.split("\n3 35003 S p3 s3 ")[1][:40].encode()
        index.write_bytes(index.read_bytes().replace(late_note, late_note[::-1]))
        self.assertNotIn("not used", self.run_ranklet("files", "large.paje").err)
        for selection in [], ["--lane", "p3"]:
            arguments = ["states", "large.paje", "--format", "csv", "--columns", "name,Note", *selection]
            result = self.run_ranklet(*arguments)
            self.assertEqual(result.err.count("is not used: it is damaged"), 1)
            self.assertTrue(result.stdout == self.run_ranklet(*arguments, "--no-index").stdout)


class Making(Indexed):
    def test_two_at_once(self):
        self.write("run.paje", bulky_paje(4))
        both = [subprocess.Popen([RANKLET, "index", "run.paje"], cwd=self.dir, stderr=subprocess.DEVNULL)
                for _ in range(2)]
        self.assertEqual([one.wait() for one in both], [0, 0])
        self.assertEqual(sorted(os.listdir(self.dir)), ["run.paje", "run.paje.rki"])
        self.assert_used("run.paje")

    def test_a_failed_write_leaves_the_old_index(self):
        index = self.paraver()
        before = index.read_bytes()
        small_files = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (70000, 70000))
        self.refused(3, "cannot write", "index", "hybrid.prv", preexec_fn=small_files)
        self.assertEqual([path.read_bytes() for path in self.dir.glob("*.rki")], [before])

    def test_a_companion_that_changes_meanwhile(self):
        """The .row is a pipe, which holds the load up after it has read the .pcf."""
        self.copy("hybrid.prv", "hybrid.pcf")
        os.mkfifo(self.dir / "hybrid.row")
        making = subprocess.Popen([RANKLET, "index", "hybrid.prv"], cwd=self.dir, stderr=subprocess.PIPE)
        with (self.dir / "hybrid.row").open("w"):
            labels, (begun,) = self.dir / "hybrid.pcf", self.dir.glob("unfinished*")
            while labels.stat().st_ctime_ns <= begun.stat().st_mtime_ns:
                labels.write_text(labels.read_text())
        self.assertIn(b"changed while it was read", making.communicate()[1])
        self.assertEqual(list(self.dir.glob("*.rki")), [])

    def test_a_signal_leaves_nothing(self):
        self.write("run.paje", bulky_paje(20))
        making = subprocess.Popen([RANKLET, "index", "run.paje"], cwd=self.dir, stderr=subprocess.DEVNULL)
        while making.poll() is None and not any(path.stat().st_size for path in self.dir.glob("unfinished*")):
            pass
        making.send_signal(signal.SIGTERM)
        making.wait()
        self.assertEqual(list(self.dir.glob("unfinished*")), [])

    @unittest.skipIf(SANITIZED, "a sanitizer needs all of the address space")
    def test_a_trace_that_is_larger_than_memory(self):
        self.write("large.paje", bulky_paje(120))
        capped = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (90 << 20, 90 << 20))}
        arguments = ["states", "large.paje", "--time", "60000s..60100s", "--columns", "name,Note", "-j2"]
        self.refused(3, "ranklet index", *arguments, **capped)
        self.run_ranklet("index", "large.paje", "-j2", **capped)
        self.assertEqual(sorted(os.listdir(self.dir)), ["large.paje", "large.paje.rki"])
        self.assertEqual(self.text(*arguments, **capped), self.text(*arguments, "--no-index"))

    @unittest.skipIf(SANITIZED, "a sanitizer needs all of the address space")
    def test_limits_on_file_size_and_address_space(self):
        self.write("large.paje", bulky_paje(120))
        index = self.dir / "large.paje.rki"
        self.run_ranklet("index", "large.paje", "-j2")
        size = index.stat().st_size
        index.unlink()

        def limit(kind, most):
            return {"preexec_fn": lambda: resource.setrlimit(kind, (most, most))}

        self.refused(3, "cannot write", "index", "large.paje", "-j2", **limit(resource.RLIMIT_FSIZE, size // 2))
        self.refused(3, "an index needs", "index", "large.paje", "-j2", **limit(resource.RLIMIT_AS, 90 << 20))
        self.assertEqual(os.listdir(self.dir), ["large.paje"])
        self.run_ranklet("index", "large.paje", "-j2", **limit(resource.RLIMIT_FSIZE, size + (20 << 20)))
        self.assert_used("large.paje")
