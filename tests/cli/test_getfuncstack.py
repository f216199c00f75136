"""ranklet stack --format getfuncstack: the script's layout, without its faults."""

from support import Case

SOURCE = "/build/mpich-4.0.2/src/mpi/a.c"


def record(message, time=0, rank=0, thread="7f00[10]", file=SOURCE, line=1):
    return f"0\t{rank}\t{thread}\t1\t{time / 1e6:.6f}\t{file}\t{line}\t{message}\n"


def log(script, start=0, **fields):
    """From words such as >f, <f and note, a microsecond apart."""
    verbs = {">": "Entering ", "<": "Leaving "}
    messages = [verbs[w[0]] + w[1:] if w[0] in verbs else w for w in script.split()]
    return "".join(record(text, start + i, **fields) for i, text in enumerate(messages))


class Listing(Case):
    def listing(self, text, *options):
        return self.text("stack", "--format", "getfuncstack", *options, stdin=text)

    def calls(self, text, *options):
        """Without the source column."""
        return [line[:40].rstrip() for line in self.listing(text, *options).splitlines()]

    def test_layout(self):
        long = "MPIDI_CH3I_Sock_get_conninfo_from_business_card"
        text = record("Entering MPID_STATE_MPI_SEND", 0, line=5) + record("a message", 1, line=6)
        text += log(f">{long} <{long}", 2) + record("Leaving MPID_STATE_MPI_SEND", 1234, line=9)
        expected = [
            f"{' >MPI_SEND':40} mpi/a.c[5]",
            f"{'  a message':40} mpi/a.c[6]",
            f"  >{long} mpi/a.c[1]",
            f"  <{long}(1e-06) mpi/a.c[1]",
            f"{' <MPI_SEND(0.00123)':40} mpi/a.c[9]",
        ]
        self.assertEqual(self.listing(text).splitlines(), expected)

    def test_durations_have_three_digits(self):
        spans = [0, 1, 12, 99, 100, 999, 1235, 9996, 99951, 1500000, 999600000, 12345678901]
        times = [(i * 20000000000, i * 20000000000 + span) for i, span in enumerate(spans)]
        text = "".join(record("Entering f", a) + record("Leaving f", b) for a, b in times)
        expected = [f" <f({b / 1e6 - a / 1e6:.3g})" for a, b in times]
        self.assertEqual(self.calls(text)[1::2], expected)

    def test_missing_exit_does_not_drift(self):
        expected = [" >a", "  >hook (unclosed)", "  note", "  >b", "  <b(1e-06)", " <a(5e-06)"]
        self.assertEqual(
            self.calls(log(">a >hook note >b <b <a >c <c")), [*expected, " >c", " <c(1e-06)"]
        )

    def test_stray_exit_leaves_the_stack_alone(self):
        expected = [" <init (stray)", " >a", "  <b (stray)", " <a(2e-06)"]
        self.assertEqual(self.calls(log("<init >a <b <a")), expected)

    def test_open_calls_are_marked(self):
        self.assertEqual(
            self.calls(log(">a >b waiting")), [" >a (open)", "  >b (open)", "   waiting"]
        )

    def test_each_thread_has_a_stack(self):
        first, second = log(">a <a", 50).splitlines(True), log(
            ">b <b", thread="7f01[10]"
        ).splitlines(True)
        text = first[0] + second[0] + first[1] + second[1]
        self.assertEqual(self.calls(text), [" >a", " <a(1e-06)", " >b", " <b(1e-06)"])

    def test_rank_keeps_its_start_and_no_other_text(self):
        text = (
            log(">init", rank=-1)
            + log(">x <x", rank=1, thread="7f00[11]")
            + "hello\n"
            + log("<init", 7)
        )
        self.assertEqual(self.calls(text, "-rank=0"), [" >init", " <init(7e-06)"])

    def test_elision_at_depth_0_ends_and_hides_the_exit(self):
        self.assertEqual(
            self.calls(log(">a >x note <x <a >b <b"), "-elide=a"), [" >b", " <b(1e-06)"]
        )

    def test_nested_elision(self):
        text = log(">top >a >b >a <a <b >x <x <a <top")
        self.assertEqual(self.calls(text, "-elide=a", "--elide=b"), [" >top", " <top(9e-06)"])

    def test_elided_call_that_is_never_left_hides_only_itself(self):
        expected = [" >a", "  >b", "  <b(1e-06)", " <a(4e-06)"]
        self.assertEqual(self.calls(log(">a >hook >b <b <a"), "-elide=hook"), expected)

    def test_file_argument_is_read(self):
        self.assertEqual(
            self.calls(log(">b <b"), self.write("a.log", log(">a <a"))), [" >a", " <a(1e-06)"]
        )

    def test_tab_in_a_message(self):
        words = self.listing(record("left\tright\x1b[2J")).split()
        self.assertEqual(words, ["left", "right\ufffd[2J", "mpi/a.c[1]"])

    def test_other_text_is_shown_and_changes_no_stack(self):
        text = log(">a") + "Hello from the program\n" + log("<a", 1)
        self.assertEqual(self.calls(text), [" >a", " <a(1e-06)", "Hello from the program"])

    def test_only_a_common_directory_is_trimmed(self):
        text = record("one", file="/opt/x/a.c") + record("two", file="/opt/x/sub/b.c")
        self.assertEqual(self.listing(text).split()[1::2], ["a.c[1]", "sub/b.c[1]"])

    def test_srcdir_is_literal(self):
        text = record("one", file="/c++(/src/a.c") + record("two", file="/cc/b.c")
        self.assertEqual(
            self.listing(text, "-srcdir=/c++(/").split()[1::2], ["src/a.c[1]", "/cc/b.c[1]"]
        )

    def test_crlf(self):
        text = log(">a <a >b <b").replace("\n", "\r\n")
        self.assertEqual(self.listing(text, "-elide=a"), self.listing(log(">b <b", 2)))

    def test_window_shows_the_calls_around_it(self):
        text = log(">a >b <b early >c late <c >d <d <a")
        expected = [" >a", "  >c", "   late", "  <c(2e-06)", " <a(9e-06)"]
        self.assertEqual(self.calls(text, "--time", "4.5us..6.5us"), expected)

    def test_long_log(self):
        turn = ">a n >hook >b n >c <c <b n <a "
        text = log(">top " + turn * 3000 + ">gone " + turn * 3000 + "<gone " + "n " * 9000 + "<top")
        shown = ["  >a", "   n", "   >hook (unclosed)", "   >b", "    n", "    >c", "    <c(1e-06)"]
        shown += ["   <b(4e-06)", "   n", "  <a(9e-06)"]
        expected = [" >top", *shown * 3000, *["  n"] * 9000, " <top(0.069)"]
        self.assertTrue(self.calls(text, "-elide=gone") == expected)

    def test_paraver_stack(self):
        events = ["1:60000019:1", "2:50000001:1", "5:50000001:0", "9:60000019:0"]
        self.write("a.pcf", "EVENT_TYPE\n0 60000019 User function\nVALUES\n1 solve\n")
        lines = ["#Paraver (x):10:0:1:1(1:1)", *(f"2:0:1:1:1:{event}" for event in events)]
        expected = [
            "THREAD 1.1.1: Function stack",
            " >solve",
            "  >MPI_Send",
            "  <MPI_Send(3e-06)",
            " <solve(8e-06)",
        ]
        self.assertEqual(self.calls("", self.write("a.prv", "\n".join(lines) + "\n")), expected)
