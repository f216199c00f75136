"""Runs the test files that match a pattern, one per core, and counts the results."""

import io
import os
import sys
import unittest
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent


def run(path):
    """Gives the numbers of tests passed, failed and skipped."""
    log = io.StringIO()
    suite = unittest.defaultTestLoader.discover(str(HERE), path.name)
    result = unittest.TextTestRunner(log).run(suite)
    print(f"{path.name}: {log.getvalue()}", flush=True)
    # A test fails once, however many of its subtests do.
    failed = {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors}
    failures, skipped = len(failed) + len(result.unexpectedSuccesses), len(result.skipped)
    return max(result.testsRun - failures - skipped, 0), failures, skipped


def main(pattern):
    files = sorted(HERE.glob(pattern), key=lambda path: -path.stat().st_size)
    if not files:
        sys.exit(f"no test file matches {pattern}")
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed, failed, skipped = map(sum, zip(*pool.map(run, files)))
    if skipped:
        print(f"{skipped} skipped")
    print(f"{passed} passed, {failed} failed")
    sys.exit(failed > 0 or passed == 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
