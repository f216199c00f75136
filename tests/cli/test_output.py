"""Which files are replaced, how, and what their names promise."""

import fcntl
import gzip
import json
import lzma
import os
import subprocess
import unittest

from support import DATA, RANKLET, Case
from traces import paje, paraver

PRV = paraver("1:0:1:1:1:0:100:1")
PCF = "STATES\n1 Busy\n"
ROW = "LEVEL THREAD SIZE 2\nleft\nright\n"
UNSORTED = paje("push 2 S a B | pop 3 S a | push 0 S b A | pop 1 S b")
LANES = "lanes", DATA / "healthy.paje", "--columns", "rank", "--limit", 1, "--format", "csv"


class Output(Case):
    def contents(self):
        return {path.name: path.read_bytes() for path in self.dir.iterdir()}

    def refused_whole(self, status, message, *arguments):
        before = self.contents()
        self.refused(status, message, *arguments)
        self.assertEqual(self.contents(), before)


class Companions(Output):
    def test_a_trace_without_labels_writes_none(self):
        self.run_ranklet("convert", "-", "-o", "run.prv", stdin=PRV)
        self.assertEqual(os.listdir(self.dir), ["run.prv"])

    def test_a_trace_from_a_pipe_leaves_the_labels_that_are_there(self):
        pcf, row = self.write("run.pcf", PCF), self.write("run.row", ROW)
        for _ in "new", "replaced":
            told = self.run_ranklet("convert", "-", "-o", "run.prv", stdin=PRV).err
            self.assertIn("run.pcf was there before", told)
            self.assertEqual((pcf.read_text(), row.read_text()), (PCF, ROW))
        self.assertEqual(self.rows("lane name", "states", "run.prv"), [("left", "Busy")])

    def test_the_companion_of_no_named_file_is_not_replaced(self):
        self.write("b.pcf", PCF)
        self.refused_whole(2, "b.pcf is in the way", "convert", DATA / "healthy.paje", "-o", "b.prv")

    def test_the_companion_of_another_trace_is_neither_replaced_nor_made(self):
        self.write("b.prv.gz", gzip.compress(PRV.encode()))
        for name in "", "b.pcf", "b.prv":
            if name:
                self.write(name, PCF)
            self.refused_whole(2, "b.prv.gz", "convert", DATA / "healthy.paje", "-o", "b.prv")

    def test_the_companions_of_the_named_file_are_replaced(self):
        self.run_ranklet("convert", DATA / "healthy.paje", "-o", "b.prv")
        self.run_ranklet("convert", DATA / "hybrid.prv", "-o", "b.prv")
        self.assertEqual((self.dir / "b.pcf").read_text(), (DATA / "hybrid.pcf").read_text())

    def test_labels_that_another_trace_shares_are_not_replaced(self):
        self.run_ranklet("convert", DATA / "healthy.paje", "-o", "a.prv")
        for name, link in ("b", os.symlink), ("c", os.link):
            self.write(f"{name}.prv", PRV)
            link(self.dir / "a.pcf", self.dir / f"{name}.pcf")
            self.refused_whole(2, "is a link", "convert", DATA / "hybrid.prv", "-o", f"{name}.prv")

    def test_a_linked_trace_is_replaced_only_with_its_labels(self):
        self.run_ranklet("convert", DATA / "healthy.paje", "-o", "a.prv")
        os.symlink("a.prv", self.dir / "b.prv")
        self.refused_whole(2, "keep its old labels", "convert", DATA / "hybrid.prv", "-o", "b.prv")
        for extension in "pcf", "row":
            os.symlink(f"a.{extension}", self.dir / f"b.{extension}")
        self.run_ranklet("convert", DATA / "hybrid.prv", "-o", "b.prv")
        self.assertEqual(self.csv("profile", "a.prv"), self.csv("profile", DATA / "hybrid.prv"))

    def test_two_copies_of_a_trace_share_their_companions(self):
        self.run_ranklet("convert", DATA / "healthy.paje", "-o", "b.prv")
        before = (self.dir / "b.pcf").stat()
        self.run_ranklet("convert", DATA / "healthy.paje", "-o", "b.prv.gz")
        self.assertEqual(self.csv("states", "b.prv.gz"), self.csv("states", "b.prv"))
        self.assertEqual((self.dir / "b.pcf").stat().st_ino, before.st_ino)

    def test_a_descriptor_has_no_companions(self):
        (self.dir / "out.prv").symlink_to("/dev/stdout")
        self.assertIn("#Paraver", self.text("convert", DATA / "hybrid.prv", "-o", "out.prv"))
        self.assertEqual(os.listdir(self.dir), ["out.prv"])


