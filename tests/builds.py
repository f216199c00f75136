"""Tries what `make test-builds` has built, and the ways to install. Usage: builds.py BUILD"""

import lzma
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(sys.argv.pop()).resolve()
TRACE = ROOT / "tests" / "data" / "healthy.paje"
ARCHIVE = ROOT / "tests" / "data" / "heat"


def run(*command, status=0, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == status, result.stderr
    return result


def make(*arguments, directory=ROOT):
    run("env", "-u", "MAKEFLAGS", "-u", "MAKELEVEL", "make", *arguments, cwd=directory)


class Builds(unittest.TestCase):
    def setUp(self):
        self.dir = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_the_static_program_needs_no_library(self):
        self.assertIn("no dynamic section", run("readelf", "-d", BUILD / "static/ranklet").stdout)

    def test_the_zlib_build_needs_no_isal(self):
        needed = run("readelf", "-d", BUILD / "zlib/ranklet").stdout
        self.assertIn("libz.so", needed)
        self.assertNotIn("isal", needed)

    def test_a_build_without_optional_libraries_says_what_it_lacks(self):
        program, packed = BUILD / "bare/ranklet", self.dir / "run.xz"
        packed.write_bytes(lzma.compress(TRACE.read_bytes()))
        self.assertRegex(run(program, packed, status=3).stderr, "lacks liblzma.*xz -dc")
        told = run(program, "states", TRACE, "-o", self.dir / "a.csv.zst", status=3).stderr
        self.assertIn("lacks libzstd", told)
        self.assertIn("build it again with libotf2", run(program, ARCHIVE, status=3).stderr)

    def test_the_static_program_reads_otf2(self):
        self.assertIn("Rank 1 computes", run(BUILD / "static/ranklet", ARCHIVE).stdout)

    def test_every_build_but_the_bare_one_demangles(self):
        trace = self.dir / "run.paje"
        trace.write_text(TRACE.read_text().replace("computing", "_Z5solvei"))
        for build in "static", "clang":
            self.assertIn("solve(int)", run(BUILD / build / "ranklet", "profile", trace).stdout)
        self.assertRegex(run(BUILD / "bare/ranklet", "profile", trace).stdout, r"(?s)_Z5solvei.*lacks libsupc\+\+")

    def test_the_archive_builds_installs_and_uninstalls(self):
        make("dist", f"BUILD={self.dir}")
        (archive,) = self.dir.glob("*.tar.gz")
        with tarfile.open(archive) as opened:
            opened.extractall(self.dir / "source")
        (source,) = (self.dir / "source").iterdir()
        place = f"DESTDIR={self.dir / 'root'}", "PREFIX=/opt", "CFLAGS=-O0"
        make("install", *place, directory=source)
        self.assertIn("Healthy", run(self.dir / "root/opt/bin/ranklet", TRACE).stdout.title())
        self.assertEqual(sum(path.is_file() for path in (self.dir / "root").rglob("*")), 4)
        make("uninstall", *place, directory=source)
        self.assertFalse([path for path in (self.dir / "root").rglob("*") if path.is_file()])


unittest.main()
