"""Runs the commands that the README and the docs show, and checks the output shown under them."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from support import DATA, RANKLET, ROOT, Case

PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^    \$ (ranklet .*)\n((?:    (?!\$ ).*\n)*)", re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Docs(Case):
    def shell(self, command):
        return subprocess.run(
            ["bash", "-c", command],
            cwd=self.dir,
            env={**os.environ, "PATH": f"{self.dir / 'bin'}:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=120,
        )

    def check(self, command, shown):
        status, result = re.search(r"# exits (\d)$", command), self.shell(command)
        self.assertEqual(result.returncode, int(status[1]) if status else 0, result.stdout)
        printed = iter(line.strip() for line in result.stdout.splitlines())
        for line in map(str.strip, shown.splitlines()):
            if line not in ("", "...", "…"):
                self.assertTrue(line in printed, f"{line!r} is not next in:\n{result.stdout:.3000}")

    def test_examples(self):
        shutil.copytree(DATA, self.dir / "tests" / "data")
        (self.dir / "bin").mkdir()
        (self.dir / "bin" / "ranklet").symlink_to(Path(RANKLET))
        examples = [(page, *found) for page in PAGES for found in EXAMPLE.findall(page.read_text())]
        self.assertTrue(examples)
        for page, command, shown in examples:
            if not {"-i", "--interactive"} & set(command.split()):
                with self.subTest(f"{page.name}: {command}"):
                    self.check(command, shown)

    def test_the_columns_listed_are_those_printed(self):
        text = (ROOT / "docs" / "views.md").read_text()
        listed = re.findall(r"^\| `(\w+)` \|[^|]*\| `([a-z_ ]+)` \|", text, re.MULTILINE)
        self.assertGreater(len(listed), 15)
        for view, columns in listed:
            files = [DATA / "hybrid.prv"] * (2 if view == "diff" else 1)
            header = self.text(view, *files, "--format", "csv").splitlines()[0]
            self.assertEqual(header.split(","), columns.split())

    def test_the_keys_listed_are_the_programs(self):
        page = (ROOT / "docs" / "keys.md").read_text()
        self.assertEqual(page[page.index("\n## Moving") :], self.text("--generate", "keys"))

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / path if path else page
                with self.subTest(f"{page.name}: {path}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))