class WrittenThrough(Output):
    def test_a_descriptor_is_appended_to(self):
        (self.dir / "link").symlink_to("/dev/stderr")
        for name in "/dev/stderr", "/dev/fd/2", "/proc/self/fd/2", "link":
            log = self.write("job.log", "before\n")
            with open(log, "a") as stream:
                command = [RANKLET, *map(str, LANES), "-o", name]
                subprocess.run(command, cwd=self.dir, stderr=stream, check=True)
                stream.write("after\n")
            self.assertEqual(log.read_text(), "before\nrank\n0\nafter\n")

    def test_an_input_is_not_appended_to(self):
        trace = self.write("t.paje", UNSORTED)
        for command in "sort", "states":
            with open(trace, "a") as same:
                run = subprocess.run([RANKLET, command, trace], stdout=same, stderr=subprocess.PIPE)
            self.assertEqual((run.returncode, trace.read_text()), (2, UNSORTED))

    def test_the_manual_goes_where_it_is_sent(self):
        self.assertEqual(self.text("--generate", "man", "-o", "ranklet.1"), "")
        self.assertEqual((self.dir / "ranklet.1").read_text(), self.text("--generate", "man"))

    def test_a_link_stays_and_its_target_is_written(self):
        (self.dir / "results").mkdir()
        (self.dir / "results" / "middle").symlink_to("new.csv")
        (self.dir / "link.csv").symlink_to("results/middle")
        for _ in "new", "replaced":
            self.run_ranklet(*LANES, "-o", "link.csv")
            self.assertTrue((self.dir / "link.csv").is_symlink())
            self.assertEqual((self.dir / "results" / "new.csv").read_text(), "rank\n0\n")

    def test_links_in_a_circle_are_refused(self):
        (self.dir / "loop").symlink_to("loop")
        self.refused(3, "symbolic links", *LANES, "-o", "loop")

    def test_every_name_of_a_file_sees_the_new_content(self):
        os.link(self.write("a.csv", "a longer text than the new one"), self.dir / "b.csv")
        self.run_ranklet(*LANES, "-o", "a.csv")
        self.assertEqual(self.contents(), {"a.csv": b"rank\n0\n", "b.csv": b"rank\n0\n"})

    def test_a_named_pipe_is_written_once_it_has_a_reader(self):
        os.mkfifo(self.dir / "pipe")
        command = [RANKLET, "states", DATA / "stencil.paje", "--format", "json", "-o", "pipe"]
        with subprocess.Popen(command, cwd=self.dir) as process:
            received = json.loads((self.dir / "pipe").read_text())
        self.assertEqual(process.returncode, 0)
        self.assertEqual(received, self.json("states", DATA / "stencil.paje"))


