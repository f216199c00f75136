"""Every action of the browser, in a small and a large terminal."""

from support import DATA
from terminal import ScreenCase
from traces import paje

# Three ranks over 100 ms. Rank 1 computes until 60 ms and then sends to rank 0, which has been
# waiting since 20 ms. Rank 2 is in main > solve > step, twice, and has a counter.
TRACE = """\
#Paraver (01/01/2027 at 00:00):100000000_ns:0:1:3(1:1,1:1,1:1)
1:0:1:1:1:0:20000000:1
1:0:1:2:1:0:60000000:1
1:0:1:3:1:0:100000000:1
2:0:1:3:1:0:60000019:1
2:0:1:3:1:10000000:60000019:2
2:0:1:3:1:12000000:60000019:3
2:0:1:3:1:14000000:60000019:0
2:0:1:3:1:14000000:60000019:3
2:0:1:3:1:16000000:60000019:0
1:0:1:1:1:20000000:70000000:3
2:0:1:1:1:20000000:50000001:2
2:0:1:3:1:30000000:60000019:0:42000050:600:42000059:300
2:0:1:3:1:40000000:60000019:4
1:0:1:2:1:60000000:65000000:4
2:0:1:2:1:60000000:50000001:1
3:0:1:2:1:60000000:60000000:0:1:1:1:20000000:70000000:4096:7
1:0:1:2:1:65000000:100000000:1
2:0:1:2:1:65000000:50000001:0
1:0:1:1:1:70000000:100000000:1
2:0:1:1:1:70000000:50000001:0
2:0:1:3:1:90000000:60000019:0
2:0:1:3:1:100000000:60000019:0:42000050:100:42000059:400
"""
LABELS = "EVENT_TYPE\n0 60000019 User function\nVALUES\n0 End\n1 main\n2 solve\n3 step\n4 output\n"


