"""Tries every action that the program lists, by each of its keys and by its name."""

import re

from support import DATA
from terminal import ScreenCase

TERMINALS = "first", "second"
TMUX_NAMES = {"Esc": "Escape", "PgDn": "NPage", "PgUp": "PPage", "Shift-Tab": "BTab"}

# A pane, the keys that prepare it, and actions that then have a visible effect. Any other action
# is tried at the top of the states.
PLACES = [
    ("states", "G", "up page-up half-up first"),
    ("states", "l", "left"),
    ("states", "Enter", "back close"),
    ("states", "]", "suspend reset undo"),
    ("states", "] u", "redo"),
    ("profile", "", "picture"),
    ("timeline", "+ +", "zoom-in zoom-out pan-left pan-right whole"),
    ("timeline", "", "fit mark next-state previous-state other-end second-pane"),
    ("timeline", "", "event-marks path-marks colour next-iteration previous-iteration"),
    ("timeline", "", "message-lines least-useful most-useful"),
    ("diff", "", "next-run previous-run"),
    ("histogram", "", "linear-bins"),
    ("where", "", "at-cursor"),
    ("events", "", "all-events"),
    ("calls", "", "toggle-fold fold-to-depth parent next-sibling previous-sibling"),
    ("calls", "", "longest-child hide turn-over"),
    ("stack", "", "collapse-runs"),
]
PLACE_OF = {name: (view, keys) for view, keys, names in PLACES for name in names.split()}


def tmux_name(key):
    return TMUX_NAMES.get(key) or re.sub(r"Ctrl-(.)", lambda found: "C-" + found[1].lower(), key)


class Actions(ScreenCase):
    size = (100, 24)

    def prepare(self, name):
        """Opens a new browser where the action works, and gives its screen."""
        view, keys = PLACE_OF.get(name, ("states", ""))
        self.browse(view, "-i", *[DATA / "hybrid.prv"] * (2 if view == "diff" else 1))
        if view == "timeline":
            # After a slow load they come in the background, which any key would cut short.
            self.match(r"^ +iteration ")
        # Once the message has come and gone, the keys before it have had their effect.
        self.expect(f"{keys} M", "The mouse is")
        self.press("C-l")
        self.until(lambda: re.search(r"( of |◆ ).*\n.*\? help", self.quiet_screen()), "no message")
        if name == "redraw":
            self.tmux("send-keys", "-R")
            self.see_no("? help")
        return self.shown()

    def shown(self):
        """The text, and which lines are highlighted. The styles of blanks vary, and are left out."""
        lines = self.screen("-e").splitlines()
        marks = ("*" if re.search(r"\x1b\[(\d;)*7m", line) else " " for line in lines)
        texts = (re.sub(r"\x1b\[[\d;]*m", "", line).rstrip() for line in lines)
        return "\n".join(mark + text for mark, text in zip(marks, texts))

    def quiet_screen(self):
        screen = self.screen()
        return "" if "The mouse is" in screen else screen

    def shown_in(self, terminal):
        self.terminal = terminal
        return self.shown()

    def act(self, terminal, name, keys):
        """Gives the screen from before the keys."""
        self.terminal = terminal
        self.tmux("kill-session")
        before = self.prepare(name)
        self.press(*keys)
        return before

    def agreed_change(self, before):
        """Either screen may be half drawn at any time, so both are looked at afresh."""
        first, second = map(self.shown_in, TERMINALS)
        finished = first.strip() and "Esc stops" not in first
        return finished and first == second != before and first

    def check(self, name, keys):
        before = self.act(TERMINALS[0], name, keys[:1])
        for way in [*([key] for key in keys[1:]), [f":{name}", "Enter"]]:
            self.act(TERMINALS[1], name, way)
            after = self.until(lambda: self.agreed_change(before), f"{way} do as {keys[0]} does")
            self.assertNotIn("is for other panes", after)

    def test_each_key_does_something_and_the_same_as_the_command(self):
        listed = re.findall(r"(?m)^\| (`.+`) `:([\w-]+)` \|", self.text("--generate", "keys"))
        self.assertGreater(len(listed), 50)
        self.assertLessEqual(set(PLACE_OF), {name for _, name in listed})
        # A server that stays is never caught halfway through ending.
        for self.terminal in TERMINALS:
            self.tmux("start-server", ";", "set", "-g", "exit-empty", "off")
        for keys, name in listed:
            with self.subTest(name):
                self.check(name, [tmux_name(key[1:-1]) for key in keys.split()])
