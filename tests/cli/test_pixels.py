"""Pictures in sixel and in kitty's protocol, and asking the terminal whether it has them."""

import os
import random
import shlex
import signal
import termios

from drawing import Drawing
from emulator import Screen, Terminal
from support import DATA, RANKLET, Case

STENCIL = DATA / "stencil.paje"
PROTOCOLS = "sixel", "kitty"
LANES = 4


def random_states(lanes=LANES, lengths=(1, 30, 200, 4000)):
    chance, lines = random.Random(1), []
    for rank in range(1, lanes + 1):
        time = 0
        while time < 100_000:
            end = min(time + chance.choice(lengths), 100_000)
            lines.append(f"1:0:1:{rank}:1:{time}:{end}:{chance.choice([1, 1, 3, 5, 13])}")
            time = end
    return f"#Paraver (x):100000_ns:0:1:{lanes}({','.join(['1:1'] * lanes)})\n" + "\n".join(lines) + "\n"


def messages(ranks, pairs):
    """Each is a sender, a receiver and a size."""
    lines = [f"#Paraver (x):1000_ns:0:1:{ranks}({','.join(['1:1'] * ranks)})"]
    lines += [f"3:0:1:{a + 1}:1:1:1:0:1:{b + 1}:1:2:2:{size}:1" for a, b, size in pairs]
    return "\n".join(lines) + "\n1:0:1:1:1:999:1000:1\n"


def is_alike(a, b):
    """Sixel has a hundred steps for each channel."""
    return max(abs(x - y) for x, y in zip(a, b)) <= 2


def plot_of(screen):
    """The rows that have pixels, from the first column that has one to the last."""
    rows = [row for row in screen.pixels() if any(row)]
    used = [x for x, column in enumerate(zip(*rows)) if any(column)]
    return [row[used[0] : used[-1] + 1] for row in rows]


class PixelCase(Case):
    def start(self, kind, *arguments, program=RANKLET, **options):
        terminal = Terminal([program, *arguments], self.dir, kind, **options)
        self.addCleanup(terminal.close)
        return terminal

    def browse(self, kind, *arguments, view="timeline", trace=STENCIL, **options):
        terminal = self.start(kind, view, "-i", trace, *arguments, **options)
        terminal.until(terminal.has_pixels)
        terminal.settle()
        return terminal

    def each_protocol(self, *arguments, **options):
        for kind in PROTOCOLS:
            yield self.browse(kind, *arguments, **options)

    def redraw(self, terminal):
        """Returns the bytes of that frame."""
        terminal.received = b""
        terminal.type("\f")
        terminal.until(lambda: b"\033[2J" in terminal.received)
        return terminal.received

    def assert_as_if_drawn_anew(self, terminal):
        """The patches so far have left just what a cleared screen gets."""
        terminal.settle()
        before = terminal.pixels()
        self.redraw(terminal)
        self.assertTrue(before == terminal.pixels(), terminal.kind)


