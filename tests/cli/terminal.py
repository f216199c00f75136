"""Drives the real browser inside tmux, which stands in for the user's terminal."""

import os
import re
import shlex
import subprocess
import time
from pathlib import Path

from support import RANKLET, Case

PATIENCE = int(os.environ.get("PATIENCE", 60))


class ScreenCase(Case):
    size = (200, 50)
    terminal = "tmux"  # a test that needs two at once changes this

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-S", self.dir / self.terminal, "-f", os.devnull, *map(str, arguments)]
        environment = {**os.environ, "LC_ALL": "C.UTF-8"}
        result = subprocess.run(command, capture_output=True, env=environment, cwd=self.dir)
        return result.stdout.decode(errors="replace")

    def start(self, command):
        """Runs a shell command in a new terminal, which stays open after it ends."""
        self.addCleanup(self.end, self.terminal)
        self.tmux(
            *("start-server", ";", "set", "-g", "status", "off", ";"),
            *("set", "-g", "escape-time", "0", ";", "set", "-g", "set-clipboard", "on", ";"),
            *("set", "-g", "default-terminal", "screen-256color", ";"),
            *("new-session", "-d", "-x", self.size[0], "-y", self.size[1]),
            f'unset NO_COLOR COLORTERM COLORFGBG; {command}; echo "[exit $?]"; sleep 600',
        )

    def end(self, terminal):
        self.terminal = terminal
        self.tmux("kill-server")

    def browse(self, *arguments, before=""):
        self.start(f"{before} {shlex.join([RANKLET, *map(str, arguments)])}")
        self.see("? help")

    def press(self, *keys):
        """Each is a tmux key name, or text."""
        for key in keys:
            self.tmux("send-keys", "--", key)
            if key == "Escape":
                # Or it would be read together with the next key.
                time.sleep(0.2)

    def command(self, name):
        self.press(f":{name}", "Enter")

    def screen(self, *flags):
        return self.tmux("capture-pane", "-p", *flags)

    def until(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            if time.monotonic() > deadline:
                self.fail(f"never saw {what}; the screen is:\n{self.screen()}")
            time.sleep(0.02)
        return result

    def see(self, text):
        self.until(lambda: text in self.screen(), repr(text))

    def see_no(self, text):
        self.until(lambda: text not in self.screen(), f"the end of {text!r}")

    def match(self, pattern):
        return self.until(lambda: re.search(pattern, self.screen(), re.M), pattern)

    def expect(self, keys, text):
        """Presses the keys, which are between blanks, and waits for the text."""
        self.press(*keys.split())
        self.see(text)

    def clipboard(self, key):
        self.tmux("delete-buffer")
        self.press(key)
        return self.until(lambda: self.tmux("show-buffer"), "anything on the clipboard")

    def printed(self, command):
        """What a command from the clipboard prints."""
        path = f"{Path(RANKLET).parent}:{os.environ['PATH']}"
        return subprocess.run(
            ["bash", "-c", command], capture_output=True, cwd=self.dir, env={"PATH": path}
        ).stdout

    def export(self, name):
        self.press("x", name, "Enter")
        self.match(rf"Wrote .*{re.escape(name)}")
        return (self.dir / name).read_bytes()
