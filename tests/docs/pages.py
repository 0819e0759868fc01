"""Reads the pages at the top of the tree and under docs/."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
CODE = re.compile(r"`([^`]+)`")


class Piece(NamedTuple):
    place: str  # FILE:LINE
    text: str


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = path.read_text(encoding="utf-8")
        self.prose = FENCE.sub(lambda block: "\n" * block[0].count("\n"), self.text)

    def place(self, text: str, offset: int) -> str:
        line = text.count("\n", 0, offset) + 1
        return f"{self.path.relative_to(ROOT)}:{line}"

    def blocks(self, language: str) -> list[Piece]:
        blocks = (block for block in FENCE.finditer(self.text) if block[1] == language)
        return [Piece(self.place(self.text, block.start(2)), block[2]) for block in blocks]

    def code_spans(self) -> list[Piece]:
        spans = CODE.finditer(self.prose)
        return [Piece(self.place(self.prose, span.start()), span[1].replace("\n", " ")) for span in spans]

    def shell_lines(self) -> Iterator[Piece]:
        for block in self.blocks("sh"):
            for line in block.text.replace("\\\n", " ").splitlines():
                yield Piece(block.place, line)

    def links(self) -> list[Piece]:
        prose = CODE.sub(lambda span: "\n" * span[0].count("\n"), self.prose)
        return [Piece(self.place(prose, link.start()), link[1]) for link in re.finditer(r"\]\(([^)\s]+)\)", prose)]

    def anchors(self) -> set[str]:
        """As GitHub makes them."""
        anchors: set[str] = set()
        for heading in re.findall(r"^#+ (.*)", self.prose, re.MULTILINE):
            name = re.sub(r"[^\w\- ]", "", re.sub(r"\]\([^)]*\)", "", heading).lower()).replace(" ", "-")
            repeats = (f"{name}-{count}" if count else name for count in range(len(anchors) + 1))
            anchors.add(next(anchor for anchor in repeats if anchor not in anchors))
        return anchors

    def save_cases(self, folder: Path) -> Iterator[tuple[str, Path]]:
        """Writes the whole cases, each under the name in the comment on its first line, and gives their places."""
        for index, block in enumerate(self.blocks("yaml")):
            if re.search(r"^wavemote: ", block.text, re.MULTILINE):
                named = re.match(r"# (\S+\.yaml)\n", block.text)
                path = folder / (named[1] if named else f"case_{index}.yaml")
                path.write_text(block.text, encoding="utf-8")
                yield block.place, path


def all_pages() -> list[Page]:
    """The README comes first."""
    tops = [ROOT / name for name in ("README.md", "CONTRIBUTING.md", "CHANGELOG.md")]
    return [Page(path) for path in [*tops, *sorted((ROOT / "docs").rglob("*.md"))]]


def simple_commands(line: str) -> Iterator[list[str]]:
    """The words of each command on a line of shell, without redirections."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=";&|>")
    lexer.whitespace_split = True
    words: list[str] = []
    for word in [*lexer, ";"]:
        if word.strip(";&|>"):
            words.append(word)
        elif words:
            yield words
            words = []
