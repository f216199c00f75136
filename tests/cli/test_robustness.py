"""Cut, damaged and oversized input, and output that goes wrong."""

import bz2
import gzip
import os
import resource
import signal
import subprocess
import time
import unittest

from support import DATA, RANKLET, ROOT, SANITIZED, Case

SEEDS = ROOT / "tests" / "fuzz" / "seeds"
HEADER = "#Paraver (01/01/2026 at 10:00):1000_ns:1(2):1:2(1:1,1:1)\n"
PAJE = (SEEDS / "paje" / "all-records").read_text()
PAJE_HEADER = PAJE[: PAJE.index("6 0 b P")]
MIB = 1 << 20


def states(count):
    return "".join(f"1:0:1:{i % 2 + 1}:1:{i * 10}:{i * 10 + 7}:1\n" for i in range(count))


def limited(kind, value):
    return lambda: resource.setrlimit(kind, (value, value))


class Damage(Case):
    DAMAGED = HEADER + (
        "1:0:1:1:1:0:100:1\n1:0:1:1:1:x:5:1\n1:0:1:1:1:300:200:1\n9:1\n1:0:1:1:1:7\n"
        "1:0:1:3:1:0:50:1\n1:0:1:1:1:y:5:1\n1:0:1:2:1:0:40:1"
    )

    def test_check_lists_each_kind_with_its_count_and_places(self):
        path = self.write("run.prv", self.DAMAGED)
        found = self.csv("check", path, status=1)
        self.assertEqual([row["also_at"] for row in found if row["also_at"]], ["8"])
        self.assertCountEqual(
            [(row["kind"], int(row["count"]), int(row["line"])) for row in found],
            [
                ("malformed_line", 2, 3),
                ("inverted_state", 1, 4),
                ("unknown_record", 1, 5),
                ("short_line", 1, 6),
                ("undeclared_lane", 1, 7),
                ("possibly_cut", 1, 9),
            ],
        )

    def test_check_passes_the_examples(self):
        for name in "hybrid.prv", "stencil.paje", "hang", "memory.txt":
            self.assertEqual(self.rows("kind", "check", DATA / name), [])

    def test_sound_records_are_kept_and_the_rest_is_told(self):
        path = self.write("run.prv", self.DAMAGED)
        self.assertEqual(self.rows("end_ns", "states", path), [(100,), (40,), (50,)])
        self.assertIn("7 problems in the input", self.run_ranklet("profile", path).err)
        self.assertIn("2 problems of kind malformed_line", self.text("summary", path))

    def test_a_cut_gzip_stream_gives_what_was_readable(self):
        packed = gzip.compress((HEADER + states(20000)).encode())
        path = self.write("run.prv.gz", packed[: len(packed) // 2])
        self.assertIn("cut_stream", self.problems(path))
        found = self.rows("start_ns end_ns", "states", path)
        self.assertTrue(8000 < len(found) < 12000, len(found))
        self.assertEqual(found, [(i * 10, i * 10 + 7) for i in range(len(found))])

    def test_a_wrong_gzip_checksum_is_told(self):
        packed = bytearray(gzip.compress((HEADER + states(9)).encode()))
        packed[-6] ^= 1
        self.assertIn("checksum", self.text("check", self.write("run.gz", packed), status=1))

    def test_gzip_members_may_part_anywhere(self):
        text = (HEADER + states(20000)).encode()
        packed = b"".join(map(gzip.compress, (text[:9], b"", text[9:70001], text[70001:])))
        expected = self.text("states", "-", "--format", "csv", stdin=text)
        result = self.run_ranklet("states", "-", "--format", "csv", stdin=packed + bytes(512))
        self.assertEqual((result.out, result.err), (expected, ""))

    def test_other_compression_is_refused_with_the_pipe_that_reads_it(self):
        for tool, packed in ("bzip2", bz2.compress(HEADER.encode())), ("lz4", b"\x04\x22\x4d\x18d@"):
            self.write("it's mine", packed)
            self.refused(3, f"{tool} -dc 'it'\\''s mine' | ranklet -", "it's mine")
        self.refused(3, "--pcf and --row", self.write("run.prv.bz2", bz2.compress(HEADER.encode())))

    def test_files_that_are_no_trace(self):
        self.refused(3, "No such file", "missing.prv")
        self.refused(3, "empty", self.write("empty.prv", "\n"))
        self.refused(3, "unrecognised format", self.write("noise", bytes(range(256)) * 9))
        self.refused(3, "header is cut", self.write("cut.prv", HEADER[:50]))


class AsPeopleSaveThem(Case):
    FORMS = {
        "CRLF": lambda text: text.replace(b"\n", b"\r\n"),
        "byte-order mark": lambda text: b"\xef\xbb\xbf" + text,
        "no final newline": lambda text: text.rstrip(b"\n"),
        "blank lines": lambda text: b"\n" + text.replace(b"\n", b"\n\n"),
        "trailing blanks": lambda text: text.replace(b"\n", b" \t\n"),
    }
    RUNS = {
        "hybrid.*": "states events messages counters stack",
        "healthy.paje": "states messages profile",
        "hang/*": "stack events where",
        "campaign.log": "trials crashes",
        "nvbitfi/heat/*": "trials",
        "sassifi/stencil/*": "trials",
        "memory.txt": "memory",
    }

    def show(self, pattern, change):
        for path in DATA.glob(pattern):
            self.write(f"my run/{pattern[:4]}/é {path.name}", change(path.read_bytes()))
        tables = [self.csv(view, f"my run/{pattern[:4]}") for view in self.RUNS[pattern].split()]
        # Blank lines move the others down.
        return [[{**row, "log_line": None} for row in table] for table in tables]

    def test_every_format_and_companion(self):
        for pattern in self.RUNS:
            clean = self.show(pattern, bytes)
            self.assertTrue(all(clean))
            for form, change in self.FORMS.items():
                with self.subTest(pattern=pattern, form=form):
                    self.assertTrue(self.show(pattern, change) == clean)

    def test_names_in_any_script_and_locale(self):
        names = ["計算", "Überholung", "حساب", "a,b"]
        records = "".join(f'11 {i}.5 S a "{name}"\n' for i, name in enumerate(names))
        path = self.write("run.paje", PAJE_HEADER + records)
        for locale in "C", "C.UTF-8", "de_DE.UTF-8", "no_SUCH.locale":
            rows = self.csv("states", path, env={**os.environ, "LC_ALL": locale})
            self.assertEqual([row["name"] for row in rows], names)
            self.assertEqual(rows[1]["start_ns"], "1500000000")


class Limits(Case):
    def test_lanes(self):
        path = self.write("run.prv", HEADER.replace("2(1:1,1:1)", "1(4194305:1)"))
        self.refused(3, "limit of 4194304 lanes", path)

    def test_a_header_alone_allocates_nothing(self):
        path = self.write("run.prv", HEADER.replace("(1:1,1:1)", "(2000000:1,2000000:1)") + states(2))
        self.assertEqual(self.json("summary", path)["lanes"], 2)

    def test_line_length(self):
        text = HEADER + states(1) + "#" * (64 * MIB + 1) + "\n"
        self.refused(3, "limit of 64 MiB", self.write("run.prv", text))
        self.refused(3, "limit of 64 MiB", "-", stdin=text)

    def test_depth(self):
        deepest = PAJE_HEADER + "12 1 S a f 0\n" * 65536
        rows = self.rows("depth", "states", "-", "--sort=-depth", "--limit", 1, stdin=deepest)
        self.assertEqual(rows, [(65535,)])
        self.refused(3, "limit of 65535", "-", stdin=deepest + "12 1 S a f 0\n")

    def test_times(self):
        largest = 2**62 - 1
        text = f"{HEADER}1:0:1:1:1:0:{largest}:1\n"
        self.assertEqual(self.rows("duration_ns", "states", "-", stdin=text), [(largest,)])
        for text in (
            f"{HEADER}1:0:1:1:1:0:{largest + 1}:1\n",
            f"{HEADER}2:0:1:1:1:{10**30}:1:1\n",
            f"{PAJE_HEADER}12 1e40 S a f 0\n",
        ):
            self.refused(3, "overflows the limit", "-", stdin=text)

    def test_a_runaway_pattern_is_stopped(self):
        name = "a" * 60 + "b"
        path = self.write("run.paje", f"{PAJE_HEADER}6 0 b P 0 {name}\n12 1 S b {name} 0\n")
        pattern = "^(a|aa)+$"
        for option in ["--match", pattern], ["--lane", pattern], ["--where", f"name ~ /{pattern}/"]:
            for view in "states", "profile":
                self.refused(2, "backtracks too much", view, path, *option)


@unittest.skipIf(SANITIZED, "needs a build without sanitizers")
class Machine(Case):
    def test_small_traces_load_in_little_address_space(self):
        for name in "hybrid.prv", "stencil.paje", "hang":
            limit = limited(resource.RLIMIT_AS, 64 * MIB)
            self.assertGreater(self.json("summary", DATA / name, preexec_fn=limit)["states"], 0)

    def test_many_threads_leave_room_for_the_trace(self):
        path = self.write("run.prv", HEADER + states(1500000))
        limit = limited(resource.RLIMIT_AS, 256 * MIB)
        found = self.json("summary", path, "--jobs", 32, preexec_fn=limit)
        self.assertEqual(found["states"], 1500000)

    def test_only_reads_what_does_not_fit_in_memory(self):
        marks = "".join(f"17 {i % 1000 + 9} E a {'x' * 2000}\n" for i in range(4000))
        start = PAJE_HEADER + "6 0 b P 0 rank-1\n17 1 E b kept\n"
        packed = gzip.compress(start.encode()) + gzip.compress(marks.encode(), 1) * 30
        path = self.write("run.gz", packed)
        how = {"preexec_fn": limited(resource.RLIMIT_AS, 160 * MIB)}
        self.refused(3, "--only", "events", path, "-o", "out.csv", **how)
        self.assertEqual(os.listdir(self.dir), ["run.gz"])
        for selection in ["--rank", 1], ["--time", "..2s"]:
            found = self.rows("name", "events", path, "--only", *selection, **how)
            self.assertEqual(found, [("kept",)])

    def count_threads(self, *arguments):
        """Once it has taken more than a pipe holds, the readers have started."""
        core = min(os.sched_getaffinity(0))
        with subprocess.Popen(
            [RANKLET, "summary", "-", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            preexec_fn=lambda: os.sched_setaffinity(0, {core}),
        ) as process:
            process.stdin.write((HEADER + states(200000)).encode())
            return len(os.listdir(f"/proc/{process.pid}/task"))

    def test_threads_follow_the_affinity_mask(self):
        self.assertEqual(self.count_threads(), 1)
        self.assertGreater(self.count_threads("--jobs", "3"), 1)


class Output(Case):
    def setUp(self):
        super().setUp()
        self.trace = self.write("run.prv", HEADER + states(100000))

    def start(self, *arguments, **options):
        pipes = {name: subprocess.PIPE for name in ("stdin", "stdout", "stderr")}
        process = subprocess.Popen([RANKLET, *arguments], cwd=self.dir, **pipes, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def test_a_full_disk_leaves_the_old_file(self):
        old = self.write("out.csv", "old")
        full = limited(resource.RLIMIT_FSIZE, 100000)
        self.refused(3, "cannot write out.csv", "states", "run.prv", "-o", "out.csv", preexec_fn=full)
        self.refused(3, "cannot write out.prv", "convert", "run.prv", "-o", "out.prv", preexec_fn=full)
        self.assertEqual(old.read_text(), "old")
        self.assertCountEqual(os.listdir(self.dir), ["run.prv", "out.csv"])

    def test_a_full_standard_output_fails(self):
        with open("/dev/full", "wb") as full:
            result = subprocess.run([RANKLET, self.trace], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(result.returncode, 3)
        self.assertIn(b"No space left", result.stderr)

    def test_an_input_is_never_overwritten(self):
        before = self.trace.read_bytes()
        labels = self.write("run.pcf", "STATES\n1 Busy\n")
        (self.dir / "soft.csv").symlink_to("run.prv")
        os.link(self.trace, self.dir / "hard.csv")
        for output in "run.prv", "./run.pcf", "soft.csv", "hard.csv":
            self.refused(2, "is an input", "states", "run.prv", "--format", "csv", "-o", output)
        self.refused(2, "is an input", "convert", "run.prv", "--format", "paraver", "-o", "run")
        self.assertEqual((self.trace.read_bytes(), labels.read_text()), (before, "STATES\n1 Busy\n"))

    def test_a_closed_pipe_ends_quietly(self):
        process = self.start("states", "run.prv", "--format", "csv")
        self.assertTrue(process.stdout.readline().startswith(b"rank,"))
        process.stdout.close()
        self.assertEqual((process.stderr.read(), process.wait()), (b"", 0))

    def test_a_file_that_shrinks(self):
        # The companion is read after the trace is opened and before its records.
        os.mkfifo(self.dir / "run.pcf")
        process = self.start("states", "run.prv")
        with open(self.dir / "run.pcf", "w"):
            os.truncate(self.trace, 300000)
        out, err = process.communicate()
        self.assertEqual((process.returncode, out), (3, b""))
        self.assertIn(b"shrank", err)

    def test_a_file_that_shrinks_while_it_is_sorted(self):
        path = self.write("run.paje", PAJE_HEADER + "12 2 S a f 0\n13 1 S a\n" * 200000)
        process = self.start("sort", "run.paje", "--jobs", "1")
        self.assertEqual(process.stdout.read(1), b"%")
        os.truncate(path, 0)
        self.assertIn(b"shrank", process.communicate()[1])
        self.assertEqual(process.returncode, 3)

    def test_a_signal_leaves_no_file(self):
        # With a pipe as its .pcf, the program waits while the .prv is under its temporary name.
        self.write("run.pcf", "STATES\n1 Busy\n")
        os.mkfifo(self.dir / "out.pcf")
        for number in signal.SIGINT, signal.SIGHUP, signal.SIGTERM:
            process = self.start(
                *"convert run.prv -o out.prv".split(),
                preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
            )
            while process.poll() is None and not list(self.dir.glob(".ranklet-*")):
                time.sleep(0.01)
            process.send_signal(number)
            self.assertEqual(process.wait(), -number)
            self.assertCountEqual(os.listdir(self.dir), ["run.prv", "run.pcf", "out.pcf"])