class Names(Output):
    def test_a_format_that_is_not_written_is_refused(self):
        for name in "a.pdf", "a.PNG", "a.tex", "a.xlsx", "a.csv.bz2", "a.tar.gz", "a.pcf", "a.rki":
            self.refused_whole(2, "does not write", "profile", DATA / "healthy.paje", "-o", name)
        self.write("old.pdf", "%PDF")
        self.refused_whole(2, "does not write", *LANES, "-o", "old.pdf")
        self.refused_whole(2, "does not write", "sort", DATA / "healthy.paje", "-o", "a.zip")

    def test_the_name_of_another_format_is_refused(self):
        for name in "a.json", "a.tsv.gz", "a.svg", "a.prv":
            self.refused_whole(2, "the content would be csv", *LANES, "-o", name)
        self.refused_whole(2, "would be paje", "sort", DATA / "healthy.paje", "-o", "a.prv")

    def test_a_name_that_promises_nothing_takes_any_format(self):
        for name in "a", "a.txt", "a.out", "run.2027":
            self.run_ranklet(*LANES, "-o", name)
            self.assertEqual((self.dir / name).read_text(), "rank\n0\n")

    def test_a_compressed_name_is_compressed(self):
        def unzstd(data):
            return subprocess.run(["zstd", "-dc"], input=data, capture_output=True, check=True).stdout

        self.write("run.prv", paraver("|".join(f"1:0:1:1:1:{t}:{t + 1}:1" for t in range(40000))))
        expected = self.run_ranklet("states", "run.prv", "--format", "csv").stdout
        for extension, unpack in ("gz", gzip.decompress), ("xz", lzma.decompress), ("zst", unzstd):
            self.run_ranklet("states", "run.prv", "-o", f"a.csv.{extension}")
            self.assertTrue(unpack((self.dir / f"a.csv.{extension}").read_bytes()) == expected)

    def test_a_compressed_trace_has_plain_companions(self):
        self.run_ranklet("convert", DATA / "hybrid.prv", "--format", "paraver", "-o", "c.prv.gz")
        self.assertCountEqual(os.listdir(self.dir), ["c.prv.gz", "c.pcf", "c.row"])
        self.assertTrue(gzip.decompress((self.dir / "c.prv.gz").read_bytes()).startswith(b"#Paraver"))
        self.assertEqual(self.csv("profile", "c.prv.gz"), self.csv("profile", DATA / "hybrid.prv"))

    def test_a_sorted_file_is_compressed_too(self):
        self.run_ranklet("sort", self.write("a.paje", UNSORTED), "-o", "b.paje.gz")
        unpacked = gzip.decompress((self.dir / "b.paje.gz").read_bytes())
        self.assertEqual(unpacked.decode(), self.text("sort", "a.paje"))


class InPlace(Output):
    def test_a_file_that_grows_is_left_whole(self):
        path = self.write("run.paje", UNSORTED + "push 2 S a f\npop 1 S a\n" * 300000)
        for _ in range(50):
            before, added = path.read_bytes(), b""
            command = [RANKLET, "sort", "--in-place", path]
            with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
                while process.poll() is None:
                    with open(path, "ab") as stream:
                        added += b"event 0 E a late\n"
                        stream.write(b"event 0 E a late\n")
                told = process.stderr.read()
            # The sort may be over before this process gets its turn.
            if process.returncode:
                break
        self.assertEqual(process.returncode, 3)
        self.assertIn(b"still being written", told)
        self.assertTrue(path.read_bytes() == before + added)
        self.assertEqual(os.listdir(self.dir), ["run.paje"])

    def test_a_file_that_a_program_has_open_for_writing_is_left_whole(self):
        path = self.write("run.paje", UNSORTED)
        with open(path) as probe:
            try:
                fcntl.fcntl(probe, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            except OSError:
                self.skipTest("this file system has no leases")
        with open(path, "a"):
            self.refused_whole(3, "still being written", "sort", "--in-place", path)

    @unittest.skipUnless(os.geteuid() == 0 or len(os.getgroups()) > 1, "needs a second group")
    def test_owner_group_and_mode_are_kept(self):
        root = os.geteuid() == 0
        group = 4321 if root else next(g for g in os.getgroups() if g != os.getegid())
        owner = 1234 if root else os.geteuid()
        path = self.write("run.paje", UNSORTED)
        expected = self.text("sort", path)
        os.chown(path, owner, group)
        path.chmod(0o640)
        self.run_ranklet("sort", "--in-place", path)
        status = path.stat()
        self.assertEqual((status.st_uid, status.st_gid, status.st_mode & 0o777), (owner, group, 0o640))
        self.assertEqual(path.read_text(), expected)
