"""What the printed timeline shows, in characters and as SVG."""

import re

from support import DATA, Case
from traces import SECOND, mpi_run, paje, paraver

HOUR = 3600 * SECOND
RUNNING, WAITING = 1, 3


def with_one_nanosecond(usual, rare):
    """Two ranks for an hour, of which the second has the rare state at 1,000 s."""
    at = 1000 * SECOND
    states = [(1, 0, HOUR, usual), (2, 0, at, usual), (2, at, at + 1, rare), (2, at + 1, HOUR, usual)]
    return paraver("|".join("1:0:1:%d:1:%d:%d:%d" % state for state in states), end=HOUR)


class Timeline(Case):
    def lanes(self, *arguments):
        """The cells of each lane, by its label."""
        text = self.text("timeline", *arguments)
        return dict(re.findall(r"(?m)^[ ▸▾]+(rank.\d+) +(?:\d+% )?(.*)$", text))

    def colours(self, *arguments):
        """Of the legend's names, as numbers of the 256."""
        text = self.text("timeline", *arguments, "--color", "always")
        return {name: int(colour) for colour, name in re.findall(r"38;5;(\d+)m■\S* (\w+)", text)}


class NothingVanishes(Timeline):
    def test_one_nanosecond_in_an_hour(self):
        for usual, rare, glyph in (RUNNING, WAITING, "▁"), (WAITING, RUNNING, "▇"), (0, WAITING, "▁"):
            trace = self.write("t.prv", with_one_nanosecond(usual, rare))
            for options in [], ["--type", "State"], ["--by", "rank"]:
                with self.subTest(usual=usual, rare=rare, options=options):
                    lanes = self.lanes(trace, "--by", "lane", *options)
                    self.assertNotIn(glyph, lanes["rank 0"])
                    self.assertEqual(lanes["rank 1"].count(glyph), 1)
                    place = lanes["rank 1"].index(glyph) / len(lanes["rank 1"])
                    self.assertAlmostEqual(place, 1000 / 3600, delta=0.02)

    def test_one_nanosecond_with_colours_and_without_unicode(self):
        trace = self.write("t.prv", with_one_nanosecond(RUNNING, WAITING))
        self.assertEqual(self.lanes(trace, "--ascii")["rank 1"].count("_"), 1)
        colour = self.colours(trace)["Waiting"]
        text = self.text("timeline", trace, "--color", "always")
        self.assertEqual(len(re.findall(rf"38;5;{colour}[;\d]*m▁", text)), 1)

    def test_a_filter_finds_one_nanosecond_among_many_ranks(self):
        body = "|".join(
            f"1:0:1:{task}:1:0:{100 + task}:1|1:0:1:{task}:1:{100 + task}:5000:13" for task in range(1, 1001)
        )
        trace = self.write("t.prv", paraver(body + "|1:0:1:500:1:50:51:3", [1] * 1000, end=5000))
        self.assertNotIn("rank 499", self.lanes(trace, "--type", "State"))
        self.assertEqual(self.lanes(trace, "--type", "State", "--match", "Waiting")["rank 499"].strip(), "▁")

    def test_neighbours_of_one_name_have_a_border(self):
        trace = self.write("t.paje", mpi_run("work 10 Recv 20 Recv 30 work 40", "work 10 Recv 30 work 40"))
        lanes = self.lanes(trace, "--type", "MPI_STATE")
        self.assertEqual([lane.count("|") for lane in lanes.values()], [1, 0])

    def test_an_edge_falls_on_an_eighth(self):
        trace = self.write("t.prv", paraver("1:0:1:1:1:0:403:1|1:0:1:1:1:403:800:3", (1,), end=800))
        # 13 characters are the gutter, so a cell is 8 ns.
        text = self.text("timeline", trace, "--width", 113, "--color", "always")
        self.assertEqual(re.findall("[▉-▎]", text), ["▍"])


