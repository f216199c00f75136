"""SVG pictures are fit for a paper."""

import re
from itertools import combinations

from drawing import Drawing
from support import DATA, Case

HYBRID, STENCIL, CAMPAIGN = DATA / "hybrid.prv", DATA / "stencil.paje", DATA / "campaign.log"
VIEWS = "timeline calls histogram matrix counters efficiency profile waits"
PICTURES = [
    *((view, HYBRID) for view in VIEWS.split()),
    ("timeline", HYBRID, "--color-by", "ipc"),
    ("timeline", STENCIL, "--time", "..60ms", "--show", "path"),
    ("iterations", STENCIL),
    ("profile", STENCIL, "--by", "rank"),
    ("histogram", STENCIL, "--by", "rank"),
    ("diff", STENCIL, STENCIL),
    ("diff", STENCIL, HYBRID, "--by", "run"),
    ("phases", HYBRID),
    ("path", STENCIL),
    ("crashes", CAMPAIGN, "--by", "opcode"),
    ("crashes", CAMPAIGN, "--by", "exception"),
    ("memory", DATA / "memory.txt"),
]
SIZES = (), ("--width", 340), ("--width", 1400, "--height", 500), ("--width", 500, "--height", 300)


def paraver(ranks, body):
    return f"#Paraver (x):1000_ns:0:1:{ranks}({','.join(['1:1'] * ranks)})\n" + "\n".join(body) + "\n"


class Svg(Case):
    def draw(self, *arguments):
        return Drawing(self.text(*arguments, "--format", "svg"))

    def test_no_text_leaves_the_page_or_meets_another(self):
        for picture in PICTURES:
            for size in SIZES:
                with self.subTest(picture=picture, size=size):
                    drawing = self.draw(*picture, *size)
                    for box in drawing.texts + drawing.boxes:
                        self.assertGreaterEqual(min(box.left, box.top), 0, box)
                        self.assertLessEqual(box.right, drawing.width, box)
                        self.assertLessEqual(box.bottom, drawing.height, box)
                    for a, b in combinations(drawing.texts, 2):
                        self.assertFalse(a.meets(b), (a, b))

    def test_no_label_is_cut_in_a_figure_of_two_columns(self):
        for picture in PICTURES:
            for text in self.draw(*picture, "--width", 700).texts:
                self.assertNotIn("…", text.what, picture)

    def test_it_has_the_size_that_is_asked_for(self):
        for picture in PICTURES:
            drawing = self.draw(*picture, "--width", 700, "--height", 420)
            self.assertEqual((drawing.width, drawing.height), (700, 420), picture)

    def test_the_title_can_be_replaced_or_left_out(self):
        self.draw("profile", STENCIL, "--title", "A <b> & c").text("A <b> & c")
        own, bare = self.draw("timeline", STENCIL), self.draw("timeline", STENCIL, "--title", "")
        self.assertEqual([text.what for text in own.texts[1:]], [text.what for text in bare.texts])
        self.assertLess(bare.height, own.height)

    def test_a_state_is_named_once_in_the_plot(self):
        words = [text.what for text in self.draw("timeline", STENCIL, "--time", "..60ms").texts]
        self.assertEqual(words.count("computing"), 2, "there and in the legend")

    def test_each_name_is_beside_its_own_lane(self):
        ranks = 200
        body = [f"1:0:1:{rank + 1}:1:0:{4 * (rank + 1)}:1" for rank in range(ranks)]
        drawing = self.draw("timeline", self.write("t.prv", paraver(ranks, body)))
        left, right = drawing.axis()
        named = [text.what for text in drawing.texts if text.what.startswith("rank ")]
        self.assertGreater(len(named), 10)
        for name in named:
            row = drawing.row(drawing.middle(name))[left:right]
            self.assertAlmostEqual(
                row.count(row[0]) / len(row), 4 * (int(name[5:]) + 1) / 1000, delta=0.002
            )

    def test_a_low_figure_has_fewer_bars_and_names_each(self):
        drawing = self.draw("waits", STENCIL, "--height", 300)
        words = [text.what for text in drawing.texts]
        count = int(re.search(r"The first (\d+) of", " ".join(words))[1])
        self.assertGreater(count, 5)
        self.assertEqual(sum(text.right < drawing.axis()[0] - 2 for text in drawing.texts[1:-1] if "rank" in text.what), count)

    def test_a_long_legend_gives_way_to_the_plot(self):
        body = [f"1:0:1:1:1:{20 * i}:{20 * i + 20}:{i + 1}" for i in range(31)]
        drawing = self.draw("timeline", self.write("t.prv", paraver(1, body)), "--width", 340, "--height", 240)
        self.assertEqual(drawing.height, 240)
        self.assertRegex(drawing.texts[-1].what, r"and \d+ more")

    def test_a_message_is_a_line_from_its_send_to_its_receive(self):
        body = [f"1:0:1:{rank}:1:0:1000:1" for rank in (1, 2, 3)]
        body.append("3:0:1:1:1:200:200:0:1:3:1:700:700:8:1")
        drawing = self.draw("timeline", self.write("t.prv", paraver(3, body)))
        left, right = drawing.axis()
        for (x, y), at, lane in zip(drawing.lines[0], (0.2, 0.7), ("rank 0", "rank 2")):
            self.assertAlmostEqual(x, left + at * (right - left), delta=0.5)
            self.assertAlmostEqual(y, drawing.middle(lane), delta=0.5)
