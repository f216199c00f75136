"""A terminal with sixels and kitty's pictures, as far as ranklet uses them, on a pseudo-terminal.

It is strict: a sequence that it does not know is an error, and so is a pixel off the screen.
"""

import base64
import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time
import zlib
from pathlib import Path

SEQUENCE = re.compile(
    rb"\033(?:\[([?>]?)([\d;]*)([@-~])|([P_\]])(.*?)(?:\033\\|\a)|([78=>\\]|\(B))"
    rb"|([\x00-\x1a\x1c-\x7f]|[\xc0-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2})",
    re.S,
)
SIXEL = re.compile(r"#(\d+);2;(\d+);(\d+);(\d+)|#(\d+)|(?:!(\d+))?([?-~])|([$-])")
NAMES = {"sixel": "XTerm(379)", "kitty": "kitty(0.26.5)", "tmux": "tmux 3.4", "plain": None}
PATIENCE = 60


def decode_sixel(body):
    """Rows of colours, with None for a pixel that is not painted."""
    head = re.match(r'0;1q"1;1;(\d+);(\d+)', body)
    width, height = map(int, head.groups())
    rows = [[None] * width for _ in range(height)]
    palette, colour, x, y, at = {}, None, 0, 0, head.end()
    while at < len(body):
        match = SIXEL.match(body, at)
        defined, *percents, chosen, count, sixel, control = match.groups()
        at = match.end()
        if defined:
            palette[defined] = tuple((int(percent) * 255 + 50) // 100 for percent in percents)
        elif chosen:
            colour = palette[chosen]
        elif control:
            x, y = 0, y + 6 * (control == "-")
        else:
            count = int(count or 1)
            assert x + count <= width
            for bit in range(6):
                if (ord(sixel) - 63) >> bit & 1:
                    rows[y + bit][x : x + count] = [colour] * count
            x += count
    return rows


def decode_png(data):
    """The same, of a PNG with a palette."""
    assert data[:8] == b"\x89PNG\r\n\x1a\n"
    chunks, at = {}, 8
    while at < len(data):
        end = at + 8 + int.from_bytes(data[at : at + 4], "big")
        assert zlib.crc32(data[at + 4 : end]) == int.from_bytes(data[end : end + 4], "big")
        chunks[data[at + 4 : at + 8]], at = data[at + 8 : end], end + 4
    width, height = struct.unpack(">II", chunks[b"IHDR"][:8])
    palette = list(struct.iter_unpack("3B", chunks[b"PLTE"]))
    for index, opacity in enumerate(chunks[b"tRNS"]):
        palette[index] = palette[index] if opacity else None
    pixels, rows, above = zlib.decompress(chunks[b"IDAT"]), [], bytes(width)
    assert len(pixels) == height * (width + 1)
    for start in range(0, len(pixels), width + 1):
        row = pixels[start + 1 : start + 1 + width]
        assert pixels[start] in (0, 2)
        above = bytes((a + b) % 256 for a, b in zip(row, above)) if pixels[start] else row
        rows.append([palette[index] for index in above])
    return rows


def threads_of(pid):
    """The status of each thread of a process and its children, which counts how often it slept."""
    found = []
    try:
        for task in Path(f"/proc/{pid}/task").iterdir():
            found.append(" ".join(re.findall(r"State.*|.*ctxt.*", (task / "status").read_text())))
            for child in (task / "children").read_text().split():
                found += threads_of(child)
    except OSError:
        found.append("ended")
    return found


class Screen:
    """What the bytes that it is fed leave on a screen."""

    def __init__(self, size, cell, kind="plain", background="ffff/ffff/ffff"):
        self.cell, self.kind, self.background = cell, kind, background
        self.pending, self.answers, self.piece = b"", b"", ""
        self.pixels_sent = 0
        self.resize(size)

    def resize(self, size):
        self.columns, self.rows = size
        self.x = self.y = 0
        self.saved = 0, 0
        self.cells = [[" "] * self.columns for _ in range(self.rows)]
        self.sixels = [self.no_pixels() for _ in range(self.rows * self.cell[1])]
        self.pictures = {}

    def no_pixels(self):
        return [None] * (self.columns * self.cell[0])

    def text(self):
        return "\n".join("".join(row).rstrip() for row in self.cells)

    def pixels(self):
        rows = [list(row) for row in self.sixels]
        for _, (x, y, picture) in sorted(self.pictures.items()):
            self.paint(rows, x, y, picture)
        return rows

    def has_pixels(self):
        return bool(self.pictures) or any(map(any, self.sixels))

    def paint(self, rows, x, y, picture):
        left, top = x * self.cell[0], y * self.cell[1]
        assert top >= 0 and top + len(picture) <= len(rows) and left + len(picture[0]) <= len(rows[0])
        for row, new in zip(rows[top:], picture):
            row[left : left + len(new)] = [a or b for a, b in zip(new, row[left:])]

    def erase(self, y, start, end):
        width, height = self.cell
        self.cells[y][start:end] = " " * (end - start)
        for row in self.sixels[y * height : (y + 1) * height]:
            row[start * width : end * width] = [None] * ((end - start) * width)

    def feed(self, data):
        data, at = self.pending + data, 0
        while match := SEQUENCE.match(data, at):
            private, numbers, final, opener, body, short, character = (
                (part or b"").decode() for part in match.groups()
            )
            at = match.end()
            if final:
                self.control(private + final, [int(n or 0) for n in numbers.split(";")])
            elif opener:
                {"P": self.sixel, "_": self.kitty, "]": self.command}[opener](body)
            elif short == "7":
                self.saved = self.x, self.y
            elif short == "8":
                self.x, self.y = self.saved
            elif character:
                self.put(character)
        self.pending = data[at:]

    def put(self, character):
        if character == "\r":
            self.x = 0
        elif character == "\n" and self.y + 1 < self.rows:
            self.x, self.y = 0, self.y + 1
        elif character == "\n":
            self.x = 0
            self.cells = self.cells[1:] + [[" "] * self.columns]
            self.sixels = self.sixels[self.cell[1] :] + [self.no_pixels() for _ in range(self.cell[1])]
            self.pictures = {n: (x, y - 1, rows) for n, (x, y, rows) in self.pictures.items()}
        elif character >= " " and self.x < self.columns:
            self.erase(self.y, self.x, self.x + 1)
            self.cells[self.y][self.x] = character
            self.x += 1

    def control(self, name, numbers):
        count = max(numbers[0], 1)
        if name == "H":
            self.y, self.x = min(count, self.rows) - 1, max([*numbers, 1][1], 1) - 1
        elif name in "ACGd":
            self.x = {"C": self.x + count, "G": count - 1}.get(name, self.x)
            self.y = {"A": self.y - count, "d": count - 1}.get(name, self.y)
            assert self.y >= 0, "the cursor went above the screen"
        elif name == "K":
            self.erase(self.y, min(self.x, self.columns), self.columns)
        elif name == "J":
            for y in range(0 if numbers == [2] else self.y, self.rows):
                self.erase(y, 0, self.columns)
        elif name in ("c", ">q", "?S") or (name, numbers) == ("t", [16]):
            self.answer(name)
        else:
            assert name in ("m", "r", "t", "l", "?h", "?l"), name

    def answer(self, question):
        name, sixel = NAMES[self.kind], self.kind in ("sixel", "tmux")
        self.answers += {
            "c": f"\033[?62;{'4;' * sixel}22c",
            ">q": f"\033P>|{name}\033\\" if name else "",
            "?S": "\033[?1;0;256S",
            "t": f"\033[6;{self.cell[1]};{self.cell[0]}t",
        }[question].encode()

    def command(self, body):
        if body == "11;?":
            self.answers += f"\033]11;rgb:{self.background}\033\\".encode()

    def sixel(self, body):
        picture = decode_sixel(body)
        assert max(len(picture), len(picture[0])) <= 1000, "xterm would cut it off"
        self.pixels_sent += len(picture) * len(picture[0])
        self.paint(self.sixels, self.x, self.y, picture)
        # Terminals differ, so nothing may rely on where the cursor is now.
        self.x, self.y = self.columns - 1, self.rows - 1

    def kitty(self, body):
        keys, _, data = body[1:].partition(";")
        keys = dict(pair.split("=") for pair in keys.split(","))
        assert keys["q"] == "2" and len(data) <= 4096
        if keys.get("a") == "d":
            self.pictures.pop(int(keys["i"]), None)
            return
        if "a" in keys:
            self.number = int(keys.get("i", len(self.pictures) + 1))
        self.piece += data
        if keys["m"] == "0":
            picture, self.piece = decode_png(base64.b64decode(self.piece)), ""
            self.pixels_sent += len(picture) * len(picture[0])
            self.pictures[self.number] = self.x, self.y, picture


class Terminal(Screen):
    """Runs a command. While `silent`, it holds its answers back."""

    def __init__(self, command, directory, kind, size=(100, 30), cell=(6, 12), silent=False, **more):
        self.file, self.other_end = os.openpty()
        super().__init__(size, cell, kind, **more)
        self.silent, self.received = silent, b""
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *map(str, command)],
            cwd=directory,
            env={**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "NO_COLOR": ""},
            **dict.fromkeys(["stdin", "stdout", "stderr"], self.other_end),
        )

    def close(self):
        os.close(self.file)
        os.close(self.other_end)
        self.process.wait(PATIENCE)

    def resize(self, size):
        super().resize(size)
        fcntl.ioctl(self.file, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))

    def type(self, keys):
        os.write(self.file, keys.encode())

    def read(self, seconds):
        if self.answers and not self.silent:
            self.answers = self.answers[os.write(self.file, self.answers) :]
        data = os.read(self.file, 1 << 20) if select.select([self.file], [], [], seconds)[0] else b""
        self.received += data
        self.feed(data)
        return data

    def is_in_frame(self):
        return self.received.rfind(b"\033[?2026h") > self.received.rfind(b"\033[?2026l")

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while self.is_in_frame() or not condition():
            assert time.monotonic() < deadline, f"waited in vain:\n{self.text()}"
            self.read(0.05)

    def expect(self, keys, text):
        self.type(keys)
        self.until(lambda: text in self.text())

    def is_at_rest(self):
        """Whether all threads of the command are asleep, and all that they wrote has been read."""
        before = threads_of(self.process.pid)
        asleep = before and all("State:\tS" in thread for thread in before)
        return asleep and not self.read(0.02) and threads_of(self.process.pid) == before

    def settle(self):
        """Waits for the browser to take all keys so far, and to end its work in the background."""
        self.expect("M", "The mouse is on")
        self.expect("M", "The mouse is off")
        self.until(self.is_at_rest)

    def finish(self):
        """Waits for the end of the command. Returns what a shell would then find typed."""
        self.until(lambda: self.process.poll() is not None)
        while self.read(0):
            pass
        modes = termios.tcgetattr(self.other_end)
        assert modes[3] & termios.ECHO and modes[3] & termios.ICANON, "the modes were not restored"
        modes[3] &= ~termios.ICANON
        termios.tcsetattr(self.other_end, termios.TCSANOW, modes)
        return os.read(self.other_end, 999) if select.select([self.other_end], [], [], 0)[0] else b""
