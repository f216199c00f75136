"""The front end asks views what they can do, and knows none of them by name."""

import re

from support import ROOT, Case

# Names of options and actions, values of --show and kinds of record only look like views' names.
OTHER_MEANING = re.compile(r'\.(name|section) = "\w+"|(SHOWS|REMARKS)\[.*|TEXT\("(events|path)"\)')


class ViewNames(Case):
    def test_the_front_end_names_no_view(self):
        table = (ROOT / "src/views/views.c").read_text()
        symbols = re.findall(r"^ +X\((\w+)\)", table, re.M)
        names = [symbol.removesuffix("_VIEW").lower() for symbol in symbols]
        for name in names:
            self.assertRegex(self.text("--help"), rf"(?m)^  {name} ")
        self.assertIn("timeline", names)
        any_name = "|".join(names)
        naming = re.compile(rf'\b({"|".join(symbols)})\b|"(\w+,)*({any_name})(,\w+)*"')
        found = [
            f"{path.relative_to(ROOT)}:{number}: {line.strip()}"
            for path in sorted((ROOT / "ui").rglob("*.[ch]"))
            for number, line in enumerate(path.read_text().splitlines(), 1)
            if naming.search(OTHER_MEANING.sub("", line))
        ]
        self.assertEqual(found, [])
