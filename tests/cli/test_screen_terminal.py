"""How the browser gets on with terminals, and with input that is slow or hostile."""

import os
import re
import shlex
import signal

from support import DATA, RANKLET
from terminal import ScreenCase

STENCIL = DATA / "stencil.paje"


def paraver(ranks, slow):
    lines = [f"#Paraver (x):1000_ns:0:1:{ranks}({','.join(['1:1'] * ranks)})"]
    for rank in range(ranks):
        end = 990 if rank == slow else 500
        lines += [f"1:0:1:{rank + 1}:1:0:{end}:1", f"1:0:1:{rank + 1}:1:{end}:1000:13"]
    return "\n".join(lines) + "\n"


class Terminals(ScreenCase):
    size = (100, 30)

    def colours(self):
        return set(re.findall(r"\033\[(?:[\d;]*;)?([34](?:[0-7]|8;5;\d+))m", self.screen("-e")))

    def test_256_colours(self):
        self.browse("timeline", "-i", STENCIL)
        self.assertTrue(any(";5;" in colour for colour in self.colours()))

    def test_8_colours_add_letters(self):
        self.browse("timeline", "-i", STENCIL, "--rank", "0-3", before="TERM=xterm")
        self.match(r"W Waitall .* = computing")
        self.assertTrue(self.colours())
        self.assertFalse(any(";5;" in colour for colour in self.colours()))

    def test_no_color(self):
        self.browse("timeline", "-i", STENCIL, before="NO_COLOR=1")
        self.match(r"rank-1 .*==.*W")
        self.assertFalse(self.colours() - {"37", "40"})

    def test_ascii(self):
        self.browse("timeline", "-i", "--ascii", STENCIL)
        for keys, text in (("+", "useful"), ("6", "Profile:"), (":matrix Enter", "From 0")):
            self.expect(keys, text)
            self.assertTrue(self.screen().isascii(), self.screen())

    def test_without_a_locale_or_a_terminfo_entry(self):
        self.browse(STENCIL, before="LC_ALL=C TERM=never-heard-of")
        self.expect("3 Down Down", "3 of 4,336")
        self.assertTrue(self.screen().isascii())

    def test_resize(self):
        self.browse("states", "-i", STENCIL)
        self.tmux("resize-window", "-x", "140", "-y", "12")
        self.match(r"^.{125} *1 of 4,336$")
        self.assertIn("? help", self.screen().splitlines()[11])

    def test_names_stay_text_and_wide_ones_line_up(self):
        self.write("t.pcf", "STATES\n1 計算する\n13 \033]0;owned\a\033[2Jx\n")
        self.browse("profile", "-i", self.write("t.prv", paraver(2, 0)))
        wide, hostile = (self.match(rf"^.*{name}.* \d+ +[\d.]+ [un]s")[0] for name in ("計算する", "owned"))
        self.assertIn("�]0;owned��[2Jx", hostile)
        self.assertEqual(len(wide) + len("計算する"), len(hostile))
        self.assertNotIn("owned", self.tmux("display", "-p", "#{pane_title}"))

    def test_one_slow_rank_among_ten_thousand_is_on_the_screen(self):
        self.browse("timeline", "-i", self.write("t.prv", paraver(10000, 7777)), before="NO_COLOR=1")
        self.match(r"rank 7777 +99% =+▇$")

    def test_a_pipe_can_be_stopped_and_shows_what_was_read(self):
        self.write("t.prv", paraver(2, 0))
        endless = "(cat t.prv; while yes 2:0:1:1:1:5:1:1 | head -n 20000; do sleep 0.05; done)"
        self.start(f"{endless} 2>/dev/null | {shlex.quote(RANKLET)} -")
        self.match(r"iB/s")
        self.expect("Escape", "PARTIAL")
        self.expect("3", "1 of 4")

    def test_a_bad_file_is_told_on_the_command_line(self):
        self.start(f"{shlex.quote(RANKLET)} missing.prv")
        self.see("missing.prv: No such file")
        self.see("[exit 3]")

    def shell(self):
        self.start("PS1='ready> ' bash --norc -i")
        self.see("ready>")
        self.press(f"{shlex.quote(RANKLET)} {shlex.quote(str(STENCIL))}", "Enter")
        self.see("? help")

    def test_suspend_and_resume(self):
        self.shell()
        self.expect("C-z", "Stopped")
        self.expect("fg Enter", "? help")
        self.expect("3", "States: every state")

    def test_suspend_during_a_load_and_resume_at_another_size(self):
        os.mkfifo(self.dir / "pipe")
        self.start("PS1='ready> ' bash --norc -i")
        self.see("ready>")
        self.press(f"{shlex.quote(RANKLET)} pipe", "Enter")
        with open(self.dir / "pipe", "wb") as pipe:
            self.see("Loading pipe")
            self.expect("C-z", "Stopped")
            self.assertEqual(self.tmux("display", "-p", "#{alternate_on}#{cursor_flag}"), "01\n")
            self.tmux("resize-window", "-x", 90, "-y", 20)
            self.expect("fg Enter", "Loading pipe")
            pipe.write(STENCIL.read_bytes())
        self.until(lambda: "? help" in self.screen().splitlines()[19], "hints in the last row")
        self.expect("3", "States: every state")

    def test_signals_restore_the_terminal(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            script = f"echo $$ > pid; exec {shlex.quote(RANKLET)} {shlex.quote(str(STENCIL))}"
            self.start(f"sh -c {shlex.quote(script)}; stty -a")
            self.see("? help")
            self.expect("M", "The mouse is on")
            os.kill(int((self.dir / "pid").read_text()), number)
            self.match(r" icanon .* echo ")
            modes = self.tmux("display", "-p", "#{alternate_on}#{cursor_flag}#{mouse_any_flag}")
            self.assertEqual(modes.strip(), "010")
            self.tmux("kill-server")
            (self.dir / "tmux").unlink(missing_ok=True)
