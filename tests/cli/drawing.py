"""What an SVG picture of ranklet's shows, and where."""

import re
from typing import NamedTuple
from xml.etree import ElementTree

NUMBER = r"(-?[\d.e+-]+)"


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    what: object  # a colour or a text

    def meets(self, other):
        across = min(self.right, other.right) - max(self.left, other.left)
        return across > 0 and min(self.bottom, other.bottom) > max(self.top, other.top)


def box_of_text(element):
    """No wider than it is in Helvetica, in which few letters are narrower than these."""
    x, y, size = (float(element.get(name)) for name in ("x", "y", "font-size"))
    width = size * sum(0.19 if c in " ijlftrI.,:;'|!/\\()[]-{}`\"*^" else 0.5 for c in element.text)
    x -= width * {"middle": 0.5, "end": 1}.get(element.get("text-anchor"), 0)
    return Box(x, y - 0.72 * size, x + width, y + 0.1 * size, element.text)


class Drawing:
    def __init__(self, svg):
        root = ElementTree.fromstring(svg)
        self.width, self.height = int(root.get("width")), int(root.get("height"))
        self.boxes, self.lines, self.texts = [], [], []
        for element in root:
            if element.tag.endswith("text"):
                self.texts.append(box_of_text(element))
            elif element.get("stroke"):
                self.add_lines(element.get("d"))
            elif element.tag.endswith("path"):
                self.add_boxes(element.get("d"), tuple(bytes.fromhex(element.get("fill")[1:])))

    def add_boxes(self, path, colour):
        x = y = 0
        for box in re.findall(rf"m{NUMBER} {NUMBER}h{NUMBER}v{NUMBER}h", path):
            across, down, width, height = map(float, box)
            x, y = x + across, y + down
            self.boxes.append(Box(x, y, x + width, y + height, colour))

    def add_lines(self, path):
        for command, *point in re.findall(rf"([ML]){NUMBER} {NUMBER}", path):
            point = tuple(map(float, point))
            if command == "L" and point != pen:
                self.lines.append((pen, point))
            pen = point

    def text(self, words):
        (found,) = (text for text in self.texts if text.what == words)
        return found

    def middle(self, words):
        """The height on which a text is centred."""
        text = self.text(words)
        return text.bottom - (text.bottom - text.top) * 0.45 / 0.82

    def axis(self):
        """Where it begins and ends."""
        axis = max((box for box in self.boxes if box.what == (26, 26, 26)), key=lambda b: b.right - b.left)
        return round(axis.left), round(axis.right) - 1

    def row(self, y):
        colours = [(255, 255, 255)] * self.width
        for box in self.boxes:
            if box.top <= y < box.bottom:
                left, right = round(box.left), round(box.right)
                colours[left:right] = [box.what] * (right - left)
        return colours
