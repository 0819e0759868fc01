"""A progress bar, for a notebook or a terminal."""

import html
import re
import shutil
import sys
from collections.abc import Callable
from typing import Any

Progress = bool | Callable[[float, str], None]

_BAR_WIDTH = 10


def _notebook() -> Any:
    """IPython's display module, if this is a notebook's kernel."""
    ipython = sys.modules.get("IPython")
    return sys.modules["IPython.display"] if ipython and hasattr(ipython.get_ipython(), "kernel") else None


class Bar:
    """Follows the program's messages about a run or a sweep."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._runs = self._runs_done = 0
        self._share = 0.0
        self._handle: Any = None
        self._is_on_terminal = False

    def listen(self, kind: str, text: str) -> None:
        if kind == "progress":
            percent, _, text = text.strip().partition("%")
            self._advance(min(int(percent) / 100, 1), text.strip())
        elif found := re.match(r"Sweeping (\d+) ", text):
            self._runs = int(found[1])
            self._advance(0, "")
        elif self._runs and re.match(r"run \d+ \(", text):
            self._runs_done += 1
            self._advance(0, "")

    def close(self, is_done: bool, text: str) -> None:
        if self._is_on_terminal:
            print("\r\033[K", end="", file=sys.stderr, flush=True)
        elif self._handle or is_done and (callable(self._progress) or self._progress and _notebook()):
            self._show(1 if is_done else self._share, text)

    def _advance(self, share: float, text: str) -> None:
        if self._runs:
            share, text = (self._runs_done + share) / self._runs, f"{self._runs_done} of {self._runs} runs  {text}"
        self._share = max(self._share, min(share, 1))
        self._show(self._share, text)

    def _show(self, share: float, text: str) -> None:
        if callable(self._progress):
            self._progress(share, text)
        elif self._progress and (notebook := _notebook()):
            forms = {"text/html": f'<progress value="{share:.3f}"></progress> {html.escape(text)}', "text/plain": text}
            if self._handle:
                self._handle.update(forms, raw=True)
            else:
                self._handle = notebook.display(forms, raw=True, display_id=True)
        elif self._progress and sys.stderr and sys.stderr.isatty():
            line = f"[{'#' * int(share * _BAR_WIDTH):-<{_BAR_WIDTH}}] {share:4.0%}  {text}"
            print(f"\r{line[: shutil.get_terminal_size().columns - 1]}\033[K", end="", file=sys.stderr, flush=True)
            self._is_on_terminal = True