class Colours(PixelCase):
    def svg_with_plot_of(self, width, *arguments):
        def draw(page):
            return Drawing(self.text(*arguments, "--format", "svg", "--width", page))

        left, right = draw(width).axis()
        return draw(2 * width - (right - left))

    def assert_like_svg(self, plot, trace, ignored=()):
        drawing = self.svg_with_plot_of(len(plot[0]), "timeline", trace)
        (left, right), height = drawing.axis(), len(plot) // LANES
        self.assertEqual(right - left, len(plot[0]))
        tops = sorted({box.top for box in drawing.boxes if box.left == left})
        pitch = drawing.middle("rank 1") - drawing.middle("rank 0")
        seen, compared = set(), 0
        for lane in range(LANES):
            middle = drawing.middle(f"rank {lane}")
            top = next(y for y in tops if y > middle - pitch / 2)
            # A column has one colour at its top and one at its foot, whatever its height.
            gap = next(y for y in range(height) if len(set(plot[lane * height + y])) > 2)
            for y, row in (top + 0.5, gap), (2 * middle - top - 0.5, height - 1):
                pairs = zip(plot[lane * height + row], drawing.row(y)[left:right])
                for x, (pixel, colour) in enumerate(pairs):
                    if pixel and x not in ignored:
                        self.assertTrue(is_alike(pixel, colour), (lane, row, x, pixel, colour))
                        seen.add(colour)
                        compared += 1
        self.assertGreaterEqual(len(seen), 4)
        self.assertGreater(compared, 0.9 * 2 * LANES * len(plot[0]))

    def test_a_frame_has_the_colours_of_the_svg_in_the_same_places(self):
        trace = self.write("t.prv", random_states())
        for terminal in self.each_protocol(trace=trace):
            plot = plot_of(terminal)
            cursor = len(plot[0]) // 2
            self.assert_like_svg(plot, trace, range(cursor - 1, cursor + 1))

    def test_so_has_a_printed_picture(self):
        trace = self.write("t.prv", random_states())
        for kind in PROTOCOLS:
            terminal = self.start(kind, "timeline", trace, size=(200, 30))
            self.assertEqual(terminal.finish(), b"")
            self.assert_like_svg(plot_of(terminal), trace)

    def test_a_nanosecond_in_a_second_has_a_pixel(self):
        body = "1:0:1:1:1:0:300000000:1\n1:0:1:1:1:300000000:300000001:3\n"
        body += "1:0:1:1:1:300000001:1000000000:1\n"
        trace = self.write("t.prv", "#Paraver (x):1000000000_ns:0:1:1(1:1)\n" + body)
        for kind in PROTOCOLS:
            screen = Screen((120, 24), (10, 20))
            screen.feed(self.run_ranklet("timeline", trace, "--graphics", kind).stdout)
            foot = plot_of(screen)[-1]
            alone = [x for x in range(1, len(foot) - 1) if foot[x - 1] != foot[x] != foot[x + 1]]
            beside_letters = [x for x in alone if None in foot[x - 1 : x + 2]]
            self.assertEqual([x for x in alone if x not in beside_letters], [len(foot) * 3 // 10])

    def test_the_timelines_of_two_runs_have_a_column_for_each_pixel(self):
        a, b = (self.write(name, random_states()) for name in ("a.prv", "b.prv"))
        screen = Screen((120, 40), (10, 20))
        screen.feed(self.run_ranklet("diff", a, b, "--by", "run", "--picture", "--graphics", "sixel").stdout)
        foot = plot_of(screen)[-1]
        self.assertEqual({x % 10 for x in range(1, len(foot)) if foot[x] != foot[x - 1]}, set(range(10)))

    def test_a_heat_map_has_the_colours_of_the_svg(self):
        drawing = Drawing(self.text("matrix", STENCIL, "--format", "svg"))
        hottest = max((box.what for box in drawing.boxes if box.bottom - box.top > 12), key=lambda c: c[0] - c[2])
        for kind in PROTOCOLS:
            terminal = self.start(kind, "matrix", "--picture", STENCIL)
            terminal.finish()
            colours = {pixel for row in terminal.pixels() for pixel in row if pixel}
            self.assertTrue(any(is_alike(colour, hottest) for colour in colours))

    def test_a_heat_map_has_a_row_and_a_column_for_each_of_more_ranks_than_lines(self):
        ranks = 100
        trace = self.write("t.prv", messages(ranks, ((a, a * 7 % ranks, 8) for a in range(ranks))))
        for terminal in self.each_protocol(view="matrix", trace=trace):
            plot = plot_of(terminal)
            hot = [[x for x, pixel in enumerate(row) if pixel[0] > 200 > pixel[2]] for row in plot]
            rows = [row for above, row in zip([[], *hot], hot) if row and row != above]
            places = [round(row[-1] * ranks / len(plot[0]) - 0.9) for row in rows]
            # The cursor hides the first.
            self.assertEqual(places[-90:], [a * 7 % ranks for a in range(10, ranks)])


class Browsing(PixelCase):
    def test_moving_the_cursor_sends_only_the_cells_that_it_crosses(self):
        for terminal in self.each_protocol("--time", "..100ms"):
            plot = plot_of(terminal)
            for key in "lllljjhkl.,":
                before, sent = terminal.pixels(), terminal.pixels_sent
                terminal.type(key)
                terminal.until(lambda: terminal.pixels() != before)
                self.assertLess(terminal.pixels_sent - sent, len(plot) * len(plot[0]) / 5, key)
            self.assert_as_if_drawn_anew(terminal)

    def test_a_frame_of_noise_stays_under_100_kB(self):
        chance, ranks = random.Random(2), range(200)
        traces = {
            "timeline": random_states(40, [20, 60, 150]),
            "matrix": messages(200, ((a, b, 9 ** chance.randrange(6)) for a in ranks for b in ranks)),
        }
        for view, text in traces.items():
            trace = self.write("t.prv", text)
            for terminal in self.each_protocol(view=view, trace=trace, size=(200, 50), cell=(8, 17)):
                self.assertIn(len(self.redraw(terminal)) // 1000, range(20, 100), view)

    def test_patches_leave_nothing_behind(self):
        for terminal in self.each_protocol():
            for keys in "++++lllmllllljj", "z.jjo", "Y", "-jP", "r2-5\r", "uu":
                terminal.type(keys)
                self.assert_as_if_drawn_anew(terminal)

    def test_any_keys_at_any_size(self):
        chance = random.Random(3)
        for size, cell in ((24, 8), (4, 4)), ((61, 19), (7, 15)), ((50, 22), (19, 41)):
            for terminal in self.each_protocol(size=size, cell=cell):
                for _ in range(4):
                    for key in chance.choices("hjkl+-adgG.,mzou0P() >", k=8):
                        terminal.type(key)
                        terminal.until(terminal.is_at_rest)
                    self.assert_as_if_drawn_anew(terminal)

    def test_a_message_over_the_plot_can_be_read(self):
        for terminal in self.each_protocol("--title", "long " * 150 + "end"):
            terminal.expect("Y", "ranklet timeline")
            y = next(y for y, row in enumerate(terminal.text().splitlines()) if "ranklet timeline" in row)
            rows = terminal.pixels()[y * terminal.cell[1] :]
            self.assertLessEqual({pixel for row in rows for pixel in row}, {None, (255, 255, 255)})

    def test_help_and_other_panes_have_no_pixels(self):
        for terminal in self.each_protocol():
            for there, text, back in ("?", "Esc close", "q"), (":states\r", "1 of 4,336", ":timeline\r"):
                terminal.expect(there, text)
                self.assertFalse(terminal.has_pixels())
                terminal.type(back)
                terminal.until(terminal.has_pixels)

    def test_a_heat_map_has_a_cursor(self):
        for terminal in self.each_protocol(view="matrix"):
            before = terminal.pixels()
            terminal.type("lj")
            terminal.until(lambda: terminal.pixels() != before)
            self.assert_as_if_drawn_anew(terminal)

    def test_resizing(self):
        for terminal in self.each_protocol():
            for size in (130, 40), (30, 9), (60, 20):
                pictures = terminal.pictures
                terminal.resize(size)
                terminal.pictures = pictures
                terminal.until(lambda: "help" in terminal.text().splitlines()[-1])
                self.assert_as_if_drawn_anew(terminal)

    def test_quitting_leaves_no_pixels(self):
        for terminal in self.each_protocol():
            terminal.type("l")
            terminal.settle()
            terminal.type("Q")
            self.assertEqual(terminal.finish(), b"")
            self.assertFalse(terminal.has_pixels())

    def test_suspending_does_not_cut_a_picture_that_is_on_its_way(self):
        for kind in PROTOCOLS:
            terminal = self.start(kind, "timeline", "-i", STENCIL)
            terminal.until(terminal.has_pixels)
            local_modes = termios.tcgetattr(terminal.file)[3]
            self.assertTrue(local_modes & termios.NOFLSH)

    def test_suspending_takes_them_away_and_resuming_brings_them_back(self):
        for kind in PROTOCOLS:
            terminal = self.start(kind, "PS1=ready", "sh", "-i", program="env")
            terminal.type(shlex.join([RANKLET, "timeline", "-i", str(STENCIL)]) + "\n")
            terminal.until(terminal.has_pixels)
            terminal.expect("\x1a", "Stopped")
            self.assertFalse(terminal.has_pixels())
            terminal.type("fg\n")
            terminal.until(terminal.has_pixels)
            self.assert_as_if_drawn_anew(terminal)


class Asking(PixelCase):
    def test_the_first_frame_comes_before_any_answer_and_late_ones_are_no_keys(self):
        for kind in PROTOCOLS:
            terminal = self.start(kind, "timeline", "-i", STENCIL, silent=True)
            terminal.expect("", "? help")
            terminal.expect("jj", "rank-2 at")
            self.assertFalse(terminal.has_pixels())
            terminal.silent = False
            terminal.until(terminal.has_pixels)
            self.assertIn("rank-2 at", terminal.text())
            self.assertIn("? help", terminal.text())

    def test_answers_that_come_a_byte_at_a_time(self):
        terminal = self.start("kitty", "timeline", "-i", STENCIL, silent=True)
        terminal.expect("", "? help")
        for byte in terminal.answers.decode():
            terminal.type(byte)
            terminal.read(0.001)
        terminal.until(terminal.has_pixels)

    def test_a_terminal_that_never_answers(self):
        terminal = self.start("sixel", "timeline", "-i", STENCIL, silent=True)
        terminal.expect("", "? help")
        terminal.expect(":states\r", "1 of 4,336")
        terminal.type("Q")
        self.assertEqual((terminal.finish(), terminal.process.returncode), (b"", 0))
        self.assertEqual(terminal.pixels_sent, 0)

    def test_answers_that_come_while_quitting_do_not_reach_the_shell(self):
        for end in lambda t: t.type("Q"), lambda t: os.kill(t.process.pid, signal.SIGTERM):
            terminal = self.start("sixel", "timeline", "-i", STENCIL, silent=True)
            terminal.until(lambda: terminal.answers.endswith(b"c"))
            end(terminal)
            terminal.silent = False
            self.assertEqual(terminal.finish(), b"")

    def test_where_there_are_no_pixels(self):
        cases = ("plain",), ("tmux",), ("sixel", "--graphics", "off"), ("kitty", "--ascii")
        for kind, *options in *cases, ("kitty", "--color", "never"):
            terminal = self.start(kind, "timeline", STENCIL, *options)
            self.assertEqual(terminal.finish(), b"")
            self.assertIn("rank-15", terminal.text())
            self.assertEqual(terminal.pixels_sent, 0, kind)

    def test_a_protocol_can_be_chosen(self):
        self.assertTrue(self.browse("plain", "--graphics", "kitty").pictures)
        self.assertFalse(self.browse("kitty", "--graphics", "sixel").pictures)
        self.refused(2, "auto sixel kitty off", "timeline", STENCIL, "--graphics", "png")

    def test_a_chosen_protocol_waits_for_the_size_of_a_cell(self):
        terminal = self.start("sixel", "timeline", "-i", STENCIL, "--graphics", "sixel", silent=True)
        terminal.expect("", "rank-15")
        self.assertEqual(terminal.pixels_sent, 0)
        terminal.silent = False
        terminal.until(terminal.has_pixels)

    def test_a_chosen_protocol_is_used_without_any_answer(self):
        terminal = self.start("sixel", "timeline", "-i", STENCIL, "--graphics", "sixel", silent=True, cell=(10, 20))
        terminal.until(terminal.has_pixels)


class Printing(PixelCase):
    def test_a_pipe_and_a_table_are_asked_nothing(self):
        self.assertNotIn("\033", self.text("timeline", STENCIL))
        piped = shlex.join([RANKLET, "timeline", str(STENCIL)]) + " | cat"
        for terminal in (
            self.start("sixel", "profile", STENCIL),
            self.start("sixel", "-c", piped, program="sh"),
        ):
            terminal.finish()
            self.assertNotIn(b"\033[c", terminal.received)

    def test_a_late_answer_gives_characters_and_is_not_left_for_the_shell(self):
        terminal = self.start("sixel", "timeline", STENCIL, silent=True)
        terminal.expect("", "rank-15")
        terminal.silent = False
        self.assertEqual(terminal.finish(), b"")
        self.assertEqual(terminal.pixels_sent, 0)
        self.assertNotIn("rgb", terminal.text())

    def test_what_is_typed_ahead_stays_for_the_shell(self):
        command = "read go; exec " + shlex.join([RANKLET, "timeline", str(STENCIL)])
        terminal = self.start("sixel", "-c", command, program="sh")
        terminal.type("go\nls\n")
        self.assertEqual(terminal.finish(), b"ls\n")
        self.assertIn("rank-15", terminal.text())

    def test_a_picture_that_is_taller_than_the_screen(self):
        tall, low = (self.start("sixel", "timeline", STENCIL, size=(100, rows)) for rows in (40, 10))
        tall.finish()
        low.finish()
        end = plot_of(low)
        self.assertGreaterEqual(len(end), 3 * low.cell[1])
        self.assertTrue(end == plot_of(tall)[-len(end) :])
        self.assertIn(low.text().strip(), tall.text())
