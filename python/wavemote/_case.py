"""Turns a dict into a case file, with its arrays in files beside it."""

import itertools
import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy

from . import _arrays
from ._errors import CaseError

FilePath = str | os.PathLike[str]
Case = FilePath | Mapping[Any, Any]
Keys = tuple[Any, ...]  # those that lead from the top of a case to a value

_DEEPEST = 64  # beyond what the program takes; only a dict that holds itself needs stopping here
_PLAIN = re.compile(r"(?!(?i:null)$)(?:[\w(+./]|-[\w(.])(?:[\w ()+*/^.<>=-]*[\w).])?", re.ASCII)
_PLACE = re.compile(r"\0(?::(\d+)(?::\d+)?)?")  # with a NUL for the case file's path
_ESCAPED = re.compile('[\x00-\x1f"\\\\\x7f-\xa0\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]')


def _quote(text: str) -> str:
    """YAML that reads as just this text."""
    if _PLAIN.fullmatch(text) and text.count("(") == text.count(")"):
        return text
    return '"' + _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + '"'


def _place(keys: Keys) -> str:
    return "case" + "".join(f"[{key!r}]" for key in keys)


class StagedCase:
    """A case and its overrides as the program takes them. The files last until `close`."""

    def __init__(self, case: Case, overrides: Mapping[str, object] | None = None, parent: str | None = None) -> None:
        self._parent = parent
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._is_dict = isinstance(case, Mapping)
        self._files: dict[bytes, Path] = {}
        self._numbers = itertools.count(1)
        self._line_keys: list[Keys] = []
        try:
            self.path = self._write(case) if isinstance(case, Mapping) else os.fspath(case)
            self.overrides = [(name, self.text(value, name)) for name, value in (overrides or {}).items()]
        except BaseException:
            self.close()
            raise
        self._files.clear()

    def __enter__(self) -> "StagedCase":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()

    @cached_property
    def _root(self) -> Path:
        """Made only when it is needed, since a kill leaves it behind."""
        self._folder = tempfile.TemporaryDirectory(prefix=".wavemote-", dir=self._parent)
        return Path(self._folder.name).absolute()

    def text(self, value: object, name: str) -> str:
        """The value for a dotted name, as `--set` takes it."""
        return self._flow(self._simplify(value, tuple(name.split("."))))

    def restate(self, message: str) -> str:
        """Names the dict's keys in place of the lines of a file that its author never saw."""

        def keys_of(found: re.Match[str]) -> str:
            return _place(self._line_keys[min(int(found[1]), len(self._line_keys)) - 1] if found[1] else ())

        if self._is_dict:
            message = _PLACE.sub(keys_of, message.replace(self.path, "\0"))
        return message.replace(f"{self._root}/", "") if self._folder else message

    def _write(self, case: Mapping[Any, Any]) -> str:
        path = self._root / "case.yaml"
        path.touch()
        lines = list(self._block(self._simplify(case, ()), ())) or [((), "{}")]
        self._line_keys = [keys for keys, _ in lines]
        path.write_text("".join(f"{line}\n" for _, line in lines), encoding="utf-8")
        return str(path)

    def _store(self, content: bytes, keys: Keys, ending: str) -> str:
        """The name follows from the case alone, so that a run or a sweep can go on with the same dict."""
        if content not in self._files:
            stem = re.sub(r"[^\w.]", "_", ".".join(str(key) for key in keys if key != "file"), flags=re.ASCII)
            self._files[content] = self._root / f"{stem[-100:]}-{next(self._numbers)}{ending}"
            with self._files[content].open("xb") as file:
                file.write(content)
        path = self._files[content]
        return path.name if self._is_dict else str(path)

    def _reach(self, text: str) -> str:
        """The program seeks files beside the case, so a text that may name one gets a link there."""
        if not self._is_dict or os.path.isabs(text) or not os.path.isfile(text):
            return text
        first = Path(text).parts[0]
        if first == "..":
            return os.path.join(os.getcwd(), text)
        if not os.path.lexists(self._root / first):
            (self._root / first).symlink_to(Path.cwd() / first)
        return text

    def _simplify(self, value: object, keys: Keys) -> Any:
        """Gives only dicts, lists and the YAML of single values."""
        if len(keys) > _DEEPEST:
            raise CaseError(f"{_place(keys[:4])}: error: lists and maps are nested too deeply")
        if isinstance(value, str):
            return _quote(self._reach(value))
        if isinstance(value, (bool, numpy.bool_)):
            return "true" if value else "false"
        if isinstance(value, (int, numpy.integer)):
            return str(int(value))
        if isinstance(value, (float, numpy.floating)):
            return repr(float(value))
        if value is None:
            return "null"
        if isinstance(value, os.PathLike):
            return _quote(self._reach(os.fsdecode(value)) if self._is_dict else os.path.abspath(value))
        try:
            file = _arrays.as_file(value, keys)
        except (TypeError, ValueError) as error:
            raise CaseError(f"{_place(keys)}: error: {error}") from None
        if file:
            name = _quote(self._store(file.content, keys, file.ending))
            return name if keys[-1:] == ("file",) else {"file": name}
        if isinstance(value, Mapping):
            return {key: self._simplify(item, (*keys, key)) for key, item in value.items()}
        if isinstance(value, Sequence):
            return [self._simplify(item, (*keys, index)) for index, item in enumerate(value)]
        if hasattr(value, "__array__") and not numpy.iscomplexobj(array := numpy.asarray(value)):
            return self._simplify(array.tolist(), keys)
        raise CaseError(f"{_place(keys)}: error: a case cannot hold a value of type {type(value).__name__}")

    def _flow(self, value: Any) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{_quote(str(key))}: {self._flow(item)}" for key, item in value.items()) + "}"
        return "[" + ", ".join(map(self._flow, value)) + "]" if isinstance(value, list) else str(value)

    def _block(self, value: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
        """A line for each key of a map, and for each map in a list."""
        is_map = isinstance(value, dict)
        for key, item in value.items() if is_map else enumerate(value):
            start = " " * len(keys) + (f"{_quote(str(key))}:" if is_map else "-")
            if item and (isinstance(item, dict) or isinstance(item, list) and isinstance(item[0], dict)):
                yield (*keys, key), start
                yield from self._block(item, (*keys, key))
            else:
                yield (*keys, key), f"{start} {self._flow(item)}"
