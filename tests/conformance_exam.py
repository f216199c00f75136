"""The findings for the exam's runs, each of which has one planted cause or none.

The exam and its marking script lie beside the corpus.
"""

import subprocess
import sys


def checks(corpus, ranklet):
    exam, grade = corpus.parent / "exam", corpus.parent / "tools" / "grade"
    if exam.is_dir():
        marks = subprocess.run([sys.executable, grade, ranklet, exam], capture_output=True, text=True)
        print(f"The exam: {marks.stdout}", end="")
        yield "the exam", marks.returncode == 0, marks.stderr
