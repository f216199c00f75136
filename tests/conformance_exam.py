"""The findings for the exam's runs, each of which has one planted cause or none.

The exam and its marking script lie beside the corpus.
"""

import gzip
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

USER_FUNCTIONS = "60000019", "60000119"


def without_functions(line):
    fields = line.split(":")
    if fields[0] != "2":
        return line
    pairs = [pair for pair in zip(fields[6::2], fields[7::2]) if pair[0] not in USER_FUNCTIONS]
    return ":".join(fields[:6] + [field for pair in pairs for field in pair]) if pairs else ""


def keep_only_callers(exam, copy):
    """Copies Extrae's runs. Without functions, the nearest caller is as good a place as any."""
    header, *rows = (exam / "TRUTH.tsv").read_text().splitlines()
    rows = [row.split("\t") for row in rows if ".prv" in row]
    for row in rows:
        name = row[1].removesuffix(".prv.gz")
        for companion in exam.glob(name + ".*"):
            shutil.copy(companion, copy)
        lines = gzip.decompress((exam / row[1]).read_bytes()).decode().splitlines()
        text = "".join(line + "\n" for line in map(without_functions, lines) if line)
        (copy / row[1]).write_bytes(gzip.compress(text.encode(), 1))
        row[header.split("\t").index("function")] = "*"
    (copy / "TRUTH.tsv").write_text("\n".join([header, *map("\t".join, rows)]) + "\n")


def marked(title, grade, ranklet, exam):
    marks = subprocess.run([sys.executable, grade, ranklet, exam], capture_output=True, text=True)
    print(f"{title}: {marks.stdout}", end="")
    return title, marks.returncode == 0, marks.stderr


def checks(corpus, ranklet):
    exam, grade = corpus.parent / "exam", corpus.parent / "tools" / "grade"
    if not exam.is_dir():
        return
    yield marked("The exam", grade, ranklet, exam)
    with TemporaryDirectory() as copy:
        keep_only_callers(exam, Path(copy))
        yield marked("Extrae's runs with only callers", grade, ranklet, copy)
