"""Runs the real program for the command-line and screen tests."""

import csv
import io
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests" / "data"
RANKLET = str(Path(os.environ.get("RANKLET", ROOT / "build" / "ranklet")).resolve())
# A sanitizer reserves terabytes of address space and starts threads of its own.
SANITIZED = any(mark in Path(RANKLET).read_bytes() for mark in (b"__asan_init", b"__tsan_init"))
os.environ.pop("RANKLET_INDEX_DIR", None)


class Case(unittest.TestCase):
    """Each test runs in a directory of its own."""

    maxDiff = None

    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.dir = Path(directory.name)

    def write(self, name, content):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run_ranklet(self, *arguments, status=0, stdin=b"", **options):
        """Checks the exit status. The result has text in .out and .err, and bytes in .stdout."""
        result = subprocess.run(
            [RANKLET, *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=self.dir,
            timeout=120,
            **options,
        )
        result.out = result.stdout.decode(errors="replace")
        result.err = result.stderr.decode(errors="replace")
        self.assertEqual(result.returncode, status, result.err)
        return result

    def text(self, *arguments, **options):
        return self.run_ranklet(*arguments, **options).out

    def json(self, *arguments, **options):
        return json.loads(self.text(*arguments, "--format", "json", **options))

    def csv(self, *arguments, **options):
        text = self.text(*arguments, "--format", "csv", **options)
        return list(csv.DictReader(io.StringIO(text)))

    def rows(self, columns, *arguments, **options):
        """The named columns, between blanks, of each row as a tuple."""
        table = self.json(*arguments, **options)
        return [tuple(row[name] for name in columns.split()) for row in table]

    def problems(self, *arguments, **options):
        """The count and first line of each kind of problem."""
        found = self.rows("kind count line", "problems", *arguments, **options)
        return {kind: (count, line) for kind, count, line in found}

    def refused(self, status, message, *arguments, **options):
        self.assertIn(message, self.run_ranklet(*arguments, status=status, **options).err)