class Colours(Timeline):
    def test_names_that_share_a_colour_get_their_own(self):
        names = "gemm", "potrf", "trsm"
        values = "|".join(f'value {name} S {name} "0.2 0.6 0.3"' for name in names)
        states = "|".join(f"set {i} S a {name}" for i, name in enumerate(names))
        colours = self.colours(self.write("t.paje", paje(f"{values}|{states}|destroy 3 P a")))
        self.assertEqual(len({colours[name] for name in names}), 3)

    def test_idle_is_never_bright(self):
        self.write("t.pcf", "STATES\n0 Idle\n1 Running\n\nSTATES_COLOR\n0 {255,255,0}\n1 {0,0,255}\n")
        trace = self.write("t.prv", paraver("1:0:1:1:1:0:50:1|1:0:1:1:1:50:100:0", (1,)))
        lane = self.text("timeline", trace, "--color", "always").splitlines()[1]
        self.assertRegex(lane, "\033\\[0;2m·{10}")

    def test_by_a_field(self):
        states = "|".join(f"task {i} S a gemm {step}" for i, step in enumerate([3, 3, 7, 11, 11]))
        trace = paje(f"{states}|destroy 5 P a", task="SetState Time Type Container Value Iteration")
        text = self.text("timeline", self.write("t.paje", trace), "--color-by", "Iteration")
        self.assertRegex(text, r"Iteration 3 \S+ 11")
        self.assertRegex(text, r"rank-0 +[.|]{40,}\+{20,}[@|]{40,}\n")

    def test_a_few_odd_bursts_do_not_stretch_the_scale(self):
        ends = [*range(100, 9900, 100), 9901, 10000]
        body = "|".join(
            f"1:0:1:1:1:{start}:{end}:1" for start, end in zip([0, *ends], ends)
        )
        trace = self.write("t.prv", paraver(body, (1,), end=10000))
        text = self.text("timeline", trace, "--type", "State", "--color-by", "duration")
        self.assertRegex(text, r"duration 95 ns \S+ 105 ns")


class Lanes(Timeline):
    def setUp(self):
        super().setUp()
        ranks = "work 5 Barrier 10", "work 9 Barrier 10", "work 2 Barrier 10"
        self.trace = self.write("t.paje", mpi_run(*ranks))

    def test_sorted_by_their_useful_share(self):
        for order, expected in ("useful", "2 20 0 50 1 90"), ("-useful", "1 90 0 50 2 20"):
            text = self.text("timeline", self.trace, f"--sort={order}")
            self.assertEqual(" ".join(map(" ".join, re.findall(r"rank-(\d) +(\d+)%", text))), expected)
        self.refused(2, "can be sorted by useful", "timeline", self.trace, "--sort", "name")

    def test_one_with_nothing_to_draw_is_folded_away(self):
        trace = self.write("t.prv", paraver("1:0:1:1:1:0:100:1|1:0:1:2:1:0:100:2"))
        self.assertEqual(list(self.lanes(trace)), ["rank 0"])
        self.assertIn("1 empty lane is folded away", self.text("timeline", trace))
        self.assertEqual(list(self.lanes(trace, "--by", "lane")), ["rank 0", "rank 1"])

    def test_a_label_does_not_repeat_its_container(self):
        body = """ctype W P Worker | stype J W Job
            create 0 w1 W a main | create 0 w2 W a helper | create 0 w3 W b main
            set 0 J w1 busy | set 0 J w2 busy | set 0 J w3 busy | destroy 1 W w1"""
        text = self.text("timeline", self.write("t.paje", paje(body)))
        labels = re.findall(r"(?m)^[ ▾]+([a-z]\S+)", text)
        self.assertEqual(labels[:5], ["rank-0", "main", "helper", "rank-1", "main"])

    def test_a_name_is_not_written_over_and_over(self):
        text = self.text("timeline", self.trace, "--type", "MPI_STATE")
        lanes = "\n".join(line for line in text.splitlines() if "rank-" in line)
        self.assertEqual(lanes.count("computing"), 1)

    def test_the_ruler_has_the_iterations(self):
        ruler = self.text("timeline", DATA / "flame.prv").splitlines()[1]
        self.assertEqual(re.findall(r"\w+", ruler), ["iteration", *map(str, range(1, 11))])
