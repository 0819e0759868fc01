"""The program's errors and warnings, as Python's."""

import os
import sys
import warnings
from collections.abc import Iterable
from types import FrameType


class CaseError(ValueError):
    """Bad input, with the program's message."""

    __module__ = "wavemote"


class RunError(RuntimeError):
    """A run has failed. Its folder keeps the probes, snapshots and checkpoint so far."""

    __module__ = "wavemote"


class CaseWarning(UserWarning):
    """One of the program's warnings."""

    __module__ = "wavemote"


def error_for(status: int, message: str) -> Exception:
    """The program's exit statuses and the library's statuses agree."""
    return CaseError(message) if status == 2 else RunError(message)


def unknown(kind: str, name: object, known: Iterable[str]) -> KeyError:
    return KeyError(f"there is no {kind} {name!r}; there is {', '.join(map(repr, known)) or 'none'}")


def warn(message: str) -> None:
    """Blames the first caller outside the package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, CaseWarning, level)