class Large(ScreenCase):
    def open(self, *arguments, **options):
        self.write("t.pcf", LABELS)
        self.browse(*arguments, self.write("t.prv", TRACE).name, **options)

    def test_moving_in_a_table(self):
        self.browse("states", "-i", DATA / "hybrid.prv")
        count = f"{len(self.csv('states', DATA / 'hybrid.prv')):,}"
        page = self.size[1] - 5
        steps = [
            *(("j", 2), ("Down", 3), ("k", 2), ("Up", 1), ("NPage", 1 + page), ("PPage", 1)),
            *(("C-f", 1 + page), ("C-b", 1), ("C-d", 1 + page // 2), ("C-u", 1)),
            *(("G", count), ("g", 1), ("End", count), ("Home", 1)),
        ]
        for key, row in steps:
            self.expect(key, f" {row} of {count}")
        self.match(r"^ rank ")
        for forth, back in (("l", "h"), ("Right", "Left")):
            self.press(forth)
            self.match(r"^◂lane")
            self.press(back)
            self.match(r"^ rank ")

    def test_choosing_panes(self):
        self.open()
        self.expect("3", "States: every state")
        self.expect("Tab", "Events: every event")
        self.expect("BTab", "States: every state")
        self.expect("9", "Pane:")
        self.expect("matr Enter", "From 1 to 0: 1 message, 4.00 KiB")
        self.expect("p", "1 of 1")
        self.expect("2", "Stack: rank 0")
        self.expect("Tab", "1 of 1")
        self.expect("Tab", "States: every state")
        self.command("nonsense")
        self.see("'nonsense' is no pane")
        self.press("Escape", ":sort -duration", "Enter")
        self.see("duration ▼")

    def test_ranks(self):
        self.open("states", "-i")
        self.see("1 of 7")
        self.expect("r 1", "1 of 3")
        self.expect(",2", "1 of 4")
        self.expect("Escape", "1 of 7")
        self.expect("r 1.3 Enter", "lanes 1.3")
        self.see("1 of 1")
        self.expect("R", "1 of 7")
        self.expect("]", "rank 0")
        self.expect("] ]", "rank 2")
        self.expect("[", "rank 1")
        self.see("1 of 3")

    def test_type(self):
        self.open("profile", "-i")
        self.expect("t", "User function")
        self.expect("mpi Enter", "MPI_Recv")
        self.expect("t Enter", "start → Send")
        self.expect("t State Enter", "Waiting a message")

    def test_filter_suspend_and_undo(self):
        self.open("states", "-i")
        self.expect("f running", "1 of 5 (of 7)")
        self.expect("Enter G", "5 of 5")
        self.expect("F", "7 of 7")
        self.see("filters suspended")
        self.expect("F", "5 of 5")
        self.press("f", "durtion > 40ms", "Enter")
        self.see("did you mean 'duration'")
        self.press("C-u", "dur", "Tab", " > 40ms", "Enter")
        self.see("where duration > 40ms")
        self.see("of 3 (of 7)")
        self.expect("u", "match running")
        self.expect("U", "where duration > 40ms")
        self.expect("f Up Up", "Filter: running")
        self.expect("Home ! Enter", "of 2 (of 7)")

    def test_search(self):
        self.open("states", "-i")
        self.expect("/ wait|send Enter", "4 of 7")
        self.expect("n", "5 of 7")
        self.expect("n", "4 of 7")
        self.expect("N", "5 of 7")
        self.expect("/ nothing Enter", "Nothing matches")
        self.expect("2", "Phases and MPI calls")
        self.expect("/ blocking Enter", "Found Blocking Send, of the type State, on rank 1.")
        self.expect("C-l", "rank 1 at 60.0 ms: MPI_Send")
        self.expect("/ Rank Space 0.1 Enter", "Nothing matches 'Rank 0.1'. Press r to choose ranks.")

    def test_a_filter_for_a_rank_is_sent_to_the_right_key(self):
        self.open("states", "-i")
        self.expect("f rank Space 1 Enter", "No row passes the filter. Press r to choose ranks.")

    def test_search_for_a_lane_or_a_type(self):
        steps = "|".join(f"set {i} S {'ab'[i % 2]} step{i}" for i in range(40))
        self.browse("states", "-i", self.write("t.paje", paje(steps)))
        self.expect("/ rank-1 Enter", "2 of 40")
        self.expect("n", "4 of 40")
        self.expect("/ ^Activity$ Enter", "5 of 40")
        self.expect("/ step39 Enter", "40 of 40")
        self.expect("/ rank-7 Enter", "Nothing matches")

    def test_zoom_and_pan(self):
        self.open("timeline", "-i")
        steps = [
            *(("+", "25 ms..75 ms"), ("w", "38 ms..63 ms"), ("-", "25 ms..75 ms")),
            *(("d", "38 ms..88 ms"), ("a", "25 ms..75 ms"), ("z", "15 ms..75 ms")),
            *(("u", "25 ms..75 ms"), ("T 10%..30% Enter", "10 ms..30 ms"), ("s", "..40 ms")),
        ]
        for keys, window in steps:
            self.expect(keys, window)
        self.press("0")
        self.see_no(" ms..")

    def test_states_and_messages_on_the_timeline(self):
        self.open("timeline", "-i")
        self.see("rank 0 at 50.0 ms: MPI_Recv for 50.0 ms")
        self.expect(".", "rank 0 at 70.0 ms: Recv → end")
        self.expect(",", "rank 0 at 20.0 ms: MPI_Recv")
        self.expect("o", "rank 1 at 60.0 ms: MPI_Send")
        self.expect("o", "rank 0 at 70.0 ms: MPI_Recv")
        self.expect("Escape Escape", "rank 0 at 20.0 ms")
        self.press("l")
        self.match(r"rank 0 at 2[0-2]\.\d ms: MPI_Recv")
        self.press("h", "h")
        self.match(r"rank 0 at 1[89]\.\d ms: start → Recv")

    def test_marked_range(self):
        self.open("timeline", "-i")
        self.expect("m @ 80ms Enter", "over the 30.0 ms marked")
        self.match(r"MPI_Recv +1 +20\.0 ms")
        self.expect("z", "50 ms..80 ms")
        self.see_no("marked")

    def test_a_cut_takes_the_marked_range(self):
        self.open("timeline", "-i")
        self.expect("m @ 80ms Enter", "over the 30.0 ms marked")
        printed = self.run_ranklet("convert", "t.prv", "--time", "50ms..80ms", "--format", "paje")
        self.assertEqual(self.export("cut.paje"), printed.stdout)

    def test_a_message_opens_where_it_is_sent(self):
        self.open("messages", "-i")
        self.expect("Enter", "rank 1 at 60.0 ms: MPI_Send")
        self.expect("o", "rank 0 at 70.0 ms: MPI_Recv")

    def test_an_empty_list_points_to_the_mpi_calls(self):
        self.open("states", "-i")
        self.expect("f MPI_Recv Enter", "MPI calls are another type")
        self.expect("t MPI Enter", "1 of 1")

    def test_the_window_is_not_listed_as_suspended(self):
        self.open("states", "-i", "--rank", "1", "--time", "20ms..80ms")
        self.expect("F", "20 ms..80 ms   filters suspended (F):   rank 1")

    def test_the_cursor_hides_no_digit_of_the_axis(self):
        self.open("timeline", "-i")
        self.expect("@ 50ms Enter", "▼50 ms")
        self.press("l")
        self.see_no("▼50 ms")
        self.match(r"useful .*▏50 ms")

    def test_a_note_is_not_repeated_under_the_picture(self):
        self.browse("crashes", "-i", DATA / "campaign.log")
        self.see("62.1% (239)")
        self.assertEqual(self.screen().count("Rates are of"), 1)

    def test_marks_colours_and_the_second_pane(self):
        self.open("timeline", "-i")
        self.see("MPI_Recv")
        for pane in ("Messages: rank 0", "Events: rank 0", "Where: the selected", "Profile: rank 0"):
            self.expect("S", pane)
        self.press("S")
        self.see_no("Profile: rank")
        self.expect("e", "•")
        self.press("e", "P")
        self.match(r"rank 1 +95% ━━━+ start → Send ━━━")
        self.expect("P C ipc Enter", "ipc 0.25")
        self.expect("C duration Enter", "ms (log scale)")
        self.expect("b b", "by rank")

    def test_sorting_grouping_and_columns(self):
        self.open("states", "-i")
        self.press("<")
        self.match(r"duration ▼.*\n.*100 ms$")
        self.press("I")
        self.match(r"duration ▲.*\n.*5\.00 ms$")
        self.expect("> >", "rank ▲")
        self.press("c", "C-u", "name,duration", "Enter")
        self.match(r"^ +name +duration")
        self.press("b")
        self.match(r"Running +5 +245 ms")
        self.expect("j Enter", 'where name == "Running"')

    def test_enter_and_back(self):
        self.open("waits", "-i")
        self.expect("Enter", "rank 0 at 40.0 ms: MPI_Recv for 50.0 ms, waited 40.0 ms")
        self.expect("Enter", "Stack: the calls")
        self.expect("q", "rank 0 at 40.0 ms")
        self.expect("Escape", "Waits: who waited")
        self.expect("i", "(40000000)")
        self.expect("Escape", "Waits: who waited")
        self.expect("q", "[exit 0]")

    def test_the_stack(self):
        self.open("stack", "-i", "--rank", "2")
        self.see("1 of 5")
        self.expect("L", "5 of 5")
        self.expect("K", "2 of 5")
        self.expect("Space", "▸ solve")
        self.see("2 of 3 (of 5)")
        self.expect("J", "3 of 3")
        self.expect("P", "1 of 3")
        self.expect("j Space C", "2 of 4 (of 5)")
        self.match(r"step .* 4\.00 ms")
        self.expect("C H", "of 2 (of 5)")
        self.expect("u Z 0 Enter", "1 of 1 (of 5)")
        self.expect("Space", "1 of 3 (of 5)")

    def test_calls_where_and_histogram(self):
        self.open("calls", "-i")
        self.match(r"main +1 +100 ms")
        self.press("B")
        self.match(r"▾ output +1 +50\.0 ms")
        self.expect("B p", "main: 100 ms")
        self.expect("j", "output: 50.0 ms")
        self.expect("l", "solve: 20.0 ms")
        self.expect("Enter j", "step: 4.00 ms")
        self.command("where")
        self.see("(no call)")
        self.press("@", "13ms", "Enter", "C")
        self.match(r"■ main .*\n +■ solve .*\n +■ step ")
        self.command("histogram")
        self.see("output, from 100 ms to 105 ms: 1 state, 100 ms")
        self.expect("j G", "all, from 100 ms to 105 ms")
        self.expect("L", "from 100 ms to 105 ms")
        self.expect("h h", "from 90 ms to 95 ms: no state")

    def test_help_clipboard_and_quit(self):
        self.open("messages", "-i")
        self.assertRegex(self.clipboard("y"), r"^1\tTHREAD 1\.2\.1\t0\t.*\t60000000\t70000000\t4096\t7")
        self.press("r", "0", "Enter")
        self.assertEqual(self.clipboard("Y"), "ranklet messages --rank 0 t.prv")
        self.expect("?", "all keys and panes")
        self.expect("?", "the next row or lane")
        self.expect("G", ":types")
        self.expect("q", "Messages: every message")
        self.expect("F1", "all keys and panes")
        self.expect("Escape C-l", "Messages: every message")
        self.expect("Q", "[exit 0]")

    def test_mouse(self):
        self.open("states", "-i", before="TERM=xterm-256color")
        self.assertEqual(self.tmux("display", "-p", "#{mouse_any_flag}").strip(), "0")
        self.expect("M", "The mouse is on")
        self.assertEqual(self.tmux("display", "-p", "#{mouse_any_flag}").strip(), "1")

        def click(x, y):
            self.tmux("send-keys", "-l", f"\033[<0;{x};{y}M\033[<0;{x};{y}m")

        click(10, 6)
        self.see("3 of 7")
        click(16, 2)
        self.see("Stack: rank 2")

    def test_export_asks_before_replacing(self):
        self.open("profile", "-i", "--type", "State")
        old = self.write("old.csv", "precious")
        self.expect("x old.csv Enter", "Replace it?")
        self.expect("n", "Nothing was written")
        self.assertEqual(old.read_text(), "precious")
        self.expect("x old.csv Enter y", "Wrote 3 rows")
        self.assertEqual(old.read_text(), self.text("profile", "t.prv", "--format", "csv"))
        self.expect("x t.prv Enter", "is an input")
        self.assertEqual((self.dir / "t.prv").read_text(), TRACE)

    def test_states_of_one_rank_export_as_on_the_command_line(self):
        self.browse(DATA / "hybrid.prv")
        self.press(":states", "Enter", "r", "2", "Enter")
        printed = self.run_ranklet("states", "--rank", "2", "--format", "csv", DATA / "hybrid.prv")
        self.assertGreater(len(printed.out.splitlines()), 100)
        self.assertEqual(self.export("out.csv"), printed.stdout)


class Small(Large):
    size = (80, 24)

    def test_a_column_is_shown_whole_or_not_at_all(self):
        columns = "rank,kind,name,caused_by_rank,count,wait,longest"
        self.browse("waits", "-i", DATA / "hybrid.prv", "--columns", columns)
        self.match(r" wait +▸\n.* 24 +[\d.]+ ms$")
        self.assertNotRegex(self.screen(), r"(?m)…$")
        self.expect("l l", "longest")

    def test_a_counter_keeps_its_value_in_sight(self):
        header = "#Paraver (01/01/2027 at 00:00):9000000001_ns:0:1:1(2:1)\n"
        readings = "".join(f"2:0:1:1:{n}:9000000001:42000050:{10**18}\n" for n in (1, 2))
        self.browse("counters", "-i", self.write("wide.prv", header + readings))
        self.expect("p", "1,000,000,000,000,000,000")

    def test_a_pane_without_data_is_not_completed_to_an_action(self):
        self.browse(DATA / "memory.txt")
        self.expect(":path Enter", "Path: the critical path")

    def test_groups_of_one_or_two_lanes(self):
        self.size = (80, 20)
        self.browse("timeline", "-i", DATA / "stencil.paje", before="NO_COLOR=1")
        self.see("one of up to 2 lanes")

    def test_a_label_keeps_its_first_letter(self):
        self.size = (110, 24)
        self.browse("calls", "-i", "--picture", DATA / "hybrid.prv")
        self.see("▏MPI_")

    def test_the_accent_is_not_the_terminals_cyan(self):
        self.browse(DATA / "stencil.paje")
        self.assertIn("38;5;31mranklet", self.screen("-e"))
